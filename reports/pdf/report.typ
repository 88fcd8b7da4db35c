// The look of every PDF. All words arrive as JSON strings, so none is ever read as markup.
#let doc = json(bytes(sys.inputs.content))

#let ink = rgb("#26232b")
#let quiet = rgb("#66606b")
#let hairline = 0.4pt + rgb("#b5b0b8")
#let accent = rgb("#7a2e3b")
#let good = rgb("#1f6f8b")
#let bad = rgb("#c2491d")
#let pale = rgb("#f5f3f4")
#let text-width = 6.5in
#let text-height = 249mm // a little under what the margins leave

#set document(title: doc.title + ": " + doc.subtitle, author: doc.maker, date: none)
#set page(
  paper: "a4",
  margin: (x: (210mm - text-width) / 2, top: 22mm, bottom: 24mm),
  footer: context {
    set text(8.5pt, fill: quiet)
    let begun = query(heading.where(level: 1)).filter(it => it.location().page() <= here().page())
    grid(
      columns: (1fr, auto),
      if begun.len() > 0 and here().page() > 1 [#doc.title · #begun.last().body] else { doc.maker },
      counter(page).display("1 of 1", both: true),
    )
  },
)
#set text(
  10.5pt,
  font: ("Libertinus Serif", "DejaVu Sans"),
  fill: ink,
  lang: "en",
  region: "gb",
  hyphenate: false,
  ligatures: false,
)
#set par(leading: 0.62em, spacing: 1.15em)
#set heading(numbering: "1.1")
#show heading: set text(fill: accent, weight: "semibold")
#show heading.where(level: 1): set text(18pt)
#show heading.where(level: 1): set block(above: 2em, below: 0.8em)
#show heading.where(level: 2): set text(12.5pt)
#show heading.where(level: 2): set block(above: 1.7em, below: 0.8em)
#show outline.entry.where(level: 1): set block(above: 0.8em)
#show outline.entry.where(level: 1): set text(weight: "semibold")
// Typst's own entry hides a word joiner in the page number's digit, wherever that digit is copied.
#show outline.entry: it => link(
  it.element.location(),
  it.indented(it.prefix(), it.body() + h(1fr) + it.page()),
)

// Text in which a name wider than `room` may break, with nothing added to it.
#let words(string, room: 3.6in) = {
  // No letter is wider than 12pt here, so shorter words need no measuring.
  show regex("\S{" + str(calc.max(4, int(room / 12pt))) + ",}"): it => context {
    if measure(it).width <= room { return it }
    // After punctuation where that is enough, and otherwise where the room ends.
    for part in it.text.matches(regex("[^._=:,/-]*[._=:,/-]+|[^._=:,/-]+")) {
      let pieces = if measure(part.text).width <= room { (part.text,) } else { part.text.clusters() }
      pieces.map(box).join()
    }
  }
  string
}

#let numbered(kind, step: true) = {
  if step { counter(kind).step() }
  text(fill: accent, weight: "semibold", context kind + " " + str(counter(kind).get().first()))
  h(0.6em)
}

#let chart-scale(it, most) = calc.min(most, text-width / 1in / it.width, 7.2 / it.height)

#let chart(it, most: 1) = block(breakable: false, width: 100%, above: 1.7em, below: 1.7em, {
  if it.played_by != "" {
    block(below: 0.4em, text(8pt, fill: accent, weight: "semibold", words(it.played_by)))
  }
  image(bytes(it.svg), format: "svg", width: it.width * chart-scale(it, most) * 1in, alt: it.alt)
  set text(9pt)
  block(above: 0.5em, {
    numbered("Figure")
    words(it.caption)
    [ ]
    box(text(fill: quiet, "Data: " + it.file))
  })
})

// Columns take their natural widths if those fit. Otherwise the wide ones share what is left.
#let column-widths(it, padding) = {
  let natural(cells) = calc.max(..cells.map(cell => measure(cell).width)) + padding
  let widths = it.headers.enumerate().map(((column, header)) => {
    let whole = natural(it.rows.map(row => row.at(column)) + (strong(header),))
    let pieces = header.split(" ").map(word => strong(word.clusters().chunks(14).at(0, default: ("",)).join()))
    (whole: whole, least: natural(it.rows.map(row => row.at(column)) + pieces))
  })
  let whole = widths.map(each => each.whole)
  let least = widths.map(each => each.least)
  if whole.sum() <= text-width { return whole.map(width => width * calc.min(text-width / whole.sum(), if whole.len() > 2 or it.labels == 2 { 9 } else { 1.7 })) }
  if least.sum() <= text-width {
    let spare = (text-width - least.sum()) / (whole.sum() - least.sum())
    return widths.map(each => each.least + spare * (each.whole - each.least))
  }
  let (room, open) = (text-width, least.len())
  for width in least.sorted() {
    if width <= room / open { (room, open) = (room - width, open - 1) }
  }
  least.map(width => calc.min(width, room / open))
}

#let grid-of(it, counted: true) = block(
  sticky: it.sticky,
  breakable: it.rows.len() > 20 or it.rows.flatten().map(str.len).sum(default: 0) > 2200,
  width: 100%,
  above: if counted { 1.8em } else { 1em },
  below: if counted { 1.8em } else { 1em },
  {
    set text(9pt, number-width: "tabular")
    set par(leading: 0.45em)
    block(sticky: true, below: 0.6em, {
      if counted { numbered("Table", step: not it.continued) }
      strong(words(it.title))
      if it.continued [, continued]
    })
    context {
      let widths = column-widths(it, 9pt)
      let cell(column, string) = words(string, room: widths.at(column) - 8pt)
      table(
        columns: widths,
        inset: (x: 4pt, y: 3.4pt),
        stroke: none,
        fill: (_, row) => if row > 0 and calc.even(row) { pale },
        align: (column, row) => (
          (if column < it.labels { left } else { right }) + (if row == 0 { bottom } else { top })
        ),
        table.hline(stroke: 0.7pt + ink),
        table.header(
          ..it.headers.enumerate().map(((column, header)) => strong(cell(column, header))),
          table.hline(stroke: hairline),
        ),
        ..it.rows.map(row => row.enumerate().map(pair => table.cell(breakable: false, cell(..pair)))).flatten(),
        table.hline(stroke: 0.7pt + ink),
      )
    }
    if it.note != "" { block(above: 0.6em, text(8.5pt, fill: quiet, words(it.note))) }
  },
)

#let tone(mark) = (strong: ink, good: good, bad: bad).at(mark.tone, default: quiet.lighten(15%))
#let dashed = (paint: quiet, thickness: 0.5pt, dash: (2pt, 1.5pt))
#let shade = rgb("#e6eef0")
#let share(it, value) = calc.clamp((value - it.least) / (it.most - it.least), 0, 1)
#let dot(x, y, colour) = place(dx: x - 2.1pt, dy: y - 2.1pt, circle(radius: 2.1pt, fill: colour))

// A row for each mark: its label, its interval on the picture's scale, and its figure.
#let picture(it, width, labels: 0.66in, row: 12pt) = {
  let (room, height) = (width - 0.38in - labels, row * it.marks.len())
  let x(value) = labels + room * share(it, value)
  set text(8.5pt, number-width: "tabular")
  box(width: width, height: height, {
    if it.allowed != none {
      let (from, to) = it.allowed.map(x)
      place(dx: from, rect(width: to - from, height: height, fill: shade))
    }
    if it.line != none { place(line(start: (x(it.line), 0pt), end: (x(it.line), height), stroke: dashed)) }
    for (number, mark) in it.marks.enumerate().filter(pair => pair.last() != none) {
      let (y, colour) = ((number + 0.5) * row, tone(mark))
      let cell(width, side, body) = box(width: width, height: row, align(side + horizon, body))
      place(line(start: (labels, y), end: (labels + room, y), stroke: 0.25pt + rgb("#dcd9de")))
      place(line(start: (x(mark.low), y), end: (x(mark.high), y), stroke: 1.2pt + colour))
      dot(x(mark.estimate), y, colour)
      if labels > 0pt { place(dy: number * row, cell(labels - 4pt, left, mark.label)) }
      let weight = if mark.tone == "" { "regular" } else { "bold" }
      place(dx: labels + room, dy: number * row, cell(0.38in, right, text(fill: colour, weight: weight, mark.text)))
    }
  })
}

// Lines on one scale, and a key with a word for each.
#let curves(it, width, height: 54pt) = {
  let (side, room) = (0.24in, width - 1.3in)
  let at(x, y) = (side + room * x / it.across, height * (1 - y / it.most))
  let (shaded, even) = (at(0, it.allowed).last(), at(0, it.line).last())
  set text(8.5pt)
  box(width: width, height: height + 11pt, {
    place(dx: side, dy: shaded, rect(width: room, height: height - shaded, fill: shade))
    place(dx: side, dy: even, line(length: room, stroke: dashed))
    place(line(start: at(it.judged_at, 0), end: at(it.judged_at, it.most), stroke: hairline))
    for rate in (0, it.line) {
      place(dy: at(0, rate).last() - 3pt, text(7pt, fill: quiet, str(int(calc.round(100 * rate))) + "%"))
    }
    for (number, each) in it.curves.enumerate() {
      let colour = rgb(doc.colours.at(each.label))
      let (first, ..rest) = each.points.map(point => at(..point))
      place(curve(stroke: 0.9pt + colour, curve.move(first), ..rest.map(curve.line)))
      place(dx: side + room + 4pt, dy: number * 11pt, box(
        width: width - side - room - 4pt,
        box(rect(width: 3pt, height: 6pt, fill: colour)) + h(2pt) + each.label + h(1fr) + text(7.5pt, fill: quiet, each.text),
      ))
    }
    place(dx: side, dy: height + 4pt, text(7pt, fill: quiet, it.title))
  })
}

// A column for each rung.
#let ladder(it, width, height: 42pt) = box(width: width, {
  let x(number) = width * (number + 0.5) / it.marks.len()
  let y(value) = height * (1 - share(it, value))
  let marks = it.marks.enumerate().filter(pair => pair.last() != none)
  block(below: 5pt, box(width: width, height: height, {
    if it.allowed != none {
      let (from, to) = it.allowed.map(y)
      place(dy: to, rect(width: width, height: from - to, fill: shade))
    }
    if it.line != none { place(dy: y(it.line), line(length: width, stroke: dashed)) }
    for ((a, first), (b, second)) in marks.windows(2) {
      place(line(start: (x(a), y(first.estimate)), end: (x(b), y(second.estimate)), stroke: hairline))
    }
    for (number, mark) in marks {
      place(line(start: (x(number), y(mark.low)), end: (x(number), y(mark.high)), stroke: 1.2pt + tone(mark)))
      dot(x(number), y(mark.estimate), tone(mark))
    }
  }))
  align(center, text(8pt, fill: quiet, it.title))
})

#let standing(it) = if it.standing != "" {
  let mark = circle(radius: 0.27em, stroke: 0.6pt + accent, fill: if it.firm { accent })
  block(above: 0.55em, text(0.85em, fill: quiet, box(mark) + h(0.5em) + words(it.standing, room: 2in)))
}

#let answers(it) = {
  let side = if it.rungs.len() > 1 { 1.45in } else { 0in }
  let row(..cells) = grid(columns: (2.1in, 1fr, side), column-gutter: 0.16in, ..cells)
  set par(leading: 0.5em)
  block(above: 1.2em, below: 0.5em, sticky: true, text(8pt, fill: quiet, row(
    align: bottom,
    [Win rates], [],
    if side > 0in {
      block(below: 0.5em, width: 100%, align(center)[weaker → stronger players])
      grid(columns: (1fr,) * it.rungs.len(), align: center, ..it.rungs)
    },
  )))
  for each in it.answers {
    block(breakable: false, width: 100%, stroke: (top: hairline), inset: (top: 0.8em), spacing: 0.8em, row(
      row-gutter: 0.6em,
      grid.cell(colspan: 2, text(1.2em, weight: "semibold", fill: if each.is_fault { bad } else { ink }, words(each.verdict))),
      grid.cell(rowspan: 2, align: horizon, if each.ladder != none and side > 0in { ladder(each.ladder, side) }),
      if each.picture != none { (if "curves" in each.picture { curves } else { picture })(each.picture, 2.1in) },
      text(0.92em, {
        words(each.evidence, room: 2in)
        if each.flip != "" [ #text(fill: bad, words(each.flip, room: 2in))]
        standing(each)
      }),
    ))
  }
}

#let advice(it) = block(
  breakable: false,
  width: 100%,
  fill: pale,
  stroke: (left: 2.5pt + accent),
  inset: (x: 11pt, y: 9pt),
  spacing: 1em,
  {
    set par(leading: 0.5em)
    block(below: 0.7em, text(0.85em, fill: accent, weight: "semibold", it.title))
    for (number, each) in it.answers.enumerate() {
      block(above: if number == 0 { 0.8em } else { 1.1em }, below: 0.55em, text(1.2em, weight: "semibold", words(each.verdict)))
      if each.evidence != "" { block(above: 0.55em, text(0.92em, words(each.evidence))) }
      standing(each)
    }
  },
)

#let ranking(it) = for each in it.places {
  set par(leading: 0.5em)
  block(breakable: false, width: 100%, stroke: (top: hairline), inset: (top: 0.65em), spacing: 0.65em, grid(
    columns: (0.25in, 1fr, 3.1in),
    column-gutter: 0.14in,
    text(1.4em, fill: accent, weight: "semibold", str(each.rank)),
    [#strong(words(each.name, room: 2.8in)) \ #text(0.88em, words(each.changes, room: 2.8in))],
    text(0.88em, {
      if each.better != "" { block(spacing: 0.55em, text(fill: good)[*Better:* #each.better]) }
      if each.worse != "" { block(spacing: 0.55em, text(fill: bad)[*Worse:* #each.worse]) }
      text(fill: quiet, words(each.otherwise, room: 3in))
    }),
  ))
}

#let panels(it) = block(width: 100%, stroke: (top: hairline), inset: (top: 0.9em), {
  let (labels, gutter) = (1.3in, 0.2in)
  let width = (text-width - labels - 2 * gutter) / 3
  grid(
    columns: (labels + width, width, width),
    column-gutter: gutter,
    row-gutter: 1em,
    ..it.pictures.enumerate().map(((number, each)) => block(breakable: false, {
      let own = if calc.rem(number, 3) == 0 { labels } else { 0pt }
      block(below: 0.45em, inset: (left: own), text(8.5pt, weight: "semibold", each.title))
      picture(each, own + width, labels: own, row: 12pt)
    })),
  )
})

#let terms-of(it) = grid(
  columns: (1.25in, 1fr),
  column-gutter: 1.2em,
  row-gutter: 0.62em,
  ..it.meanings.map(((term, meaning)) => (strong(words(term, room: 1.25in)), words(meaning))).flatten(),
)

#let command(it) = block(
  fill: pale,
  inset: 8pt,
  width: 100%,
  text(8.5pt, font: "DejaVu Sans Mono", {
    // A flag must not break at its hyphens.
    show regex("--[a-z-]{1,20}"): box
    words(it.text, room: 6.2in)
  }),
)

// Marks each block that must stay on the page of the next.
#let joined(blocks) = blocks.enumerate().map(((number, it)) => {
  let next = blocks.at(number + 1, default: (kind: none)).kind
  let introduces = it.kind == "Text" and (it.strong or next in ("Chart", "Grid", "Terms", "Command", "Advice"))
  // The command ends the document, and would look lost on a page of its own.
  let is-near-end = blocks.last().kind == "Command" and number + 4 == blocks.len()
  it + (sticky: it.kind in ("Section", "Heading") or introduces or is-near-end)
})

#let show-blocks(blocks, counted: true, scale: 1) = for it in blocks {
  if it.kind == "Text" {
    block(
      sticky: it.sticky,
      above: if it.strong { 1.5em } else { 1.15em },
      par(if it.strong { strong(words(it.text)) } else { words(it.text) }),
    )
  } else if it.kind == "Note" {
    block(above: 1.1em, text(0.8em, fill: quiet, words(it.text)))
  } else if it.kind == "Section" {
    heading(level: 1, words(it.title))
  } else if it.kind == "Chart" {
    chart(it, most: scale)
  } else if it.kind == "Heading" {
    heading(level: 2, it.text)
  } else if it.kind == "Grid" {
    grid-of(it, counted: counted)
  } else {
    let kinds = (Advice: advice, Answers: answers, Ranking: ranking, Panels: panels)
    (kinds + (Terms: terms-of, Command: command)).at(it.kind)(it)
  }
}

// The blocks in groups that a page break never parts.
#let groups(blocks) = {
  let (found, group) = ((), ())
  for it in joined(blocks) {
    group.push(it)
    if not it.sticky {
      found.push(group)
      group = ()
    }
  }
  if group.len() > 0 { found + (group,) } else { found }
}

// Where one more figure would nearly fit on a page that is far from full, that page's figures
// shrink a little. No break is forced, so a wrong forecast costs only space.
#let fill-pages(blocks) = context {
  let scales = (1, 0.96, 0.92, 0.88, 0.84)
  let saved(page, scale) = {
    let charts = page.filter(it => it.kind == "Chart")
    charts.map(it => it.height * (chart-scale(it, 1) - chart-scale(it, scale))).sum(default: 0) * 1in
  }
  let (page, full, scale) = ((), 0pt, 1)
  for group in groups(blocks) {
    // Typst keeps all that it measures in memory, so each group is measured only once.
    let own = measure(block(width: text-width, show-blocks(group))).height
    let both = full + (Section: 36pt, Heading: 22pt).at(group.first().kind, default: 19pt) + own
    let smaller = scales.find(scale => both - saved(page + group, scale) <= text-height)
    let has-room = full - saved(page, scale) < 0.85 * text-height
    if page.len() > 0 and smaller != none and (smaller == scale or has-room) {
      (page, full, scale) = (page + group, both, smaller)
    } else {
      show-blocks(page, scale: scale)
      (page, full, scale) = (group, own, 1)
    }
  }
  show-blocks(page, scale: scale)
}

#let front(size) = {
  set text(size)
  block(below: 0.9em, text(2.5em, fill: accent, weight: "semibold", words(doc.title)))
  block(below: 1.3em, text(1.15em, fill: quiet, words(doc.subtitle)))
  show-blocks(joined(doc.front), counted: false)
}

// Page one takes the largest type at which it fits.
#place(hide(heading(numbering: none, outlined: false, bookmarked: true)[Summary]))
#context {
  let sizes = (11.5pt, 11pt, 10.5pt, 10pt, 9.5pt, 9pt, 8.5pt)
  let fits(size) = measure(block(width: text-width, front(size))).height <= text-height
  let size = sizes.find(fits)
  front(if size == none { 8pt } else { size })
}

#if doc.guide.len() > 0 { pagebreak() }
#heading(numbering: none, outlined: false, bookmarked: true)[Contents]
#context {
  let chapters = query(heading.where(level: 1, outlined: true))
  let part(target) = outline(title: none, depth: 2, indent: 1.3em, target: target)
  if chapters.len() < 6 { part(heading) } else {
    // Two columns leave room for the guide.
    let middle = chapters.at(calc.div-euclid(chapters.len(), 2)).location()
    let halves = (selector(heading).before(middle, inclusive: false), selector(heading).after(middle))
    grid(columns: (1fr, 1fr), column-gutter: 2.5em, ..halves.map(part))
  }
}
#if doc.guide.len() > 0 {
  v(1.5em)
  set text(9.5pt)
  show-blocks(joined(doc.guide), counted: false)
}
#pagebreak()

#fill-pages(doc.sections.map(it => ((kind: "Section", title: it.title),) + it.blocks).join())
