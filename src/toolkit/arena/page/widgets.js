// The report's tables and charts. A string that is appended to an element stays text.
const INKS = ["#05a", "#c40", "#074", "#83a", "#a16", "#650", "#078", "#444"];
const PAGE_ROWS = 12;
const ink = (index) => INKS[index % INKS.length];

function make(tag, children, properties = {}) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (text, onclick, disabled = false) => make("button", [text], { onclick, disabled });

// A column is a title, a row's value to sort by, and perhaps what to show in its place.
// Only one page of rows is ever in the document.
function table(id, columns, rows, first = 0, order = null) {
  const sortBy = (column) => {
    const [, value] = columns[column];
    const sign = order?.column === column ? -order.sign : -1;
    const compare = (a, b) => sign * ((value(a) > value(b)) - (value(a) < value(b)));
    table(id, columns, [...rows].sort(compare), 0, { column, sign });
  };
  const head = columns.map(([title], column) => make("th", [button(title, () => sortBy(column))], {
    ariaSort: order?.column === column ? (order.sign > 0 ? "ascending" : "descending") : null,
  }));
  const last = Math.min(first + PAGE_ROWS, rows.length);
  const body = rows.slice(first, last).map((row) => columns.map(([, value, shown = value]) => make("td", [shown(row)])));
  const turn = (by) => () => table(id, columns, rows, first + by * PAGE_ROWS, order);
  const pager = make("nav", [
    button("Previous", turn(-1), first === 0),
    button("Next", turn(1), last === rows.length),
    `${first + 1} to ${last} of ${rows.length}`,
  ], { hidden: rows.length <= PAGE_ROWS });
  const grid = make("table", [head, ...body].map((cells) => make("tr", cells)));
  byId(id).replaceChildren(make("div", [grid], { className: "table" }), pager);
}

// About five round numbers in a range.
function ticks(low, high, leastStep = 0) {
  const rough = Math.max((high - low) / 5, leastStep);
  const step = [1, 2, 5, 10].map((it) => it * 10 ** Math.floor(Math.log10(rough))).find((it) => it >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(6)));
}

// Each line has a `name` and `points`, which are [x, y] or, with a band, [x, y, low, high].
// Values beyond `low` and `high` are drawn at the edge. `onpick` gets the x of a click.
function chart(id, lines, { end, low, high, levels = [], cursor, onpick }) {
  const [left, width, top, height] = [44, 440, 8, 170];
  const x = (value) => left + (width * value) / end;
  const y = (value) => top + (height * (high - Math.min(Math.max(value, low), high))) / (high - low);
  const svg = document.createElementNS(byId("board").namespaceURI, "svg");
  for (const [name, value] of [["viewBox", "0 0 504 200"], ["class", "chart"], ["role", "img"]]) svg.setAttribute(name, value);
  const across = (value, style) => draw(svg, "path", { d: `M${left} ${y(value)}h${width}`, ...style });
  for (const value of ticks(low, high)) {
    across(value, { stroke: value ? "#ddd" : "#888" });
    draw(svg, "text", { x: left / 2, y: y(value) }, value);
  }
  for (const value of ticks(0, end, 1)) draw(svg, "text", { x: x(value), y: top + height + 13 }, value);
  for (const value of levels) across(value, { stroke: "#222", "stroke-dasharray": "5 4" });
  if (cursor !== undefined) draw(svg, "path", { d: `M${x(cursor)} ${top}v${height}`, stroke: "#222" });
  lines.forEach(({ points }, index) => {
    const edge = (at) => points.map((point) => `${x(point[0])},${y(point[at])}`);
    if (points[0]?.length > 2) draw(svg, "polygon", { points: [...edge(2), ...edge(3).reverse()].join(" "), fill: ink(index), opacity: 0.13 });
    draw(svg, "polyline", { points: edge(1).join(" "), fill: "none", stroke: ink(index), "stroke-width": 2 });
    for (const [at, value] of points.slice(-1)) draw(svg, "circle", { cx: x(at), cy: y(value), r: 3, fill: ink(index) });
  });
  svg.onclick = ({ offsetX }) => onpick?.(Math.round((end * ((504 * offsetX) / svg.clientWidth - left)) / width));
  const names = lines.map(({ name }, index) => make("span", [name], { style: `color: ${ink(index)}` }));
  byId(id).replaceChildren(svg, make("p", names, { className: "legend" }));
}
