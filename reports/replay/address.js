// The address holds the game, the step and the seat, so a reload, Back or a link shows the same.

const NUMBERS = DATA.games.map((game) => game.number);
const NUMBERS_DIFFER = NUMBERS.every(Boolean) && new Set(NUMBERS).size === NUMBERS.length;
const numberOf = (game) => (NUMBERS_DIFFER ? game.number : DATA.games.indexOf(game) + 1);

let addressTimer;

function writeAddress() {
  const { game, index, viewer, steps } = shown;
  // A game in play is followed to its latest move, however far it has gone since.
  const step = game.live && index === steps.length - 1 ? "now" : index;
  const address = `#game=${numberOf(game)}&step=${step}&seat=${viewer}`;
  clearTimeout(addressTimer);
  if (location.hash === address) return;
  // Browsers refuse a flood of changes, as from a key held down, so this looks again.
  addressTimer = setTimeout(writeAddress, 300);
  try {
    history.replaceState(null, "", address);
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
}

// Before a jump, so that Back returns to where the reader was.
function keepPlace() {
  history.pushState(null, "");
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const whole = (key) => (/^\d+$/.test(given.get(key)) ? Number(given.get(key)) : null);
  const game = DATA.games.find((each) => numberOf(each) === whole("game")) ?? DATA.games[0];
  openGame(game, whole("seat") ?? game.firstView ?? 0, whole("step") ?? (game.live ? Infinity : 0));
}

addEventListener("hashchange", readAddress);
// After the other scripts have had their turn.
addEventListener("DOMContentLoaded", () => {
  fill(byId("game"), DATA.games.map((game, value) => html("option", { value }, game.title)));
  byId("chooser").hidden = DATA.games.length === 1;
  drawKey();
  readAddress();
});
