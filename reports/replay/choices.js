// A decision's legal moves, to choose from in a list, with the keys, or on the table itself.

// { seat, question, options, choose, ratings, marks, extra }, or null while nothing is on offer.
let offer = null;

byId("move").after(html("div", { id: "choices", class: "panel", hidden: "" }));

const percent = (share) => (share < 0.001 ? "<0.1%" : share > 0.999 ? ">99.9%" : `${(100 * share).toFixed(1)}%`);
const withRange = ([value, low, high], unit = "") => `${value.toFixed(1)}${unit} (${low.toFixed(1)} to ${high.toFixed(1)})`;
const inPercent = (figure, words = "") => withRange(figure.map((share) => 100 * share), `%${words}`);
const isClose = ({ points, loss, verdict }) => !verdict && points[1] === 0 && loss[1] === 0;
// In a game that is as good as decided, only points tell moves apart.
function judged(rating) {
  if (isClose(rating)) return "is too close to the best to call";
  const chance = rating.loss[0] < 0.0005 ? "" : `${inPercent(rating.loss, " of a win")} and `;
  return `loses ${chance}${withRange(rating.points, " points")}`;
}
const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const doing = (name) => sentence(name.replace(/e? |$/, "ing ")).trim();
const extraOf = (option) => (option.action === "play" ? (option.cards[1] ?? "") : null);

// A turn's plays are many, so only those with the extra card that is picked are listed.
const listedOptions = () => offer.options.filter((option) => [null, offer.extra].includes(extraOf(option)));

function makeOffer(fields) {
  offer = fields && { extra: "", ratings: null, marks: {}, ...fields };
  byId("choices").hidden = !offer;
  document.body.dataset.deciding = offer ? offer.options.at(-1).action : "";
  fill(byId("keys"), offer ? "↑ ↓ Enter: choose a move" : "← → move, ↑ ↓ visit");
  if (offer) drawOffer();
  else fill(byId("choices"));
}

function rateOffer(ratings, marks = {}, listed = ratings[0].move) {
  const option = offer.options.find(({ move }) => move === listed);
  Object.assign(offer, { ratings, marks, extra: extraOf(option) ?? offer.extra });
  drawOffer();
  // Only the list scrolls, never the page.
  const list = byId("choices").querySelector(".options");
  const below = list.children[listedOptions().indexOf(option)].getBoundingClientRect().bottom - list.getBoundingClientRect().bottom;
  list.scrollTop = below + 3;
}

function pickExtra(extra) {
  offer.extra = offer.extra === extra ? "" : extra;
  drawOffer();
}

const extrasOnOffer = () => [...new Set(offer.options.map(extraOf))].filter(Boolean);

function drawOffer() {
  const panel = byId("choices");
  const focused = panel.contains(document.activeElement) && document.activeElement.dataset.key;
  const extras = extrasOnOffer().map((extra) =>
    button(
      { "aria-pressed": extra === offer.extra, "data-key": extra },
      () => pickExtra(extra),
      inertCard(extra),
    ),
  );
  fill(
    panel,
    html(
      "div",
      { class: "row" },
      html("h2", {}, offer.question),
      extras.length > 0 && html("div", { class: "extras row" }, html("span", { class: "caption" }, "Add", html("kbd", {}, " (X)")), extras),
      offer.tools,
    ),
    offer.verdict ?? (offer.ratings && html("p", { class: "caption" }, "Points behind the best. Dashed: too close to call.")),
    html("div", { class: "options" }, listedOptions().map(drawOption)),
  );
  [...panel.querySelectorAll("button")].find((one) => focused && one.dataset.key === focused)?.focus();
  markTable();
  fitNews();
}

// Inside a button, a card takes no focus of its own.
function inertCard(card) {
  const drawn = drawCard(card, shown.edition);
  drawn.removeAttribute("tabindex");
  return drawn;
}

function drawOption(option, index) {
  const rank = offer.ratings?.findIndex(({ move }) => move === option.move);
  const rating = offer.ratings?.[rank];
  const mark = offer.marks[option.move];
  const label = option.city ?? (option.option ? `Option ${option.option}` : option.cards.length === 0 && "Withdraw");
  const element = button(
    { class: `option ${rank === 0 ? "best" : rating && isClose(rating) ? "close" : ""}`, value: index, "data-key": option.move, title: sentence(option.name) },
    // A double click's second half would land on the next decision's list.
    (event) => event.detail < 2 && offer.choose(option),
    html("kbd", {}, option.action === "withdraw" ? "W" : numberedOptions().indexOf(option) + 1 || ""),
    option.cards.length > 0 && html("span", { class: "cards" }, option.cards.map(inertCard)),
    html("span", { class: "note" }, mark && html("mark", {}, mark), label && html("strong", {}, `${label}: `), option.note),
    rating && html(
      "span",
      { class: "rating", title: `Chance of winning: ${inPercent(rating.chance)}.${rank ? ` It ${judged(rating)}.` : ""}` },
      rank ? `${signed(-rating.points[0], 1).replace("+", "")} points` : "best",
      html("small", {}, `${percent(rating.chance[0])} to win`),
    ),
  );
  const light = (on) => () => cityOnBoard(option.city)?.classList.toggle("pointed", on);
  for (const event of ["pointerenter", "focus"]) element.addEventListener(event, light(true));
  for (const event of ["pointerleave", "blur"]) element.addEventListener(event, light(false));
  return element;
}

const numberedOptions = () => listedOptions().filter(({ action }) => action !== "withdraw").slice(0, 9);
const cityOnBoard = (name) => [...document.querySelectorAll("[data-city]")].find((city) => city.dataset.city === name);

// What a click on a card of the hand, a card of the display or a city would do.
function actionOn(piece) {
  const { card, city } = piece.dataset;
  const inHand = Boolean(piece.closest(".hand"));
  if (inHand && extrasOnOffer().includes(card)) return () => pickExtra(card);
  const action = city ? "build" : inHand ? "play" : "draft";
  const option = listedOptions().find((one) => one.action === action && (one.city ?? one.cards[0]) === (city ?? card));
  return option && (() => offer.choose(option));
}

const piecesOnOffer = () => `#seat-${offer.seat} .hand .card, #display .card, [data-city]`;

function markTable() {
  for (const piece of document.querySelectorAll(piecesOnOffer())) {
    const open = Boolean(actionOn(piece));
    piece.classList.toggle("open", open);
    piece.classList.toggle("picked", open && piece.dataset.card === offer.extra);
    if (open && piece.dataset.city && !piece.querySelector(".site")) piece.prepend(svg("circle", { class: "site", r: 3.4 }));
  }
}

document.addEventListener("click", (event) => {
  const piece = offer && event.target.closest(piecesOnOffer());
  if (piece && event.detail < 2) actionOn(piece)?.();
});

function focusOption(by) {
  const options = [...byId("choices").querySelectorAll(".option")];
  const at = options.indexOf(document.activeElement);
  options.at(at < 0 ? Math.min(by, 0) : (at + by) % options.length).focus();
}

onKey.push((key) => {
  if (!offer) return false;
  const option = key === "w" ? offer.options.find(({ action }) => action === "withdraw") : numberedOptions()[key - 1];
  if (option) offer.choose(option);
  else if (key === "x") pickExtra(extrasOnOffer()[extrasOnOffer().indexOf(offer.extra) + 1] ?? "");
  else if (key === "arrowdown" || key === "arrowup") focusOption(key === "arrowup" ? -1 : 1);
  else return false;
  return true;
});
onShow.push(() => makeOffer(null));
