// Measures the npm package under Node, as `tools/package-npm` last built it, for
// docs/measurements.md.
//
//   npm run measure:package -- ../target/release/pbrain-shisan

import type * as Shisan from "../src/package/index.ts";
import { benchNodes, nativeBench, printMedian, printSpeeds, repeat } from "./figures.ts";

const ROUNDS = 15;
const RANDOM_GAMES = 100;
/** As the bench has them. The count of nodes shows whether they still are. */
const [DEPTH, MEMORY_MB] = [14, 64];

const brain = process.argv[2];
if (!brain) throw new Error("name a native pbrain-shisan of the same engine");

/** By the processor time of all threads. */
async function perSecond(count: () => Promise<number>): Promise<number> {
  const before = process.cpuUsage();
  const done = await count();
  const { user, system } = process.cpuUsage(before);
  return done / ((user + system) / 1e6);
}

const built = new URL("../generated/package/index.js", import.meta.url);
const { Engine, Game }: typeof Shisan = await import(built.href);
const engine = new Engine({ memoryMb: MEMORY_MB });

/** Searches the positions that the bench's output names. */
async function bench(output: string): Promise<number> {
  let nodes = 0;
  for (const [, name = "", size, moves] of output.matchAll(/^(\w+) (\d+) (\w+):/gm)) {
    const rule = name.replace(/\B[A-Z]/, "-$&").toLowerCase() as Shisan.Rule;
    await engine.clear();
    const game = new Game(rule, { size: Number(size), moves });
    nodes += (await engine.search(game, { depth: DEPTH })).nodes;
  }
  if (nodes !== benchNodes(output)) throw new Error(`${nodes} nodes are not the bench's`);
  return nodes;
}

async function playAtRandom(): Promise<number> {
  const lengths = await repeat(RANDOM_GAMES, async () => {
    const game = new Game("renju");
    for (let legal: string[]; (legal = game.legalMoves()).length; )
      game.play(legal[Math.floor(Math.random() * legal.length)] ?? "");
    return game.moves.length;
  });
  return lengths.reduce((sum, length) => sum + length);
}

printSpeeds(
  await repeat(ROUNDS, async () => {
    const { output, native } = nativeBench(brain);
    return { native, web: await perSecond(() => bench(output)) };
  }),
);
printMedian("legalMoves and play, a second", await repeat(ROUNDS, () => perSecond(playAtRandom)));
