// The prizes, the display, the players and the move, as one seat or as everyone sees them.

const seesCardsOf = (viewer, seat) => viewer === 0 || viewer === seat;

// Counters come as two lists: those that all know, and those with the secret ones too.
const drawCounters = (counters, withSecrets) =>
  counters[Number(withSecrets)].map((text) => html("span", { class: "counter" }, text));

function drawCourt(game, edition, { position, kind }, viewer) {
  const { visit, winners } = position;
  let heading = `Visit ${visit} of ${game.order.length}: province ${game.order[visit - 1]}`;
  if (visit === 0) heading = "Before the first visit";
  if (kind === "end") heading = "After the last visit";
  fill(byId("visit"), heading, drawCounters(position.counters, viewer === 0));

  const prizes = DATA.symbols.map((symbol) =>
    html(
      "li",
      winners[symbol] ? { class: "won", title: `${symbol}: won by seat ${winners[symbol]}` } : { title: symbol },
      html("span", { class: "row" }, winners[symbol] && badge(winners[symbol])),
      icon(symbol),
    ),
  );
  fill(byId("prizes"), prizes);
  fill(byId("display"), position.display.map((card) => drawCard(card, edition)));
}

function drawSeats(game, edition, step, viewer) {
  fill(byId("seats"), seatsOf(game).map((seat) => drawSeat(game, edition, step, viewer, seat)));
  // Five seats can overflow a very low screen. Only the list scrolls, never the page.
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
  const out = player.withdrawn && player.played.length === 0;
  return html(
    "div",
    { id: `seat-${seat}`, class: `seat panel seat-${seat} ${step.seat === seat ? "moving" : ""}` },
    html(
      "div",
      { class: "row" },
      badge(seat),
      html("span", { class: "name", title: name }, name),
      html(
        "span",
        { class: "holdings" },
        drawCounters(player.counters, seesCardsOf(viewer, seat)),
        player.tokens.map(([courtier, number]) => count(courtier, number, `${courtier} tokens`)),
        player.goods.map(([good, number]) => count(good, number, good)),
      ),
      html("span", { class: "score", title: "Score" }, player.score),
    ),
    out
      ? html("span", { class: "status caption" }, step.kind !== "end" && "withdrawn")
      : drawBid(game, edition, step.position, seat),
    html(
      "div",
      { class: "seat-cards" },
      html(
        "div",
        { class: "hand cards", role: "group", "aria-label": `Hand of ${player.handSize}` },
        faceUp.map((card) => drawCard(card, edition)),
        Array.from({ length: player.handSize - faceUp.length }, drawCardBack),
        player.handSize > faceUp.length && html("span", { class: "caption unseen" }, player.handSize - faceUp.length),
      ),
      player.played.length > 0 && drawPlayed(player.played, edition),
    ),
  );
}

function drawBid(game, edition, position, seat) {
  const shownBy = (who, symbol) =>
    position[`seat${who}`].played.flat().flatMap((card) => symbolsOn(card, edition)).filter((one) => one === symbol).length;
  const cells = DATA.symbols.map((symbol) => {
    const own = shownBy(seat, symbol);
    const most = Math.max(...seatsOf(game).map((rival) => (rival === seat ? 0 : shownBy(rival, symbol))));
    let look = own > most ? "ahead" : own === most ? "tied" : "behind";
    if ((position.winners[symbol] ?? seat) !== seat) look = "closed";
    return html("span", { class: own ? look : "none", title: `${symbol} played: ${own}` }, own || "·");
  });
  return html("div", { class: "bids", role: "group", "aria-label": "Bid" }, cells);
}

function drawPlayed(plays, edition) {
  const cards = plays.map((turn) => turn.map((card) => drawCard(card, edition)));
  for (const [first] of cards) first.classList.add("turn");
  return html("div", { class: "played cards", role: "group", "aria-label": "Played" }, cards);
}

function linesOf(step, viewer) {
  const open = seesCardsOf(viewer, step.seat);
  return step.lines.map(([text, forRivals]) => (open ? text : (forRivals ?? text)));
}

function drawMove(game, edition, step, earlier, viewer) {
  const [headline, ...details] = linesOf(step, viewer);
  const reasons = seesCardsOf(viewer, step.seat) ? step.reasons : [];
  const recap = earlier.map((past) => html("p", {}, linesOf(past, viewer)[0])).reverse();
  const move = byId("move");
  fill(
    move,
    html("h2", {}, headline),
    step.kind !== "end" && details.map((text) => html("p", {}, text)),
    step.kind === "deal" && edition.changes.length > 0 && [
      html("p", {}, `${edition.title}:`),
      edition.changes.map((text) => html("p", { class: "change" }, text)),
    ],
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

function drawEdition(edition) {
  const { title, changes, specials } = edition;
  const label = changes.length ? `${title}: ${changes.length} change${changes.length > 1 ? "s" : ""}` : "Special cards";
  fill(byId("edition"), label).classList.toggle("altered", changes.length > 0);
  byId("edition").hidden = changes.length + specials.length === 0;
  fill(
    byId("rules"),
    changes.length > 0 && [html("h2", {}, title), html("ul", {}, changes.map((text) => html("li", {}, text)))],
    specials.length > 0 && html("h2", {}, "Special cards"),
    html("ul", {}, specials.map(({ card, text }) => html("li", {}, drawCard(card, edition), `“${splitCard(card)[1]}”. ${text}`))),
  );
}
