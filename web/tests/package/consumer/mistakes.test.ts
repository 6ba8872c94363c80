import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, Game, parseGame, solve, verifyProof } from "shisan";

const [game, engine] = [new Game("renju", { moves: "h8" }), new Engine()];
const over = new Game("freestyle", { moves: "a1a2b1b2c1c2d1d2e1" });
/** As a caller without types would pass it. */
const wrong = (value: unknown) => value as never;

const WRONG_TYPES = [
  () => new Game(wrong(4)),
  () => new Game("renju", wrong(15)),
  () => new Game("renju", wrong(null)),
  () => new Game("renju", { size: wrong("15") }),
  () => new Game("renju", { moves: wrong(7) }),
  () => game.play(wrong(undefined)),
  () => game.play(wrong({ x: 1, y: 1 })),
  () => game.play(wrong([1])),
  () => game.play(wrong([1, 2, 3])),
  () => game.play(wrong(["1", 2])),
  () => game.play([Number.NaN, 1]),
  () => new Engine({ level: wrong(3n) }),
  () => engine.search(wrong({})),
  () => engine.search(game, wrong({ time: 1 })),
  () => engine.search(game, wrong({ lines: 2 })),
  () => engine.search(game, { signal: wrong(true) }),
  () => engine.analyse(game, { onProgress: wrong("log") }),
  () => solve(wrong("h8")),
  () => parseGame(wrong([40, 59, 41])),
  () => verifyProof(wrong(undefined)),
];

const WRONG_VALUES = [
  () => new Game(wrong("chess")),
  () => new Game("renju", { size: 4 }),
  () => new Game("renju", { size: 256 + 15 }),
  () => new Game("renju", { size: 15.5 }),
  () => new Game("renju", { rows: wrong("left") }),
  () => new Game("renju", { black: "h8", white: "h8" }),
  () => new Game("renju", { black: "a1b1c1d1e1" }),
  () => new Game("renju", { black: ["pass"] }),
  () => new Game("renju", { moves: "h8 ?" }),
  () => new Game("renju", { moves: Array(100_000).fill("pass") }),
  () => new Game().undo(),
  () => game.play("h8"),
  () => game.play("z99"),
  () => game.play(""),
  () => game.play("\ud800李"),
  () => game.play([-1, 0]),
  () => game.play([256, 0]),
  () => game.play([0.5, 0]),
  () => game.coordinates("p1"),
  () => game.toText(wrong("pdf")),
  () => new Game("renju", { black: "h8" }).toText("psq"),
  () => new Engine({ level: 11 }),
  () => new Engine({ threads: wrong(2) }),
  () => new Engine({ memoryMb: 4096 }),
  () => engine.search(over),
  () => engine.search(game, { seconds: -1 }),
  () => engine.search(game, { nodes: 2 ** 64 }),
  () => engine.analyse(game, { lines: 0 }),
  () => solve(over),
  () => solve(game, { first: "h8" }),
  () => solve(game, { first: "z99" }),
  () => parseGame("(;B[hh];W[hh])"),
  () => parseGame("(;B[hh])", { game: 2 }),
  () => parseGame(new Uint8Array(4), { encoding: "klingon" }),
  () => parseGame(new Uint8Array(2 ** 26 + 1)),
  () => verifyProof(""),
  () => verifyProof("(;".repeat(100_000)),
];

for (const [kind, calls] of [
  [TypeError, WRONG_TYPES],
  [RangeError, WRONG_VALUES],
] as const) {
  for (const call of calls) test(`${call}`, () => assert.rejects(async () => call(), kind));
}

test("a message names the argument", () => {
  const message = "options.size: expected a whole number from 5 to 22, not 23";
  assert.throws(() => new Game("renju", { size: 23 }), { message });
});

test("the types refuse what they can", () => {
  // @ts-expect-error There is no such rule.
  assert.throws(() => new Game("chess"));
  // @ts-expect-error A point is no number.
  assert.throws(() => game.play(112));
});

test("after all that, the game and the engine are as they were", async () => {
  assert.deepEqual([game.moves, game.legalMoves().length], [["h8"], 224]);
  game.play((await engine.search(game, { nodes: 1000 })).move);
  assert.equal(game.toMove, "black");
});
