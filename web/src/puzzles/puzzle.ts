// The puzzle that is being tried: the person attacks, and Shisan defends.

import { effect, signal } from "@preact/signals";
import { errorMessage } from "../app/notices.ts";
import { page, show } from "../app/pages.ts";
import { change, settings } from "../app/settings.ts";
import { catalogue } from "../engine/catalogue.ts";
import { startJob } from "../engine/searchWorker.ts";
import type { BoardView, Defence, Line, Point, Puzzle } from "../engine/types.ts";
import { call } from "../engine/uiWorker.ts";
import { markSolved, watchSolved } from "./solved.ts";

export interface Attempt {
  /** A position from the study has no id. */
  puzzle: Pick<Puzzle, "line"> & Partial<Puzzle>;
  board: BoardView;
  /** `checking` makes sure that there is a win, and `hinting` looks for its first move. */
  phase:
    | "checking"
    | "attacking"
    | "hinting"
    | "defending"
    | Exclude<Defence["result"], "defended">;
  note?: string;
  hint?: Point;
  /** The forbidden point at which the last four would have to be blocked. */
  trap?: Point;
}

/** It is set before anything is rendered. */
export const attempt = signal(undefined as unknown as Attempt);

/** Goes on from `before`, unless the person has done something else meanwhile. */
async function advance(
  before: Attempt,
  line: Line,
  point: Point | undefined,
  next: Pick<Attempt, "phase" | "note" | "trap">,
) {
  const changes = await call("board", line, point).then(
    (board) => ({ board, note: undefined, trap: undefined, ...next }),
    (error) => ({ note: errorMessage(error) }),
  );
  if (attempt.value === before) attempt.value = { ...before, hint: undefined, ...changes };
}

export async function begin(puzzle: Attempt["puzzle"]): Promise<void> {
  const board = await call("board", puzzle.line);
  attempt.value = { puzzle, board, phase: puzzle.id ? "attacking" : "checking" };
}

export async function chooseById(wanted: string): Promise<void> {
  const puzzle = catalogue.puzzles.find(({ id }) => id === wanted);
  if (!puzzle) return;
  await begin(puzzle);
  change({ puzzle: puzzle.id });
}

export const tryAsPuzzle = (line: Line) => begin({ line }).then(() => show("puzzles"));

export const isPersonsTurn = ({ phase }: Attempt) =>
  ["checking", "attacking", "hinting"].includes(phase);
export const movesMade = ({ board, puzzle }: Attempt) =>
  board.line.moves.length - puzzle.line.moves.length;

export function attack(point: Point): void {
  const now = attempt.value;
  if (isPersonsTurn(now)) advance(now, now.board.line, point, { phase: "defending" });
}

/** To just before the last attack. */
export function takeBack(): void {
  const now = attempt.value;
  const { line } = now.board;
  const moves = line.moves.slice(0, movesMade(now) % 2 ? -1 : -2);
  advance(now, { ...line, moves }, undefined, { phase: "attacking" });
}

function answer(now: Attempt, defence: Defence): void {
  const { line } = now.board;
  if (defence.result === "defended") {
    const [trap, words] = defence.trap ?? [];
    const note = words
      ? `${words} Shisan plays ${defence.point} instead, so make your five.`
      : `That keeps the win. Shisan defends at ${defence.point}.`;
    advance(now, line, defence.point, { phase: "attacking", note, trap });
  } else if (defence.result === "solved") {
    const [trap, note] = defence.trap ?? [];
    const finish = () =>
      attempt.value === now && (attempt.value = { ...now, phase: "solved", note, trap });
    if (now.puzzle.id) markSolved([now.puzzle.id]).then(finish);
    else finish();
  } else {
    const refutation = defence.result === "failed" ? defence.point : undefined;
    advance(now, line, refutation, { phase: defence.result, note: defence.why });
  }
}

function runSolver() {
  const now = attempt.value;
  if (page.value !== "puzzles") return undefined;
  const { line } = now.board;
  const failed = (why: string) =>
    (attempt.value = { ...now, phase: "failed", note: errorMessage(why) });
  if (now.phase === "defending")
    return startJob({ kind: "defend", line }, { done: (it) => answer(now, it), failed });
  if (now.phase !== "checking" && now.phase !== "hinting") return undefined;
  return startJob(
    { kind: "solve", line },
    {
      done({ verdict, steps: [first] }) {
        if (!first) return failed(verdict);
        const hint = now.phase === "hinting" && {
          hint: first[1],
          note: `Try ${first[1]}: ${first[2]}.`,
        };
        attempt.value = { ...now, phase: "attacking", ...hint };
      },
      failed,
    },
  );
}

export async function startPuzzles(): Promise<void> {
  watchSolved();
  const { puzzles } = catalogue;
  await begin(puzzles.find(({ id }) => id === settings.value.puzzle) ?? (puzzles[0] as Puzzle));
  effect(runSolver);
}
