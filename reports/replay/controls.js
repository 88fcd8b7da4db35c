// Which game, step and seat's view are shown, and the buttons and keys that change them.

const shown = { game: null, edition: null, steps: [], index: 0, viewer: 0 };

// What a review or a game in play adds: each is called when a game is opened, or a step drawn.
const onOpen = [];
const onShow = [];
// Each is given a key in lower case, and says whether it took it. The last added is asked first.
const onKey = [];

const TARGETS = {
  first: () => 0,
  "previous-visit": () => shown.steps.findLastIndex((s, i) => s.kind === "visit" && i < shown.index),
  previous: () => shown.index - 1,
  next: () => shown.index + 1,
  "next-visit": () =>
    shown.steps.findIndex((s, i, all) => i === all.length - 1 || (s.kind === "visit" && i > shown.index)),
  last: () => shown.steps.length - 1,
};
const KEYS = {
  home: "first",
  arrowup: "previous-visit",
  arrowleft: "previous",
  arrowright: "next",
  arrowdown: "next-visit",
  end: "last",
};

const withinGame = (index) => Math.max(0, Math.min(index, shown.steps.length - 1));

// Whoever is reviewed may sit elsewhere in another game, and the view goes with them.
const followsPlayer = () => shown.viewer === shown.game.firstView;
const viewerOf = (game) => (followsPlayer() ? (game.firstView ?? 0) : shown.viewer);

function openGame(game, viewer, index) {
  let position = { palaces: [] };
  shown.game = game;
  shown.edition = DATA.editions[game.edition];
  shown.viewer = DATA.viewer ?? (seatsOf(game).includes(viewer) ? viewer : 0);
  shown.steps = game.steps.map((step) => {
    const palacesBefore = position.palaces.length;
    position = { ...position, ...step.changes };
    return { ...step, position, palacesBefore };
  });

  const views = DATA.viewer ? [DATA.viewer] : [0, ...seatsOf(game)];
  fill(
    byId("viewer"),
    views.map((value) => html("option", { value }, value ? `seat ${value}'s view` : "every card")),
  );
  byId("viewer").value = shown.viewer;
  byId("game").value = DATA.games.indexOf(game);
  byId("slider").max = shown.steps.length - 1;
  fill(byId("title"), game.title);
  document.title = `Taj Mahal: ${game.title}`;
  drawEdition(shown.edition);
  drawVisitMarks();
  for (const action of onOpen) action();
  show(index);
}

function drawVisitMarks() {
  const marks = shown.steps.map(({ kind, position: { visit } }, index) => {
    if (kind !== "visit") return null;
    const mark = button({ "aria-label": `Visit ${visit}`, value: visit, tabindex: -1 }, () => show(index), visit);
    mark.style.left = `${(100 * index) / (shown.steps.length - 1)}%`;
    return mark;
  });
  fill(byId("visits"), marks);
}

function drawTable(step, viewer) {
  const { game, edition } = shown;
  byId("tip").hidden = true;
  drawBoard(game, edition, step);
  drawCourt(game, edition, step, viewer);
  drawSeats(game, edition, step, viewer);
}

// The step of a withdrawal shows the bid that it ends, though those cards have left the table.
function withBid(step) {
  if (!step.bid) return step;
  const key = `seat${step.seat}`;
  return { ...step, position: { ...step.position, [key]: { ...step.position[key], played: step.bid } } };
}

// The moves of the same visit before a step.
function movesBefore(index) {
  const { kind, position } = shown.steps[index];
  return shown.steps.slice(0, index).filter((past) => kind !== "end" && past.seat && past.position.visit === position.visit);
}

function show(index) {
  shown.index = withinGame(index);
  const { game, edition, steps, viewer } = shown;
  const step = steps[shown.index];
  drawTable(withBid(step), viewer);
  drawMove(game, edition, step, movesBefore(shown.index), viewer);
  drawChart(game, steps.slice(0, shown.index + 1));

  fill(byId("headline"), linesOf(step, viewer)[0]);
  byId("slider").value = shown.index;
  fill(byId("counter"), `${shown.index} / ${steps.length - 1}`);
  for (const mark of byId("visits").children) {
    mark.setAttribute("aria-current", Number(mark.value) === step.position.visit);
  }
  // Not `disabled`: a disabled button that has the focus would swallow the keys.
  for (const [id, target] of Object.entries(TARGETS)) {
    byId(id).setAttribute("aria-disabled", withinGame(target()) === shown.index);
  }
  for (const action of onShow) action(step);
  writeAddress();
}

function stepBy(id) {
  if (withinGame(TARGETS[id]()) !== shown.index) show(TARGETS[id]());
  return true;
}

for (const id of Object.keys(TARGETS)) byId(id).addEventListener("click", () => stepBy(id));
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
byId("viewer").addEventListener("change", (event) => {
  openGame(shown.game, Number(event.target.value), shown.index);
});
byId("game").addEventListener("change", (event) => {
  keepPlace();
  const game = DATA.games[event.target.value];
  openGame(game, viewerOf(game), 0);
});
// The arrows step even from a closed menu, where they would otherwise turn up another seat's hand.
onKey.push((key) => Object.hasOwn(KEYS, key) && stepBy(KEYS[key]));
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector(":popover-open")) return;
  const key = event.key.toLowerCase();
  // A key held down goes on stepping, but makes one move.
  if (event.repeat && !key.startsWith("arrow")) return;
  if (onKey.findLast((take) => take(key))) event.preventDefault();
});
