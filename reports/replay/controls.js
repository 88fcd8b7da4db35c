// Which game, step and seat's view are shown, and the buttons and keys that change them.

const shown = { game: null, steps: [], index: 0 };

const TARGETS = {
  first: () => 0,
  "previous-visit": () => shown.steps.findLastIndex((s, i) => s.kind === "visit" && i < shown.index),
  previous: () => shown.index - 1,
  next: () => shown.index + 1,
  "next-visit": () =>
    shown.steps.findIndex((s, i) => s.kind === "end" || (s.kind === "visit" && i > shown.index)),
  last: () => shown.steps.length - 1,
};
const KEYS = {
  Home: "first",
  ArrowUp: "previous-visit",
  ArrowLeft: "previous",
  ArrowRight: "next",
  ArrowDown: "next-visit",
  End: "last",
};

const withinGame = (index) => Math.max(0, Math.min(index, shown.steps.length - 1));

function openGame(game) {
  let position = { palaces: [] };
  shown.game = game;
  shown.steps = game.steps.map((step) => {
    const palacesBefore = position.palaces.length;
    position = { ...position, ...step.changes };
    return { ...step, position, palacesBefore };
  });

  const viewer = DATA.viewer ?? Number(byId("viewer").value);
  const views = DATA.viewer ? [DATA.viewer] : [0, ...seatsOf(game)];
  fill(
    byId("viewer"),
    views.map((value) => html("option", { value }, value ? `seat ${value}'s view` : "every card")),
  );
  byId("viewer").value = viewer <= game.players ? viewer : 0;
  byId("slider").max = shown.steps.length - 1;
  fill(byId("title"), game.title);
  document.title = `Taj Mahal: ${game.title}`;
  show(0);
}

function show(index) {
  shown.index = withinGame(index);
  const { game, steps } = shown;
  const edition = DATA.editions[game.edition];
  const viewer = Number(byId("viewer").value);
  const step = steps[shown.index];
  const earlier = steps
    .slice(0, shown.index)
    .filter((past) => step.kind !== "end" && past.seat && past.position.visit === step.position.visit);

  drawBoard(game, edition, step);
  drawCourt(game, edition, step);
  drawSeats(game, edition, step, viewer);
  drawMove(game, step, earlier, viewer);
  drawChart(game, steps.slice(0, shown.index + 1));

  byId("slider").value = shown.index;
  fill(byId("counter"), `${shown.index} / ${steps.length - 1}`);
  // Not `disabled`: a disabled button that has the focus would swallow the keys.
  for (const [id, target] of Object.entries(TARGETS)) {
    byId(id).setAttribute("aria-disabled", withinGame(target()) === shown.index);
  }
}

for (const [id, target] of Object.entries(TARGETS)) {
  byId(id).addEventListener("click", () => show(target()));
}
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
byId("viewer").addEventListener("change", () => show(shown.index));
byId("game").addEventListener("change", (event) => openGame(DATA.games[event.target.value]));
document.addEventListener("keydown", (event) => {
  const choosing = event.target.matches("select") && !["ArrowLeft", "ArrowRight"].includes(event.key);
  if (!(event.key in KEYS) || choosing || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(TARGETS[KEYS[event.key]]());
});

fill(byId("game"), DATA.games.map((game, value) => html("option", { value }, game.title)));
byId("chooser").hidden = DATA.games.length === 1;
drawKey();
openGame(DATA.games[0]);
