// The look of a guide. All words arrive as JSON strings, so none is ever read as markup.
#let doc = json(bytes(sys.inputs.content))

#let ink = rgb("#26232b")
#let quiet = rgb("#66606b")
#let hairline = 0.4pt + rgb("#d5d1d7")
#let accent = rgb("#7a2e3b")
#let teal = rgb("#1f6f8b")
#let gold = rgb("#e2ac3c")
#let cream = rgb("#faf5ea")
#let seat-colours = ("#0072b2", "#e69f00", "#26232b", "#cc79a7", "#009e73").map(rgb)
#let bands = (
  red: "#c8402b", yellow: "#e9b824", green: "#12805f", violet: "#7450a8",
  white: "#d5d2d8", special: "#26232b",
)
#let page-height = 270mm // within the margins

#set document(title: doc.title + ": " + doc.subtitle, author: doc.maker, date: none)
#set page(paper: "a4", margin: (x: 14mm, top: 12mm, bottom: 15mm), footer: context {
  set text(7.5pt, fill: quiet)
  grid(columns: (1fr, auto), doc.maker + " · " + doc.source, counter(page).display("1 of 1", both: true))
})
#set text(9.5pt, font: ("Libertinus Serif", "DejaVu Sans"), fill: ink, lang: "en", region: "gb")
#set text(hyphenate: false, ligatures: false)
#set par(leading: 0.48em, spacing: 0.7em)
#show heading: set text(15pt, fill: accent, weight: "semibold")
#show heading: set block(above: 0pt, below: 0pt)

// An unusual edition has more to show. It shrinks, so that every part keeps its page.
#let fitted(height, body) = layout(room => {
  let needed = measure(block(width: room.width, body)).height
  let factor = calc.min(1, height / calc.max(needed, 1pt))
  scale(factor * 100%, reflow: true, block(width: room.width, breakable: false, body))
})
#let note(words) = block(above: 1.8mm, text(7.6pt, fill: quiet, words))
#let section(title, lead) = block(above: 4.5mm, below: 2.4mm, grid(
  columns: 2, column-gutter: 4mm, align: bottom, heading(title), text(fill: quiet, lead),
))
#let caps(words, fill: accent) = text(7.2pt, fill: fill, weight: "bold", tracking: 0.06em, upper(words))
#let disc(label, fill, size: 4.4mm) = box(circle(radius: size / 2, fill: fill, inset: 0pt, place(
  center + horizon, text(size * 0.68, fill: white, weight: "bold", str(label)),
)))
#let icon(name, size) = if name in doc.icons {
  box(image(bytes(doc.icons.at(name)), format: "svg", width: size, height: size, alt: name))
} else { box(height: size, align(horizon, text(size * 1.1, weight: "bold", name))) }
#let icons(names, size) = names.map(name => icon(name, size)).join(h(size / 5))

#let card(it, height: 8mm) = {
  if it.group == "unknown" {
    let count = align(center + horizon, text(fill: white, weight: "bold", it.marks.first()))
    return box(width: height * 0.56, height: height, radius: 0.6mm, fill: rgb("#85828d"), count)
  }
  let band = rgb(bands.at(it.group))
  let size = height * calc.min(0.31, 0.62 / calc.max(it.marks.len(), 1))
  let letter = if it.group in ("yellow", "white") { ink } else { white }
  box(
    width: height * 0.56, height: height, radius: 0.6mm, clip: true, stroke: 0.4pt + band.darken(15%),
    fill: if it.group == "white" { white } else { band.lighten(87%) },
    grid(
      columns: 1fr, rows: (height * 0.23, 1fr), align: center + horizon,
      grid.cell(fill: band, text(height * 0.24, fill: letter, weight: "bold", upper(it.group.first()))),
      stack(spacing: height * 0.04, ..it.marks.map(mark => icon(mark, size))),
    ),
  )
}
#let cards(list, across: 14, ..look) = if list.len() > 0 {
  grid(columns: calc.min(list.len(), across), gutter: 0.45mm, ..list.map(it => card(it, ..look)))
}

// Page one

#let banner = block(width: 100%, fill: accent, radius: 2mm, inset: (x: 6mm, y: 4.5mm), {
  set text(fill: white)
  grid(
    columns: (1fr, ..doc.rules.headlines.map(_ => auto)), column-gutter: 8mm, align: horizon,
    {
      block(below: 2.6mm, text(27pt, weight: "semibold", doc.title))
      text(12.5pt, fill: gold.lighten(45%), doc.subtitle)
      text(9pt, fill: accent.lighten(75%), " · " + doc.game)
    },
    ..doc.rules.headlines.map(((figure, words, exact)) => align(center, {
      block(below: 1.8mm, text(18pt, weight: "semibold", fill: gold.lighten(30%), figure))
      text(8.5pt)[#words \ #text(7.5pt, fill: accent.lighten(70%), exact)]
    })),
  )
})

#let figure-of(words) = {
  let (value, ..rest) = words.split(" ")
  strong(value) + text(7pt, fill: quiet, " " + rest.join(" ", default: ""))
}

#let rules = {
  section(doc.rules.title, doc.rules.lead)
  if doc.rules.groups.len() > 0 {
    let rows = doc.rules.groups.enumerate().map(((number, group)) => (
      table.cell(colspan: 2, align: bottom, inset: (top: 2.4mm, bottom: 1.2mm), caps(group.title)),
      ..if number == 0 {
        (table.cell(colspan: 2, align: right, text(7.5pt, fill: quiet)[% wins \ among greedy]),
          text(7.5pt, fill: quiet)[points \ among masters])
      } else { ([], [], []) },
      table.hline(stroke: 0.6pt + accent),
      ..group.rules.map(it => (
        disc(it.number, accent), pad(right: 3mm, text(10.5pt, it.text)),
        align(left, box(width: 100% * it.bar, height: 2.2mm, fill: teal, radius: 0.4mm)),
        ..it.gains.map(figure-of),
        table.hline(stroke: hairline),
      )),
      [], table.cell(colspan: 4, text(9pt, fill: quiet, style: "italic", group.otherwise)),
    ))
    table(
      columns: (6.5mm, 1fr, 14mm, 15mm, 20mm), stroke: none, inset: (x: 0.6mm, y: 1.15mm),
      align: (x, _) => horizon + if x > 2 { right } else { left },
      ..rows.flatten(),
    )
    note(doc.rules.note)
  }
}

#let price-table((title, rows)) = {
  set text(9pt, number-width: "tabular")
  let lines = rows.enumerate().map(((number, it)) => (
    if number > 0 and rows.at(number - 1).kind != it.kind { (table.hline(stroke: 0.5pt + quiet),) } else { () },
    icons(it.marks, 3mm), block(height: 5mm, clip: true, align(horizon, it.name)),
    ..it.cells.map(((value, reach, share)) => table.cell(
      fill: color.mix((gold, share * 80%), (white, 100% - share * 80%)),
      figure-of(value + " " + reach),
    )),
  ))
  table(
    columns: (auto, 1fr, 13mm, 13mm, 13mm), stroke: none, inset: (x: 0.9mm, y: 0pt),
    rows: (8mm, 5mm),
    align: (x, _) => horizon + if x in (0, 2, 3, 4) { center } else { left },
    table.cell(colspan: 2, align: left + horizon, caps(title)),
    ..doc.prices.stages.map(((stage, visit)) => {
      set par(leading: 0.3em)
      text(8pt, weight: "semibold", stage) + linebreak() + text(7pt, fill: quiet, visit)
    }),
    table.hline(stroke: 0.6pt + accent),
    ..lines.flatten(),
    table.hline(stroke: hairline),
  )
}

#fitted(page-height, {
  banner
  rules
  section("Prices", "The points that a master should give for one more of each.")
  grid(columns: (1fr, 1.04fr), column-gutter: 6mm, ..doc.prices.tables.map(price-table))
  note(if doc.prices.tables.len() > 0 { doc.prices.note } else [Too few games were played to price anything.])
})
#pagebreak()

// Staying and withdrawing

#let chart(it) = {
  let cell(found) = if found == none { text(fill: quiet)[–] } else {
    let (share, value, reach) = found
    let depth = calc.abs(2 * share - 1) * 100%
    let is-dark = share > 0.82
    table.cell(
      fill: color.mix((if share > 0.5 { teal } else { gold }, depth), (white, 100% - depth)),
      text(fill: if is-dark { white } else { ink })[
        #strong(value) \ #text(6pt, reach)
      ],
    )
  }
  set text(8.5pt)
  set par(leading: 0.25em)
  block(below: 1.5mm, inset: (left: 12mm), text(9.5pt, weight: "semibold", it.title))
  table(
    columns: (3mm, 9mm, ..it.columns.map(_ => 1fr)), rows: (..it.rows.map(_ => 40mm / it.rows.len()), 4.2mm, 3mm),
    inset: 0pt, align: center + horizon, stroke: 0.8pt + white,
    table.cell(rowspan: it.rows.len(), rotate(-90deg, reflow: true, text(7.5pt, fill: quiet, it.y))),
    ..it.rows.map(((label, cells)) => (label, ..cells.map(cell))).flatten(),
    [], [], ..it.columns,
    [], [], table.cell(colspan: it.columns.len(), text(7.5pt, fill: quiet, it.x)),
  )
}

// Positions

#let board(it, width, height) = {
  let (across, down) = doc.board.size
  let unit = calc.min(width / across, height / down)
  let at(point) = point.map(part => part * unit)
  let put((x, y), body) = place(dx: x * unit - 10mm, dy: y * unit - 10mm, box(
    width: 20mm, height: 20mm, align(center + horizon, body),
  ))
  let owners(city) = range(it.seats.len()).filter(seat => city in it.seats.at(seat).palaces)
  let visit(province) = it.order.at(province, default: (0, ()))
  box(width: across * unit, height: down * unit, {
    for (name, cells, _) in doc.board.provinces {
      let fill = if name == it.province { "#f8d977" } else if visit(name).first() < it.visit { "#ebeae7" } else { "#f0e6cf" }
      for cell in cells.filter(cell => cell.len() > 2) {
        place(polygon(fill: rgb(fill), stroke: 0.3pt + rgb(fill), ..cell.map(at)))
      }
    }
    for (start, end, points) in doc.board.roads {
      let seat = owners(start).find(seat => seat in owners(end))
      let stroke = if seat == none { 0.35 * unit + rgb("#a3977f") } else { unit + seat-colours.at(seat) }
      place(curve(stroke: stroke, curve.move(at(points.first())), ..points.slice(1).map(point => curve.line(at(point)))))
    }
    for (name, _, spot) in doc.board.provinces {
      let (number, goods) = visit(name)
      let label = text(2.6 * unit, fill: quiet, style: "italic", name.clusters().slice(0, calc.min(name.clusters().len(), 9)).join())
      put(spot, if number < it.visit { label } else {
        let order = text(3.6 * unit, weight: "bold", fill: accent, str(number))
        stack(spacing: 0.4 * unit, order + h(0.4 * unit) + label, icons(goods, 2.3 * unit))
      })
    }
    for (name, province, spot, label) in doc.board.cities {
      let (built, tile) = (owners(name), it.tiles.at(name, default: none))
      let pieces = built.map(seat => disc(seat + 1, seat-colours.at(seat), size: 4.2 * unit))
      if tile != none {
        pieces.push(box(
          width: 4.4 * unit, height: 4.4 * unit, fill: white, stroke: 0.3 * unit + quiet, radius: 0.4 * unit,
          place(center + horizon, icon(tile, 3 * unit)),
        ))
      }
      put(spot, pieces.join(default: circle(radius: 1.1 * unit, fill: white, stroke: 0.25 * unit + quiet)))
      if province == it.province { put(label, text(3 * unit, weight: "bold", name)) }
    }
  })
}

#let seat-row((number, it)) = block(
  width: 100%, spacing: 1mm, inset: (x: 1.6mm, y: 1.1mm), radius: 1mm,
  fill: if it.is_own { cream }, stroke: if it.is_own { 0.6pt + gold } else { hairline },
  {
    set text(8.5pt)
    grid(
      columns: (auto, 1fr, auto), column-gutter: 1.5mm, align: horizon,
      disc(number + 1, seat-colours.at(number), size: 3.4mm),
      if it.is_own { strong(it.words) } else { it.words },
      it.holdings.map(((name, count)) => icon(name, 2.4mm) + h(0.3mm) + str(count)).join(h(1.5mm)),
    )
    let down = calc.min(it.played.len(), 6)
    let played = if it.played.len() > 0 {
      stack(dir: ltr, spacing: 1.2mm, rotate(-90deg, reflow: true, text(6pt, fill: quiet)[played]), cards(it.played, across: down))
    }
    block(above: 0.9mm, grid(columns: (1fr, auto), column-gutter: 3mm, cards(it.hand, across: if played == none { 17 } else { 16 - down }), played))
  },
)

#let puzzle((number, it), height) = block(height: height, spacing: 0pt, width: 100%, stroke: (top: hairline), inset: (top: 2.5mm), grid(
  columns: (92mm, 1fr), column-gutter: 3mm,
  {
    block(below: 1.5mm, grid(
      columns: 2, column-gutter: 2mm, align: horizon,
      disc("ABCDE".at(number), accent, size: 5mm), text(11.5pt, weight: "semibold", it.title),
    ))
    board(it, 92mm, height - 11mm)
  },
  fitted(height - 4.5mm, {
    let labelled(words, body) = stack(spacing: 1mm, caps(words, fill: quiet), body)
    block(below: 1.8mm, grid(
      columns: (1fr, auto), column-gutter: 3mm,
      if it.display.len() > 0 { labelled("Display", cards(it.display, across: 12)) },
      if it.prizes.len() > 0 { labelled("Prizes left", icons(it.prizes, 3.4mm)) },
    ))
    it.seats.enumerate().map(seat-row).join()
  }),
))

#let key = ("vizier", "general", "monk", "princess", "mogul", "elephant", "rice", "tea", "spice", "jewel")
#let puzzles = doc.puzzles.enumerate()

#fitted(94mm, {
  section("Stay or withdraw?", "How often masters play a card, while a rival is still in.")
  grid(columns: (1fr, 1fr, 1fr), column-gutter: 4mm, ..doc.charts.map(chart))
  if doc.charts.len() == 0 { note[Too few games were played to tell.] } else { note[
    Cards to play: your white ones, and those of your colour (your longest, until you have played).
    Points at stake: what the province tile and one palace on the best free city would score you, if
    they can still be won. Within reach: you do not lead for it, but one play would put you ahead.
  ] }
  if puzzles.len() > 0 {
    section("Positions to solve", "What would you do? The answers are overleaf.")
    note[
      The gold province is being visited, and the numbered ones are to come. Discs are palaces. A rival's
      hand shows the cards that it was seen to take; the grey card counts the rest. \
      #key.map(name => box(icon(name, 2.3mm) + " " + name)).join(h(3mm))
    ]
  }
})
#v(3mm, weak: true)
#for each in puzzles.slice(0, calc.min(2, puzzles.len())) { puzzle(each, 86mm) }
#if puzzles.len() > 2 { pagebreak() }
#for each in puzzles.slice(calc.min(2, puzzles.len())) { puzzle(each, 89mm) }
#pagebreak()

// Answers

#let answer((number, it)) = block(width: 100%, stroke: (top: hairline), inset: (top: 2.6mm), spacing: 4.5mm, grid(
  columns: (7mm, 58mm, 1fr), column-gutter: (0mm, 5mm),
  disc("ABCDE".at(number), accent, size: 5mm),
  {
    block(inset: (top: 1mm), below: 2.2mm, text(11.5pt, weight: "semibold", upper(it.answer.first()) + it.answer.slice(1) + "."))
    it.reason
  },
  {
    set text(9pt)
    table(
      columns: (9.5mm, 1fr, auto), inset: (x: 1mm, y: 1.4mm), stroke: none,
      align: (x, _) => horizon + if x == 2 { right } else { left },
      fill: (_, y) => if y == 0 { cream },
      ..it.moves.map(move => (
        cards(move.cards, height: 6.2mm),
        [#strong(move.name) #if move.is_obvious { caps(" obvious") } \ #text(fill: quiet, move.note)],
        move.loss,
      )).flatten(),
    )
  },
))

#fitted(page-height, {
  if puzzles.len() > 0 {
    section("Answers", "The best moves, and the points that each of the others loses.")
    puzzles.map(answer).join()
  }
  section("How far to trust this", "")
  grid(columns: (1fr, 1fr), gutter: 3mm, column-gutter: 6mm, ..doc.method.map(words => text(9pt, words)))
})
