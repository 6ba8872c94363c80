import * as v from "valibot";
import { checked, fileBytes, LIMITS, MEMORY_MB, optionsOf, ROWS, SIGNAL } from "./arguments.ts";
import { type Game, gameOf, NO_REMARKS, stateOf } from "./game.ts";
import { newQueue, run, secondsFor } from "./jobs.ts";
import { nameOf } from "./points.ts";
import type { Solution, SolveOptions, VerifyOptions } from "./types.ts";

export interface ProvedWin {
  /** The side to move here wins. Compare it with the position that the proof was meant for. */
  game: Game;
  /** The move that starts the win. */
  move: string;
  /** How many defences were shown to fail. */
  defences: number;
  /** Whether the proof names no rule, so that it was checked as Freestyle. */
  isRuleAssumed: boolean;
}

/** Its bytes, its text and its tree must fit into the 4 GB that a module can address. */
const MAX_PROOF_MB = 256;

const SOLVE_OPTIONS = optionsOf({
  ...LIMITS,
  first: v.optional(v.unknown()),
  proof: v.optional(v.boolean(), false),
  memoryMb: MEMORY_MB,
});
const VERIFY_OPTIONS = optionsOf({ rows: ROWS, signal: SIGNAL });

/** All calls share one worker, and run in turn. */
const queue = newQueue();

/** Looks for a forcing win of the side to move. It rejects with a RangeError if the game is over. */
export async function solve(game: Game, options?: SolveOptions): Promise<Solution> {
  const { line, rows } = stateOf(game);
  const { first, proof, signal, ...limits } = checked("options", SOLVE_OPTIONS, options);
  const allowance = { ...limits, seconds: secondsFor(limits.seconds, limits.nodes) };
  const name = first === undefined ? undefined : nameOf(first, line.size);
  const request = { line, rows, first: name, proof, allowance };
  return run(queue, { kind: "settle", request }, signal);
}

/** Checks a proof by the rules alone. It rejects with a RangeError that names the first gap. */
export async function verifyProof(
  contents: string | Uint8Array,
  options?: VerifyOptions,
): Promise<ProvedWin> {
  const { rows, signal } = checked("options", VERIFY_OPTIONS, options);
  const request = { file: fileBytes(contents, MAX_PROOF_MB), rows };
  const { line, ...shown } = await run(queue, { kind: "verify", request }, signal);
  return { game: gameOf({ line, rows, ...NO_REMARKS }), ...shown };
}
