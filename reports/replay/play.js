// A game in play: the server keeps it, and each answer holds all that this seat may know.

let waiting = false;

byId("views").hidden = true;
byId("views").before(button({ id: "undo", title: "Take back your last move (U)" }, () => send("undo"), "Undo"));
document.querySelector("main").before(html("p", { id: "notice", role: "status", hidden: "" }));

function notify(text) {
  fill(byId("notice"), text).hidden = !text;
}

async function send(action, more = {}) {
  if (waiting || (action === "undo" && !shown.game.live.canUndo)) return;
  waiting = true;
  document.body.setAttribute("aria-busy", true);
  const slow = { hint: "Thinking…", review: "Reviewing your game…" }[action];
  const timer = setTimeout(() => notify(slow), 250);
  const answer = await ask(action, more);
  clearTimeout(timer);
  waiting = false;
  document.body.removeAttribute("aria-busy");
  notify(answer.error && `${sentence(answer.error)}.`);
  if (answer.game) follow(answer.game, action === "review" ? shown.index : Infinity, answer.error);
  if (answer.ratings && offer) rateOffer(answer.ratings);
}

async function ask(action, more) {
  const body = JSON.stringify({ at: shown.game.live.at, ...more });
  try {
    const response = await fetch(action, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    return await response.json();
  } catch {
    return { error: `tajsim does not answer. Your game is safe in ${shown.game.live.file}: start tajsim play again, and go on here` };
  }
}

function follow(game, index, failed) {
  if (game.live.frame !== shown.game.live.frame) return location.reload();
  const byKeyboard = byId("choices").querySelector(":focus-visible");
  DATA.games[0] = Object.assign(game, { failed, edition: 0 });
  openGame(game, DATA.viewer, index);
  scrollTo(0, 0);
  if (byKeyboard) byId("choices").querySelector(".option")?.focus({ preventScroll: true });
}

// The rivals answer at once, so all that they did is told together.
const lastTurn = () =>
  Math.max(0, shown.steps.findLastIndex(({ kind, seat }) => seat === DATA.viewer && ["play", "withdraw"].includes(kind)));

onOpen.push(() => {
  const { live, review, failed } = shown.game;
  byId("undo").setAttribute("aria-disabled", !live.canUndo);
  if (!live.options && !review && !failed) send("review");
});
onShow.push((step) => {
  const { live } = shown.game;
  if (step.kind === "end") {
    byId("move").querySelector("h2").after(drawNews(lastTurn(), -1, DATA.viewer));
    fitNews();
  }
  if (!live.options) return;
  if (shown.index < shown.steps.length - 1) {
    byId("move").prepend(button({ id: "resume" }, () => show(Infinity), "Back to your move (End)"));
    return;
  }
  const { palacesBefore } = shown.steps[lastTurn()];
  drawTable({ ...step, seat: DATA.viewer, palacesBefore, chain: step.seat === DATA.viewer ? step.chain : [] }, DATA.viewer);
  fill(byId("move"), drawNews(lastTurn(), Infinity, DATA.viewer));
  makeOffer({
    seat: DATA.viewer,
    question: sentence(live.question),
    options: live.options,
    choose: ({ move }) => send("move", { move }),
    tools: button({ id: "hint", title: "Rate your moves (H)", "data-key": "hint" }, () => send("hint"), "Hint"),
  });
});
onKey.push((key) => {
  const action = key === "u" ? "undo" : key === "h" && offer && shown.game.live.options && "hint";
  if (action) send(action);
  return action;
});
// The browser may bring back an old copy of the page.
addEventListener("pageshow", (event) => event.persisted && location.reload());
