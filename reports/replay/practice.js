// All the games of a review together: grades, luck and habits, and practice at the costliest positions.

// { habit, at, tries }: each try is the points that its first move lost, and whether that was sound.
let practice = null;

const isNewlyOpened = !location.hash;

byId("edition").before(button({ id: "summarise", popovertarget: "summary", hidden: "" }, () => drawSummary(), "Summary"));
byId("rules").after(html("div", { id: "summary", class: "panel", popover: "" }));
byId("costliest").querySelector(".row").append(button({ id: "practise", title: "Retry them, the costliest first (P)" }, () => startPractice(), "Practise"));
byId("costliest").querySelector(".row").after(html("p", { id: "grade", class: "caption" }));

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const signedRange = (figure) => `${signed(figure[0], 1)} (${signed(figure[1], 1)} to ${signed(figure[2], 1)})`;

const graded = ({ grade, points, luck }, each) =>
  ["Played like ", html("strong", {}, grade), `: ${withRange(points, ` points lost${each}`)}. Luck: ${signedRange(luck)}.`];

function figureCell(text) {
  const [value, interval] = text.split(/ (?=\()/);
  return [value, " ", html("small", {}, interval)];
}

function positionsToRetry(habit) {
  return DATA.games
    .flatMap((game) => mistakesOf(game, viewerOf(game)).map((decision) => ({ game, decision })))
    .filter(({ decision }) => !habit || decision.habit === habit)
    .sort((a, b) => costliestFirst(a.decision, b.decision));
}

function startPractice(habit = "") {
  byId("summary").togglePopover(false);
  if (positionsToRetry(habit).length === 0) return;
  keepPlace();
  practise({ habit, at: 0, tries: [] });
}

function tally({ habit, tries }) {
  const made = positionsToRetry(habit).flatMap(({ decision }, at) => (tries[at] ? [[costOf(decision), ...tries[at]]] : []));
  const sum = (column) => made.reduce((total, row) => total + row[column], 0);
  return made.length > 0 && `You put ${sum(2)} of ${made.length} right, and lost ${sum(1).toFixed(1)} points where the game lost ${sum(0).toFixed(1)}.`;
}

function practise(state) {
  const positions = positionsToRetry(state.habit);
  if (state.at >= positions.length) {
    show(shown.index);
    drawSummary(tally(state));
    byId("summary").showPopover();
    return;
  }
  const { game, decision } = positions[state.at];
  openGame(game, viewerOf(game), decision.step);
  practice = state;
  // A reload goes on here, and does not give the answer away.
  const remember = () => history.replaceState(practice, "");
  remember();
  const next = button({ id: "onward", title: "The next position (N)", "data-key": "onward" }, nextPosition, "Next");
  const heading = [`Position ${state.at + 1} of ${positions.length} `, html("span", { class: "caption" }, `as seat ${decision.seat}`)];
  const onTry = (rating) => {
    state.tries[state.at] ??= [rating.points[0], Number(!rating.verdict)];
    remember();
    next.classList.add("due");
    const told = html("div", { class: `verdict wrong ${decision.verdict}` }, "In the game: ", verdictOn(decision), html("p", { class: "caption" }, `Habit: ${decision.habit}.`));
    fill(byId("move"), html("h2", {}, heading), told, html("p", { id: "tally" }, tally(state)));
    scrollTo(0, 0);
  };
  tryAgain(decision, { heading, tools: next, onTry });
}

const nextPosition = () => practise({ ...practice, at: practice.at + 1 });

function drawGrid(headings, rows) {
  const cells = (tag, row) => html("tr", {}, row.map((cell) => html(tag, {}, cell)));
  return html("table", {}, cells("th", headings), rows.map((row) => cells("td", row)));
}

function drawHabits() {
  // The first game holds the habits of all: of everyone reviewed, and then of each seat.
  const habits = DATA.games[0].review.habits[followsPlayer() ? 0 : shown.viewer] ?? [];
  const rows = habits.map(({ habit, moves, points }) => {
    const count = positionsToRetry(habit).length;
    return [sentence(habit), moves, figureCell(withRange(points)), count > 0 && button({}, () => startPractice(habit), `Practise ${count}`)];
  });
  return rows.length > 0 && drawGrid(["Habit", "Moves", "Points lost", ""], rows);
}

function drawGrades() {
  const open = (game) => () => {
    byId("summary").hidePopover();
    keepPlace();
    openGame(game, viewerOf(game), 0);
  };
  const rows = DATA.games.flatMap((game) =>
    inView(game.review.seats, viewerOf(game)).map(({ seat, grade, points, lead, luck }) => [
      [badge(seat), " ", DATA.games.length > 1 ? button({ class: "link", title: game.title }, open(game), game.title.replace(/, \d players$/, "")) : game.strategies[seat - 1]],
      grade,
      figureCell(withRange(points)),
      figureCell(signedRange(luck)),
      lead !== null && signed(lead),
    ]),
  );
  return drawGrid([DATA.games.length > 1 ? "Game" : "Seat", "Played like", "Points lost", "Luck", "Final lead"], rows);
}

function drawSummary(practised) {
  const count = positionsToRetry().length;
  fill(
    byId("summary"),
    html(
      "div",
      { class: "row" },
      html("h2", {}, `${counted(DATA.games.length, "game")}, judged by ${shown.game.review.judge}`),
      button({ popovertarget: "summary" }, () => {}, "Close"),
    ),
    (followsPlayer() || shown.viewer === 0) && DATA.games[0].review.players?.map((each) => html("p", {}, `${each.name}, in ${counted(each.games, "game")}. `, graded(each, " a game"))),
    practised && html("p", { id: "tally", role: "status" }, practised),
    count > 0 && button({ class: "due", autofocus: "" }, () => startPractice(), `Practise ${counted(count, "position")}, the costliest first`),
    drawHabits(),
    drawGrades(),
    html("p", { class: "caption" }, "Points are of the final lead over the best rival, with 95% intervals. Luck is what the cards added to that lead."),
  );
}

onOpen.push(() => {
  const { review } = shown.game;
  byId("summarise").hidden = !review;
  if (!review) return;
  byId("practise").hidden = positionsToRetry().length === 0;
  const seats = inView(review.seats);
  fill(byId("grade"), seats.length === 1 && graded(seats[0], ""));
});
onShow.push(() => {
  if (practice) history.replaceState(null, "");
  practice = null;
});
onKey.push((key) => {
  if (key === "n" && practice) nextPosition();
  else if (key === "p" && shown.game.review && !offer) startPractice();
  else return false;
  return true;
});
addEventListener("DOMContentLoaded", () => {
  if (!shown.game.review) return;
  if (history.state) practise(history.state);
  else if (isNewlyOpened && DATA.games.length > 1) byId("summarise").click();
});
