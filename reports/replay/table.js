// The prizes, the display, the players and the move, as one seat or as everyone sees them.

const seesCardsOf = (viewer, seat) => viewer === 0 || viewer === seat;

function drawCourt(game, edition, { position, kind }) {
  const { visit, winners } = position;
  let heading = `Visit ${visit} of ${game.order.length}: province ${game.order[visit - 1]}`;
  if (visit === 0) heading = "Before the first visit";
  if (kind === "end") heading = "After the last visit";
  fill(byId("visit"), heading);

  const prizes = DATA.symbols.map((symbol) =>
    html(
      "li",
      winners[symbol] ? { class: "won", title: `Won by seat ${winners[symbol]}` } : {},
      html("span", { class: "row" }, icon(symbol), winners[symbol] && badge(winners[symbol])),
      symbol,
    ),
  );
  fill(byId("prizes"), prizes);
  fill(byId("display"), position.display.map((card) => drawCard(card, edition)));
}

function drawSeats(game, edition, step, viewer) {
  fill(byId("seats"), seatsOf(game).map((seat) => drawSeat(game, edition, step, viewer, seat)));
  // Five large hands can overflow a small screen. Only the list scrolls, never the page.
  const moving = byId(`seat-${step.seat}`);
  const list = byId("seats");
  if (moving) {
    const lowest = moving.offsetTop + moving.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), moving.offsetTop);
  }
}

function drawSeat(game, edition, step, viewer, seat) {
  const player = step.position[`seat${seat}`];
  const faceUp = seesCardsOf(viewer, seat) ? player.hand : player.known;
  const name = game.strategies[seat - 1] ?? `Seat ${seat}`;
  const status = player.withdrawn && step.kind !== "end" ? "withdrawn" : "";
  return html(
    "div",
    { id: `seat-${seat}`, class: `seat panel seat-${seat} ${step.seat === seat ? "moving" : ""}` },
    html(
      "div",
      { class: "row" },
      badge(seat),
      html("span", { class: "name", title: name }, name),
      html("span", { class: "status caption" }, status),
      html(
        "span",
        { class: "holdings" },
        player.tokens.map(([courtier, number]) => count(courtier, number, `${courtier} tokens`)),
        player.goods.map(([good, number]) => count(good, number, good)),
      ),
      html("span", { class: "score", title: "Score" }, player.score),
    ),
    html(
      "div",
      { class: "seat-cards" },
      html(
        "div",
        { class: "hand cards", role: "group", "aria-label": "Hand" },
        faceUp.map((card) => drawCard(card, edition)),
        Array.from({ length: player.handSize - faceUp.length }, drawCardBack),
      ),
      player.played.length > 0 && drawPlayed(player.played, edition),
    ),
  );
}

function drawPlayed(plays, edition) {
  const shown = plays.flat().flatMap((card) => symbolsOn(card, edition));
  const totals = DATA.symbols
    .filter((symbol) => shown.includes(symbol))
    .map((symbol) => count(symbol, shown.filter((one) => one === symbol).length, `${symbol} played`));
  return html(
    "div",
    { class: "played" },
    html("span", { class: "caption" }, "played"),
    plays.map((cards) => html("span", { class: "cards" }, cards.map((card) => drawCard(card, edition)))),
    html("span", { class: "totals" }, totals),
  );
}

function linesOf(step, viewer) {
  const open = seesCardsOf(viewer, step.seat);
  return step.lines.map(([text, forRivals]) => (open ? text : (forRivals ?? text)));
}

function drawMove(game, step, earlier, viewer) {
  const [headline, ...details] = linesOf(step, viewer);
  const reasons = seesCardsOf(viewer, step.seat) ? step.reasons : [];
  const recap = earlier.map((past) => html("p", {}, linesOf(past, viewer)[0])).reverse();
  const move = byId("move");
  move.classList.toggle("final", step.kind === "end");
  fill(
    move,
    html("h2", {}, headline),
    details.map((text) => html("p", {}, text)),
    reasons.map((text) => html("p", { class: "why" }, text)),
    step.kind === "end" && drawScoreTable(game.scoreTable),
    recap.length > 0 && html("div", { class: "earlier", "aria-hidden": true }, recap),
  );
  move.scrollTop = 0;
}

function drawScoreTable([headings, ...seats]) {
  const rows = headings.map((heading, column) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, heading),
      seats.map((cells) => html("td", {}, column ? cells[column] : badge(cells[0]))),
    ),
  );
  return html("table", {}, rows);
}
