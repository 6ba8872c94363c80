import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Game, parseGame } from "shisan";

test("a five ends the game, and an undo reopens it", () => {
  const game = new Game("exact-five", { size: 9, moves: "a1 a2 b1 b2 c1 c2 d1 d2" });
  assert.deepEqual([game.isOver, game.winner, game.legalMoves().length], [false, undefined, 73]);
  game.play([4, 0]);
  assert.deepEqual([game.winner, game.outcome, game.legalMoves()], ["black", "Black wins.", []]);
  assert.deepEqual(game.winningStones().toSorted(), ["a1", "b1", "c1", "d1", "e1"]);
  assert.throws(() => game.play("e2"), { name: "RangeError", message: "the game is over" });
  assert.deepEqual([game.undo(), game.isOver, game.toMove], ["e1", false, "black"]);
});

test("a full board is a draw", () => {
  const game = new Game("freestyle", {
    size: 5,
    black: "a1b1e1 c2d2 a3b3e3 c4d4 a5b5",
    white: "c1d1 a2b2e2 c3d3 a4b4e4 c5d5",
  });
  game.play("e5");
  assert.deepEqual([game.isOver, game.winner], [true, undefined]);
});

test("Renju's forbidden points come with their reasons, and only for Black", () => {
  const black = "a1b1c1e1f1 e8f8g8h5h6h7 k13l13m11m12";
  const game = new Game("renju", { black, toMove: "black" });
  const { d1, h8, m13 } = game.forbidden();
  assert.deepEqual([d1, h8, m13], ["overline", "double four", "double three"]);
  assert.equal(game.legalMoves().length + Object.keys(game.forbidden()).length, 225 - 15);
  assert.throws(() => game.play("d1"), /d1 is forbidden: overline/);
  game.play("pass");
  assert.deepEqual([game.moves, game.forbidden()], [["pass"], {}]);
});

test("copies go their own ways, in whatever order they are used", () => {
  const game = new Game("caro", { moves: ["H8", [8, 8]] });
  const [longer, shorter] = [game.copy(), game.copy()];
  longer.play("a2");
  shorter.undo();
  game.play("b1");
  game.moves.pop();
  const all = [game, longer, shorter];
  assert.deepEqual(
    all.map((it) => it.moves.join("")),
    ["h8i9b1", "h8i9a2", "h8"],
  );
  assert.deepEqual(
    all.map((it) => it.board()[1]?.[0]),
    [undefined, "black", undefined],
  );
  assert.deepEqual(
    all.map((it) => it.legalMoves().length),
    [222, 222, 224],
  );
});

test("names and coordinates convert", () => {
  const game = new Game("freestyle", { size: 22 });
  assert.deepEqual([game.name([21, 0]), game.coordinates("C22")], ["v1", [2, 21]]);
});

test("rows from the bottom turn the picture and the file, and not the names", () => {
  const game = new Game("renju", { rows: "bottom", moves: "b1" });
  assert.match(`${game}`, /\n 1 +\. +X[ .]+\n$/);
  assert.deepEqual(parseGame(game.toText()).moves, ["b15"]);
  assert.deepEqual(parseGame(game.toText("psq"), { rows: "bottom" }).moves, ["b1"]);
});

test("a file's result goes with its moves, and a game that ends is written with its own", () => {
  const game = parseGame("(;RU[0]RE[W+R];B[aa])");
  assert.match(game.toText(), /RE\[W\+R\]/);
  game.undo();
  assert.doesNotMatch(game.toText(), /RE\[/);
  for (const move of "a1 b1 a2 b2 a3 b3 a4 b4 a5".split(" ")) game.play(move);
  assert.match(game.toText(), /RE\[B\+\]/);
});

test("a file's facts and comments are written again, but not those of a move taken back", () => {
  const game = parseGame("(;CA[gbk]SZ[9]RU[Renju]PB[李];B[ee]C[Good];W[ff]C[Bad])");
  assert.deepEqual([game.rule, game.size, game.facts, game.notes], ["renju", 9, { PB: "李" }, []]);
  game.undo();
  game.play("a1");
  assert.match(
    game.toText().replaceAll("\n", ""),
    /RU\[Renju\]PB\[李\];B\[ee\]C\[Good\];W\[aa\]\)/,
  );
});

test("a file may be packed, and hold several games and lines", () => {
  const file = gzipSync("(;RU[0];B[aa])(;RU[1];B[hh](;W[aa])(;W[bb]))");
  const game = parseGame(file, { game: 2, variation: 2 });
  assert.deepEqual([game.rule, game.moves], ["exact-five", ["h8", "b2"]]);
});

test("the notes say what was assumed or left out", () => {
  const game = parseGame("a1a2b1b2c1c2d1d2e1e2");
  assert.equal(game.moves.length, 9);
  assert.match(game.notes.join(), /after move 9 are left out.*Freestyle is assumed/);
});

test("after a move out of turn is taken back, a copy agrees on whose turn it is", () => {
  const game = parseGame("(;RU[0];B[aa];B[bb])");
  game.undo();
  assert.deepEqual(
    [game.toMove, new Game().toMove, game.copy().toMove],
    ["white", "black", "white"],
  );
});
