// A review: each seat's chance of winning, the verdict on each move, and a second try at it.

const GRAPH = { left: 34, right: 482, top: 10, bottom: 112 };
const LOSSES = [[0.08, "Blunder"], [0.03, "Mistake"], [0, "Inaccuracy"]];

byId("map").append(
  html(
    "div",
    { id: "chances", class: "panel", hidden: "" },
    html("h2", {}, "Chance of winning ", html("span", { class: "caption" }, "by visit; ● marks a mistake")),
    svg("svg", { id: "graph", viewBox: "0 0 500 130", role: "group", "aria-label": "Each seat's chance of winning" }),
  ),
);
byId("scores").before(html("div", { id: "costliest", class: "panel", hidden: "" }));

const ratingOf = (decision, move) => decision.ratings.find((rating) => rating.move === move);
const nameOf = (decision, move) => decision.options.find((option) => option.move === move).name;
const lossOf = (decision) => ratingOf(decision, decision.made).loss;
const gradeOf = (decision) => LOSSES.find(([least]) => lossOf(decision)[0] >= least)[1];
const mistakes = () => shown.game.review.decisions.filter(({ mistake }) => mistake);
const xOf = (step) => GRAPH.left + ((GRAPH.right - GRAPH.left) * step) / (shown.steps.length - 1);

function jumpTo(decision) {
  if (decision.step !== shown.index) keepPlace();
  show(decision.step);
  byId("move").querySelector(`[data-part="${decision.part}"]`)?.scrollIntoView({ block: "nearest" });
}

function drawGraph({ chances }) {
  const y = (chance) => GRAPH.bottom - (GRAPH.bottom - GRAPH.top) * chance;
  const rated = shown.game.review.totals.map(([seat]) => seat);
  const before = (step) => (chances.findLast(([at]) => at < step) ?? chances[0])[1];
  const traces = seatsOf(shown.game).map((seat) =>
    svg("polyline", {
      class: `trace seat-${seat} ${rated.length === 1 && rated[0] === seat ? "own" : ""}`,
      points: chances.map(([step, each]) => [xOf(step), y(each[seat - 1])]).join(" "),
    }),
  );
  const marks = mistakes().map((decision) => {
    const { step, seat } = decision;
    const title = `Seat ${seat}: ${nameOf(decision, decision.made)} loses ${withInterval(lossOf(decision))}`;
    const r = Math.min(2 + 14 * Math.sqrt(lossOf(decision)[0]), 8);
    const mark = svg("circle", { class: `mistake seat-${seat}`, cx: xOf(step - 1), cy: y(before(step)[seat - 1]), r }, svg("title", {}, title));
    mark.addEventListener("click", () => jumpTo(decision));
    return mark;
  });
  fill(
    byId("graph"),
    [0, 0.25, 0.5, 0.75, 1].map((chance) => [
      svg("line", { class: "grid", x1: GRAPH.left, x2: GRAPH.right, y1: y(chance), y2: y(chance) }),
      chance % 0.5 === 0 && svg("text", { x: 15, y: y(chance) }, `${100 * chance}%`),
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

function drawCostliest({ totals, judge }) {
  const rows = mistakes()
    .sort((a, b) => lossOf(b)[0] - lossOf(a)[0])
    .map((decision) =>
      button(
        { value: decision.step, title: `Loses ${withInterval(lossOf(decision))}` },
        () => jumpTo(decision),
        badge(decision.seat),
        html("span", { class: "what" }, `Visit ${shown.steps[decision.step].position.visit}: ${nameOf(decision, decision.made)}`),
        html("strong", {}, `−${percent(lossOf(decision)[0])}`),
      ),
    );
  fill(
    byId("costliest"),
    html("h2", {}, "Costliest moves ", html("span", { class: "caption" }, `by ${judge}; M: next`)),
    html(
      "div",
      { class: "list" },
      rows.length ? rows : html("p", {}, "No move was clearly worse than the best."),
      totals.map(([seat, loss]) => html("p", { class: "caption" }, `Seat ${seat} lost ${withInterval(loss)} in all.`)),
    ),
  );
}

function drawVerdict(decision) {
  const best = decision.ratings[0].move;
  const made = sentence(nameOf(decision, decision.made));
  let words = [`${made}: ${decision.made === best ? "the best move" : "about as good as the best"}.`];
  if (decision.mistake) {
    words = [
      html("strong", {}, `${gradeOf(decision)}. `),
      `${made} loses ${withInterval(lossOf(decision))}. Better: ${nameOf(decision, best)}. `,
      html("em", {}, decision.reason),
    ];
  }
  return html(
    "div",
    { class: `verdict ${decision.mistake ? "wrong" : ""}`, "data-part": decision.part },
    words,
    " ",
    button({ class: "again" }, () => tryAgain(decision), "Try again"),
  );
}

// The table as the seat saw it, and the ratings only once a move has been tried.
function tryAgain(decision) {
  const before = shown.steps[decision.step - 1];
  const position = { ...before.position, ...decision.changes };
  drawTable({ kind: "turn", seat: decision.seat, position, palacesBefore: before.position.palaces.length }, decision.seat);
  const earlier = movesBefore(decision.step).map((past) => html("p", {}, linesOf(past, decision.seat)[0]));
  fill(byId("move"), html("h2", {}, `Try again, as seat ${decision.seat}`), earlier.length > 0 && html("div", { class: "earlier" }, earlier.reverse()));
  const choose = (option) => {
    const { loss } = ratingOf(decision, option.move);
    const words = option.move === decision.ratings[0].move ? "is the best move" : loss[1] > 0 ? `loses ${withInterval(loss)}` : "is about as good as the best";
    offer.verdict = html("p", { class: "verdict", role: "status" }, `${sentence(option.name)} ${words}.`);
    rateOffer(decision.ratings, { [option.move]: "tried", [decision.made]: "played" }, option.move);
  };
  const tools = button({ id: "done", title: "Back to the review (Esc)", "data-key": "done" }, () => show(shown.index), "Done");
  makeOffer({ seat: decision.seat, question: sentence(decision.question), options: decision.options, choose, tools });
  byId("done").focus({ preventScroll: true });
}

// Another seat's verdicts would give its hand away.
const decisionsShown = () =>
  shown.game.review.decisions.filter(({ step, seat, options }) => step === shown.index && options.length > 1 && seesCardsOf(shown.viewer, seat));

onOpen.push(() => {
  const { review } = shown.game;
  byId("chances").hidden = byId("costliest").hidden = !review;
  document.body.classList.toggle("reviewed", Boolean(review));
  if (!review) return;
  drawGraph(review);
  drawCostliest(review);
});
onShow.push(() => {
  if (!shown.game.review) return;
  for (const end of ["x1", "x2"]) byId("now").setAttribute(end, xOf(shown.index));
  for (const row of byId("costliest").querySelectorAll("button")) {
    row.setAttribute("aria-current", Number(row.value) === shown.index);
  }
  const verdicts = decisionsShown().sort((a, b) => b.mistake - a.mistake);
  byId("move").querySelector("h2").after(...verdicts.filter(({ mistake }) => mistake).map(drawVerdict));
  const rest = verdicts.filter(({ mistake }) => !mistake).map(drawVerdict);
  const earlier = byId("move").querySelector(".earlier");
  earlier ? earlier.before(...rest) : byId("move").append(...rest);
});
onKey.push((key) => {
  if (!shown.game.review) return false;
  const next = mistakes().find(({ step }) => step > shown.index) ?? mistakes()[0];
  const here = decisionsShown().find(({ mistake }) => mistake) ?? decisionsShown()[0];
  if (key === "m" && next) jumpTo(next);
  if (key === "t" && here) tryAgain(here);
  if (key === "escape" && offer) show(shown.index);
  return false;
});
