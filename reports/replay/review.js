// A review: a seat's chance of winning, the verdict on each move, and a second try at it.

const GRAPH = { left: 38, right: 490, top: 10, bottom: 112 };

// Of a step's several decisions, the one that was last jumped to or tried.
let chosen = null;

byId("map").append(
  html(
    "div",
    { id: "chances", class: "panel", hidden: "" },
    html("h2", {}, "Chance of winning ", html("span", { class: "caption" }, "as the seat saw it; ● a mistake")),
    svg("svg", { id: "graph", viewBox: "0 0 500 130", role: "group", "aria-label": "Chance of winning" }),
  ),
);
byId("scores").before(
  html(
    "div",
    { id: "costliest", class: "panel", hidden: "" },
    html("div", { class: "row" }, html("h2", {}, "Costliest moves")),
    html("div", { class: "list" }),
  ),
);

const ratingOf = (decision, move = decision.made) => decision.ratings.find((rating) => rating.move === move);
const nameOf = (decision, move = decision.made) => decision.options.find((option) => option.move === move).name;
const costOf = (decision) => ratingOf(decision).points[0];
// In tenths of a percent, as it is shown, so that points order the moves of a decided game.
const lossOf = (decision) => Math.round(1000 * ratingOf(decision).loss[0]);
const costliestFirst = (a, b) => lossOf(b) - lossOf(a) || costOf(b) - costOf(a);
// Another seat's verdicts and chances would give its hand away.
const inView = (all, viewer = shown.viewer) => all.filter(({ seat }) => seesCardsOf(viewer, seat));
const mistakesOf = (game, viewer) => inView(game.review.decisions, viewer).filter(({ verdict }) => verdict);
const decisionsShown = () => inView(shown.game.review.decisions).filter(({ step, options }) => step === shown.index && options.length > 1);
const xOf = (step) => GRAPH.left + ((GRAPH.right - GRAPH.left) * step) / (shown.steps.length - 1);

function jumpTo(decision) {
  if (decision.step !== shown.index) keepPlace();
  chosen = decision;
  show(decision.step);
  byId("move").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

// At each decision the line falls from the best move's chance to that of the move made.
function drawGraph({ seats, decisions, wins }) {
  const highest = Math.max(...inView(decisions).map(({ ratings, seat }) => Math.max(ratings[0].chance[0], wins?.[seat - 1] ?? 0)));
  const top = [0.2, 0.4, 0.6].find((limit) => highest <= limit) ?? 1;
  const y = (chance) => GRAPH.bottom - ((GRAPH.bottom - GRAPH.top) * chance) / top;
  const fall = (decision) =>
    [decision.ratings[0], ratingOf(decision)].map(({ chance }) => [xOf(decision.step + decision.part / 10), y(chance[0])]);
  const traces = inView(seats).map(({ seat }) => {
    const points = decisions.filter((decision) => decision.seat === seat).flatMap(fall);
    if (wins) points.push([GRAPH.right, y(wins[seat - 1])]);
    return svg("polyline", { class: `trace seat-${seat}`, points: points.join(" ") });
  });
  const marks = mistakesOf(shown.game).map((decision) => {
    const [, [cx, cy]] = fall(decision);
    const r = { inaccuracy: 2.2, mistake: 3.6, blunder: 5 }[decision.verdict];
    const title = svg("title", {}, `Seat ${decision.seat}. ${doing(nameOf(decision))} ${judged(ratingOf(decision))}`);
    const mark = svg("circle", { class: `mistake seat-${decision.seat}`, cx, cy, r }, title);
    mark.addEventListener("click", () => jumpTo(decision));
    return [svg("polyline", { class: "fall", points: fall(decision).join(" ") }), mark];
  });
  fill(
    byId("graph"),
    [0, 0.25, 0.5, 0.75, 1].map((share) => [
      svg("line", { class: "grid", x1: GRAPH.left, x2: GRAPH.right, y1: y(share * top), y2: y(share * top) }),
      share % 0.5 === 0 && svg("text", { class: "chance", x: 17, y: y(share * top) }, `${Math.round(100 * share * top)}%`),
    ]),
    shown.steps.map(({ kind, position }, step) => kind === "visit" && svg("text", { x: xOf(step), y: 123 }, position.visit)),
    svg("line", { id: "now", y1: GRAPH.top, y2: GRAPH.bottom }),
    traces,
    marks,
  );
}

byId("graph").addEventListener("click", (event) => {
  if (event.target.matches(".mistake")) return;
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(byId("graph").getScreenCTM().inverse());
  show(Math.round(((x - GRAPH.left) / (GRAPH.right - GRAPH.left)) * (shown.steps.length - 1)));
});

function drawCostliest({ seats, decisions }) {
  const rows = mistakesOf(shown.game)
    .sort(costliestFirst)
    .map((decision, rank) =>
      button(
        // The list is one stop for Tab, and M goes through it.
        { value: decisions.indexOf(decision), tabindex: rank ? -1 : 0, title: `${doing(nameOf(decision))} ${judged(ratingOf(decision))}. M: the next` },
        () => jumpTo(decision),
        badge(decision.seat),
        html("span", { class: "what" }, `Visit ${shown.steps[decision.step].position.visit}: ${nameOf(decision)}`),
        lossOf(decision) > 0 && html("strong", {}, `${signed(-lossOf(decision) / 10, 1)}%`),
        html("span", { class: "cost" }, `${signed(-costOf(decision), 1)} pts`),
      ),
    );
  const none = inView(seats).length ? "No move was clearly worse than the best." : `Seat ${shown.viewer} was not reviewed.`;
  fill(byId("costliest").querySelector(".list"), rows.length ? rows : html("p", {}, none));
}

function verdictOn(decision) {
  const [best, made] = [decision.ratings[0], ratingOf(decision)];
  return [
    decision.verdict && html("strong", {}, `${sentence(decision.verdict)}. `),
    `${doing(nameOf(decision))} ${made === best ? "is the best move" : judged(made)}. `,
    decision.verdict && [`Better: ${nameOf(decision, best.move)}. `, html("em", {}, decision.reason), " "],
  ];
}

function drawVerdict(decision) {
  return html(
    "div",
    { class: `verdict ${decision.verdict && `wrong ${decision.verdict}`} ${decision === chosen ? "chosen" : ""}` },
    verdictOn(decision),
    button({ class: "again", title: decision === chosen ? "Try again (T)" : "" }, () => tryAgain(decision), "Try again"),
  );
}

// The table as the seat saw it, and the ratings only once a move has been tried.
function tryAgain(decision, { heading = `Try again, as seat ${decision.seat}`, tools = [], onTry } = {}) {
  const { step, seat } = (chosen = decision);
  const before = shown.steps[step - 1];
  const position = { ...before.position, ...decision.changes };
  drawTable({ kind: "turn", seat, position, palacesBefore: before.position.palaces.length }, seat);
  const opened = shown.steps.findLastIndex(({ kind }, index) => kind === "visit" && index < step);
  fill(byId("move"), html("h2", {}, heading), drawNews(opened, step, seat));
  const choose = (option) => {
    const rating = ratingOf(decision, option.move);
    const words = rating === decision.ratings[0] ? "is the best move" : judged(rating);
    offer.verdict = html("p", { class: "verdict", role: "status" }, `${doing(option.name)} ${words}.`);
    onTry?.(rating);
    rateOffer(decision.ratings, { [option.move]: "tried", [decision.made]: "played" }, option.move);
  };
  const done = button({ id: "done", title: "Back to the review (Esc)", "data-key": "done" }, () => show(shown.index), "Done");
  makeOffer({ seat, question: sentence(decision.question), options: decision.options, choose, tools: [tools, done] });
  scrollTo(0, 0);
}

onOpen.push(() => {
  const { review } = shown.game;
  byId("costliest").hidden = !review;
  byId("chances").hidden = !review || inView(review.seats).length === 0;
  document.body.classList.toggle("reviewed", Boolean(review));
  if (!review) return;
  drawGraph(review);
  drawCostliest(review);
});
onShow.push(() => {
  const { review } = shown.game;
  if (!review) return;
  const decisions = decisionsShown();
  const [wrong, sound] = [true, false].map((is) => decisions.filter(({ verdict }) => Boolean(verdict) === is));
  if (!decisions.includes(chosen)) chosen = wrong[0] ?? sound[0];
  for (const end of ["x1", "x2"]) byId("now").setAttribute(end, xOf(shown.index));
  for (const row of byId("costliest").querySelectorAll(".list button")) {
    row.setAttribute("aria-current", review.decisions[row.value] === chosen);
  }
  byId("move").querySelector("h2").after(...wrong.map(drawVerdict));
  const earlier = byId("move").querySelector(".earlier");
  earlier ? earlier.before(...sound.map(drawVerdict)) : byId("move").append(...sound.map(drawVerdict));
});
onKey.push((key) => {
  if (!shown.game.review) return false;
  if (offer) {
    if (key === "escape") show(shown.index);
    // Stepping would end the try, and show the answer.
    return ["escape", "arrowleft", "arrowright", "home", "end"].includes(key);
  }
  const mistakes = mistakesOf(shown.game);
  const next = mistakes.find(({ step, part }) => step > shown.index || (step === shown.index && part > chosen?.part)) ?? mistakes[0];
  if (key === "m" && next) jumpTo(next);
  else if (key === "t" && chosen) tryAgain(chosen);
  else return false;
  return true;
});
