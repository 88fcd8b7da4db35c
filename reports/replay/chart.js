// Each seat's score after each visit, up to the step shown and no further.

const PLOT = { left: 26, right: 272, top: 10, bottom: 150 };
const BADGE_RADIUS = 7;

function drawChart(game, steps) {
  const visits = game.order.length;
  const byVisit = [];
  for (const { kind, position } of steps) {
    byVisit[kind === "end" ? visits + 1 : position.visit] = seatsOf(game).map(
      (seat) => position[`seat${seat}`].score,
    );
  }
  const ticks = scoreTicks(Math.min(0, ...byVisit.flat()), Math.max(20, ...byVisit.flat()));
  const x = (visit) => PLOT.left + ((PLOT.right - PLOT.left) * visit) / (visits + 1);
  const y = (score) =>
    PLOT.bottom - ((PLOT.bottom - PLOT.top) * (score - ticks[0])) / (ticks.at(-1) - ticks[0]);

  const now = byVisit.length - 1;
  const heights = keepApart(byVisit[now].map(y));
  const traces = seatsOf(game).map((seat, index) => {
    const points = byVisit.map((scores, visit) => [x(visit), y(scores[index])]);
    const label = [x(now) + 17, heights[index]];
    return svg(
      "g",
      { class: `seat-${seat}` },
      svg("polyline", { class: "trace", points: points.join(" ") }),
      svg("polyline", { class: "leader", points: [points[now], label].join(" ") }),
      svg("g", { class: "end", transform: moveTo(label) }, svg("circle", { r: BADGE_RADIUS }), svg("text", {}, seat)),
    );
  });
  fill(
    byId("chart"),
    ticks.map((score) => [
      svg("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y(score), y2: y(score) }),
      svg("text", { x: 11, y: y(score) }, score),
    ]),
    game.order.map((_, index) => (visits <= 12 || index % 2 === 0) && svg("text", { x: x(index + 1), y: 163 }, index + 1)),
    svg("text", { x: x(visits + 1) + 5, y: 163 }, "end"),
    traces,
  );
}

function scoreTicks(low, high) {
  const rough = (high - low) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const gap = [1, 2, 5, 10].map((times) => times * unit).find((gap) => gap >= rough);
  const first = Math.floor(low / gap);
  return Array.from({ length: Math.ceil(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

// Close scores would hide each other's badges.
function keepApart(heights) {
  const order = heights.map((_, index) => index).sort((a, b) => heights[a] - heights[b]);
  const placed = [];
  let above = -Infinity;
  order.forEach((index, rank) => {
    const lowest = PLOT.bottom - 2 * BADGE_RADIUS * (order.length - 1 - rank);
    above = placed[index] = Math.min(Math.max(heights[index], above + 2 * BADGE_RADIUS), lowest);
  });
  return placed;
}
