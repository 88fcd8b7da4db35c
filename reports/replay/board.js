// The board: provinces with their tiles, roads, cities, bonus tiles and palaces.

const PALACE = "M-2.5 2.5V-1H-1.9C-2.3-2.7-.6-2.7 0-3.7.6-2.7 2.3-2.7 1.9-1H2.5V2.5Z";
const CROWN_PALACE = "M-2.3 2.5L-2.9-3-1.3-1.5 0-3.5 1.3-1.5 2.9-3 2.3 2.5Z";

const moveTo = ([x, y], scale = 1) => `translate(${x} ${y}) scale(${scale})`;

function shorten(name, most) {
  const letters = [...name];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
}

function mark(name, x, y, size) {
  return svg("use", { href: `#${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
}

function drawBoard(game, edition, step) {
  const { position } = step;
  const visitOf = (province) => game.order.indexOf(province.name) + 1;
  const tiles = new Map(position.tiles);
  const board = byId("board");
  board.setAttribute("viewBox", `0 0 ${edition.size.join(" ")}`);
  fill(
    board,
    edition.provinces.map((province) => drawProvince(province, visitOf(province), position)),
    drawChain(edition, step.chain ?? []),
    edition.roads.map((road) => drawRoad(road, position.palaces)),
    edition.provinces.map((province) => drawTile(province, visitOf(province), game, position)),
    edition.cities.map((city) => drawCity(city, tiles.get(city.name), step)),
    edition.cities.map((city) => drawCityName(city, edition, position)),
  );
}

// Two palaces stand side by side, so a name beside them moves out of their way.
function drawCityName({ name, at, label: [x, y] }, edition, position) {
  const shared = position.palaces.filter(([city]) => city === name).length > 1;
  const aside = shared && Math.abs(y - at[1]) < 3 ? 1.7 * Math.sign(x - at[0]) : 0;
  const transform = moveTo([x + aside, y]);
  return svg("text", { class: "city-name", transform }, shorten(name, edition.nameLetters));
}

const describeProvince = ({ name }, visit) => `Province ${name}, ${visit ? `visit ${visit}` : "not visited"}`;

function drawProvince(province, visit, position) {
  const when = visit === 0 ? "past" : visit === position.visit ? "current" : visit < position.visit ? "past" : "";
  return svg(
    "path",
    { class: `province ${when}`, d: province.cells.map((cell) => `M${cell.join(" ")}Z`).join("") },
    svg("title", {}, describeProvince(province, visit)),
  );
}

// The roads by which a withdrawal scores its connections.
function drawChain(edition, chain) {
  const used = edition.roads.filter(({ ends }) => chain.some((road) => road.every((end) => ends.includes(end))));
  return ["chain-edge", "chain"].map((look) =>
    used.map((road) => svg("polyline", { class: look, points: road.line.join(" ") })),
  );
}

function drawRoad(road, palaces) {
  const [here, there] = road.ends.map((end) =>
    palaces.filter(([city]) => city === end).map(([, seat]) => seat),
  );
  const owners = [...new Set(here)].filter((seat) => there.includes(seat));
  const looks = owners.map((seat, index) => `owned seat-${seat} ${index ? "shared" : ""}`);
  return (owners.length ? looks : [""]).map((look) =>
    svg("polyline", { class: `road ${look}`, points: road.line.join(" ") }),
  );
}

function drawTile(province, visit, game, position) {
  const gone = !visit || visit < position.visit || (visit === position.visit && position.winners.elephant);
  const goods = gone ? [] : game.provinceTiles[visit - 1];
  const size = Math.min(2.9, 9 / goods.length);
  const name = svg("tspan", { class: "province-name", dx: 0.6 }, shorten(province.name, 7));
  return svg(
    "g",
    { class: "tile", transform: moveTo(province.label) },
    svg("title", {}, `${describeProvince(province, visit)}. ${goods.join(", ")}`),
    !gone && svg("rect", { x: -3.7, y: -3.4, width: 7.4, height: 6.8, rx: 1 }),
    svg("text", { y: gone ? 0 : -1.6 }, visit || "", name),
    goods.map((good, index) => mark(good, (index - (goods.length - 1) / 2) * size, 1.5, size * 0.92)),
  );
}

function drawSite(fortress) {
  return fortress
    ? svg("rect", { class: "city fortress", x: -2.5, y: -2.5, width: 5, height: 5, rx: 0.5 })
    : svg("circle", { class: "city", r: 1.6 });
}

function drawBonusTile(tile) {
  const art = tile.startsWith("+") ? svg("text", {}, tile) : mark(tile === "Taj Mahal" ? "taj" : tile, 0, 0, 3.7);
  return svg("g", { class: "bonus" }, art);
}

function drawPalace(seat, crown, attributes = {}) {
  return svg(
    "g",
    { ...attributes, class: `palace seat-${seat} ${attributes.class ?? ""}` },
    svg("path", { d: crown ? CROWN_PALACE : PALACE }),
    svg("text", { y: 0.6 }, seat),
  );
}

function drawCity(city, tile, step) {
  const palaces = step.position.palaces
    .map(([name, seat, crown], index) => ({ name, seat, crown, fresh: index >= step.palacesBefore }))
    .filter((palace) => palace.name === city.name);
  const crowded = palaces.length + Boolean(tile) > 1;
  const place = (index) => (crowded ? moveTo(tile ? [2.9, -2.4] : [index * 3.8 - 1.9, 0], 0.76) : "");
  const contents = palaces.map(({ seat, crown }) => `${crown ? "crown " : ""}palace of seat ${seat}`);
  return svg(
    "g",
    { transform: moveTo(city.at), "data-city": city.name },
    svg("title", {}, [city.name, ...(tile ? [`${tile} tile`] : []), ...contents].join(", ")),
    (tile || palaces.length === 0) && drawSite(city.fortress),
    tile && drawBonusTile(tile),
    palaces.map(({ seat, crown, fresh }, index) =>
      drawPalace(seat, crown, { class: fresh ? "new" : "", transform: place(index) }),
    ),
  );
}

function drawKey() {
  const sample = (shape) => svg("svg", { viewBox: "-3.4 -3.8 6.8 6.8" }, shape);
  const entries = [
    [sample(drawPalace(1, false)), "palace"],
    [sample(drawPalace(1, true)), "crown palace"],
    [sample(drawSite(true)), "fortress"],
    ...[...DATA.symbols, ...DATA.goods].map((name) => [icon(name), name]),
    [icon("card"), "draw a card"],
    [icon("taj"), "Taj Mahal"],
  ];
  const legend = "Provinces are numbered by visit. Cards are Red, Yellow, Green, Violet, White or Special.";
  fill(byId("key"), entries.map((entry) => html("li", {}, entry)), html("li", { class: "legend" }, legend));
}
