// What has happened before a decision: a line for each step, with its details where there is room.

const isNarrow = () => getComputedStyle(byId("commentary")).display === "contents";

function drawChip(card) {
  const { className, title } = drawCard(card, shown.edition);
  const [group, face] = splitCard(card);
  const marks = group === "special" ? face : [group[0].toUpperCase(), symbolsOn(card, shown.edition).map(icon)];
  return html("span", { class: `${className} chip`, role: "img", title }, marks);
}

// A step in few signs, or nothing if it needs its words.
function inBrief({ kind, seat, cards, bid, position }) {
  if (cards) return [badge(seat), kind === "special" && " gets ", cards.map(drawChip)];
  if (kind !== "withdraw") return null;
  const won = DATA.symbols.filter((prize) => position.winners[prize] === seat);
  return [badge(seat), won.length ? [" wins ", won.map(icon)] : bid ? " withdraws" : " passes"];
}

function drawNews(from, to, viewer) {
  const items = shown.steps.slice(from, to).map((step, index) => {
    const [headline, ...details] = linesOf(step, viewer);
    const score = (at) => shown.steps[at].position[`seat${step.seat}`].score;
    const isTurn = step.kind === "play" || step.kind === "withdraw";
    const gained = isTurn && score(from + index) - score(from + index - 1);
    const [subject, signs] = [`Seat ${step.seat} `, inBrief(step)];
    const words = headline.startsWith(subject) ? ["Seat ", badge(step.seat), " ", headline.slice(subject.length)] : headline;
    const line = [
      html("span", { class: "words" }, words),
      signs && html("span", { class: "signs", title: headline }, signs),
      Boolean(gained) && [" ", html("strong", {}, signed(gained))],
    ];
    const more = step.kind === "deal" ? [...details, ...shown.edition.changes] : details.filter((text) => !text.startsWith("Display:"));
    // A house rule's details are the rule itself, which would say it all twice.
    const open = step.kind === "house_rule" ? {} : { open: "" };
    const body =
      more.length && !(step.kind === "play" && gained && more.length === 1)
        ? html("details", open, html("summary", {}, line), html("p", { class: "caption" }, more.join(" ")))
        : html("p", {}, line);
    return html("li", { class: `${step.kind} ${signs ? "signed" : ""}` }, body);
  });
  return html("ol", { class: "news" }, items);
}

// Details fold away, the oldest first, while the moves on offer lack room. Then signs replace words.
function fitNews() {
  const [move, news] = [byId("move"), document.querySelector(".news")];
  const overflows = (element) => element?.scrollHeight > element?.clientHeight;
  const isOver = (share) => move.offsetHeight > share * innerHeight;
  for (const details of news?.querySelectorAll("details[open]") ?? []) {
    if (isNarrow() ? isOver(0.2) : overflows(move) || overflows(document.querySelector(".options"))) details.open = false;
  }
  const crowdsMoves = isOver(0.4) && overflows(document.querySelector(".options"));
  if (isNarrow() ? isOver(offer ? 0.25 : 0.6) : overflows(move) || crowdsMoves) news?.classList.add("brief");
}

// A phone's height changes as it scrolls, which must not fold what the reader has opened.
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== fittedWidth || !isNarrow()) fitNews();
  fittedWidth = innerWidth;
});
