// What the pages share: the board, and the controls that step through a game on it.
const byId = (id) => document.getElementById(id);
const capital = (word) => word[0].toUpperCase() + word.slice(1);
// Where a row is drawn, from 1 at the top.
const height = (row, size, rows) => (rows === "bottom" ? size + 1 - row : row);
const place = (name, size, rows) => [name.charCodeAt(0) - 96, height(Number(name.slice(1)), size, rows)];

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  parent.append(element);
}

// Each stone has a `colour`, a `move` that is null for a pass, and perhaps a `number`.
function drawBoard(size, stones, lastNumber, rows = "top") {
  const board = byId("board");
  board.replaceChildren();
  board.setAttribute("viewBox", `-0.4 -0.4 ${size + 1.2} ${size + 1.2}`);
  for (let at = 1; at <= size; at++) {
    draw(board, "path", { d: `M1 ${at}H${size}M${at} 1V${size}`, stroke: "#6b5226", "stroke-width": 0.03 });
    draw(board, "text", { x: at, y: 0.1, "font-size": 0.4 }, String.fromCharCode(96 + at));
    draw(board, "text", { x: 0.1, y: height(at, size, rows), "font-size": 0.4 }, at);
  }
  for (const { colour, move, number } of stones.filter(({ move }) => move !== null)) {
    const [x, y] = place(move, size, rows);
    const last = number === lastNumber;
    draw(board, "circle", { cx: x, cy: y, r: 0.45, fill: colour, stroke: last ? "#d22" : "#333", "stroke-width": last ? 0.1 : 0.03 });
    draw(board, "text", { x, y, "font-size": 0.42, fill: colour === "black" ? "white" : "black" }, number);
  }
}

// Calls `show` with a number of moves, from 0 to the slider's end. Returns a way to go to one.
function connectControls(show) {
  const slider = byId("slider");
  const go = (count) => {
    slider.value = count;
    show(slider.valueAsNumber);
  };
  const step = (by) => go(slider.valueAsNumber + by);
  slider.oninput = () => step(0);
  byId("back").onclick = () => step(-1);
  byId("forward").onclick = () => step(1);
  document.onkeydown = ({ key, target }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !target.matches("input, select")) step(by);
  };
  return go;
}
