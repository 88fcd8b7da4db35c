// Elements, icons and cards. Strings only ever become text nodes or attribute values.

const DATA = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const seatsOf = (game) => Array.from({ length: game.players }, (_, index) => index + 1);
const signed = (number, digits = 0) => `${number.toFixed(digits) < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

function html(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#${name}` }));
}

function button(attributes, action, ...children) {
  const element = html("button", attributes, children);
  element.addEventListener("click", action);
  return element;
}

function badge(seat) {
  return html("span", { class: `badge seat-${seat}`, title: `Seat ${seat}` }, seat);
}

function count(name, number, title) {
  return html("span", { class: "count", title: `${title}: ${number}` }, icon(name), number);
}

function splitCard(card) {
  const colon = card.indexOf(":");
  return [card.slice(0, colon), card.slice(colon + 1)];
}

function symbolsOn(card, edition) {
  const special = edition.specials.find((special) => special.card === card);
  return special ? special.symbols : splitCard(card)[1].split("+");
}

function drawCard(card, edition) {
  const [group, face] = splitCard(card);
  const special = edition.specials.find((special) => special.card === card);
  const marks = symbolsOn(card, edition).map(icon);
  if (special?.anyColour) marks.push(icon("any-colour"));
  if (special?.draw) marks.push(icon("card"));
  if (special?.points) marks.push(html("span", {}, `${special.points > 0 ? "+" : ""}${special.points}`));
  const name = special ? `Special card “${face}”. ${special.text}` : `${group} ${face}`;
  return html(
    "span",
    { class: `card ${group}`, role: "img", title: name, "aria-label": name, "data-card": card, ...(special && { tabindex: 0 }) },
    html("span", { class: "band" }, group[0].toUpperCase()),
    html("span", { class: marks.length > 2 ? "face crowded" : "face" }, marks),
  );
}

function drawCardBack() {
  return html("span", { class: "card back", role: "img", title: "A card not seen" });
}

// A finger or a keyboard cannot hover, so a tap or the focus shows a piece's title too.
function showTip({ target }) {
  const piece = target.closest(".card, .count, #prizes li");
  const tip = byId("tip");
  tip.hidden = !piece?.isConnected || Boolean(piece.closest("button, [popover]"));
  if (tip.hidden) return;
  fill(tip, piece.title);
  tip.style.left = 0;
  const { left, top, bottom } = piece.getBoundingClientRect();
  const above = top - tip.offsetHeight - 4;
  tip.style.left = `${Math.max(4, Math.min(left, innerWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${above > 0 ? above : bottom + 4}px`;
}

document.addEventListener("click", showTip);
document.addEventListener("focusin", showTip);
document.addEventListener("wheel", () => (byId("tip").hidden = true), { passive: true });
document.addEventListener("touchmove", () => (byId("tip").hidden = true), { passive: true });
