import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine, Game, type Report, solve, verifyProof } from "shisan";

const opening = () => new Game("renju", { moves: "h8 i9 j8" });
/** Black wins by fours, for one with j8. */
const FORCED_WIN = "g8a15h8o15i8f8i9a1i10i11j9o1k10a8";
const ENDLESS = { seconds: Infinity };
const untimed = ({ seconds, ...rest }: Report) => rest;

test("level 10 beats level 1 as White, and keeps the win that it announces", async () => {
  const [game, engines] = [
    new Game(),
    { black: new Engine({ level: 1 }), white: new Engine({ threads: 1 }) },
  ];
  let latestEnd = Infinity;
  while (!game.isOver) {
    const { move, winsIn = Infinity } = await engines[game.toMove].search(game, { nodes: 20_000 });
    if (game.toMove === "white") latestEnd = Math.min(latestEnd, game.moves.length + winsIn);
    game.play(move);
  }
  assert.equal(game.winner, "white");
  assert.ok(game.moves.length <= latestEnd && latestEnd < Infinity);
});

test("a limit on nodes gives the same again, on another engine or after clear", async () => {
  const [engine, limits] = [new Engine(), { nodes: 20_000 }];
  const first = untimed(await engine.search(opening(), limits));
  assert.deepEqual(untimed(await new Engine().search(opening(), limits)), first);
  assert.notDeepEqual(untimed(await engine.search(opening(), limits)), first);
  await engine.clear();
  assert.deepEqual(untimed(await engine.search(opening(), limits)), first);
});

test("a search ends with a time, with a depth, and with no limit", async () => {
  const [game, engine] = [opening(), new Engine({ varied: true, memoryMb: 20 })];
  for (const limits of [{ seconds: 0 }, { seconds: 0.1 }, undefined])
    assert.ok(game.legalMoves().includes((await engine.search(game, limits)).move));
  assert.equal((await engine.search(game, { depth: 3 })).depth, 3);
});

test("searches wait their turn, and are of the game as it was at the call", async () => {
  const [game, engine] = [new Game("freestyle", { moves: "g8 f8 h8 a1 i8 o1 j8" }), new Engine()];
  const block = engine.search(game, { nodes: 1000 });
  game.play("o15");
  const [five] = await engine.analyse(game, { lines: 2, nodes: 1000 });
  assert.deepEqual([five.move, five.winsIn, five.winRate], ["k8", 1, 1]);
  assert.deepEqual([(await block).move, (await block).winsIn], ["k8", undefined]);
});

test("an abort ends a search that runs or waits, and the next one is answered", async () => {
  const [engine, stop, reason] = [new Engine(), new AbortController(), new Error("enough")];
  const { signal } = stop;
  const running = engine.analyse(opening(), {
    ...ENDLESS,
    signal,
    onProgress: () => stop.abort(reason),
  });
  const waiting = engine.analyse(opening(), { ...ENDLESS, signal });
  const next = engine.search(opening(), { depth: 2 });
  await Promise.all([running, waiting].map((it) => assert.rejects(it, reason)));
  assert.equal((await next).depth, 2);
  await assert.rejects(solve(opening(), { ...ENDLESS, signal }), reason);
});

test("an error in onProgress ends the search, and so does close", async () => {
  const engine = new Engine();
  const onProgress = () => assert.fail("mine");
  await assert.rejects(engine.analyse(opening(), { ...ENDLESS, onProgress }), /mine/);
  const searches = [1, 2].map(() => engine.analyse(opening(), ENDLESS));
  engine.close();
  await Promise.all(searches.map((it) => assert.rejects(it, { name: "Error", message: /closed/ })));
  assert.equal((await engine.search(opening(), { depth: 2 })).depth, 2);
});

test("the solver's line wins, and its proof is of the same position", async () => {
  for (const rows of ["top", "bottom"] as const) {
    const game = new Game("freestyle", { moves: FORCED_WIN, rows });
    const {
      result,
      kind,
      line,
      proof = "",
    } = await solve(game, { ...ENDLESS, first: [9, 7], proof: true });
    assert.deepEqual([result, kind], ["win", "vcf"]);
    const proved = await verifyProof(proof, { rows });
    assert.deepEqual([proved.move, proved.game.board()], ["j8", game.board()]);
    for (const move of line) game.play(move);
    assert.equal(game.winner, "black");
  }
});

test("the solver says when there is no win, and when it cannot tell", async () => {
  const none = await solve(new Game("freestyle", { moves: "a1" }), { ...ENDLESS, proof: true });
  assert.deepEqual([none.result, none.line, none.proof], ["none", [], undefined]);
  const hard = new Game("freestyle", { moves: "h8 a1 i9 o15" });
  assert.equal((await solve(hard, { nodes: 1 })).result, "unknown");
  const blocked = new Game("freestyle", { moves: "g8 f8 h8 a1 i8 o1" });
  const refuted = await solve(blocked, { ...ENDLESS, first: "j8" });
  assert.deepEqual([refuted.result, refuted.refutation], ["none", "k8"]);
});

test("stored proofs of both versions hold, and one with a gap does not", async () => {
  for (const name of ["proof-v1.sgf", "proof-v2.sgf"])
    assert.ok((await verifyProof(readFileSync(name))).defences > 0);
  const gap = "(;SZ[15]RU[0]AB[gh][hh]AW[aa][ao];B[ih])";
  await assert.rejects(verifyProof(gap), { name: "RangeError", message: /proves nothing/ });
});
