// A line that the board shows without its being in the study. Commands act on what is shown.

import { computed, signal } from "@preact/signals";
import { alternating, opponent } from "../board/points.ts";
import type { Line, Point } from "../engine/types.ts";
import { command, study } from "./study.ts";

/** A line from the current position, of which the board shows the first `count` moves. */
export const preview = signal<{ points: Point[]; count: number } | undefined>(undefined);

export const previewedStones = computed(() =>
  alternating(preview.value?.points.slice(0, preview.value.count) ?? [], study.value.board.toMove),
);

/** All the moves on the board. */
export const shownLine = computed((): Line => {
  const { line } = study.value.board;
  const more = previewedStones.value.map(({ colour, point }) => ({ colour, point }));
  return { ...line, moves: [...line.moves, ...more] };
});

export const shownToMove = computed(() => {
  const last = previewedStones.value.at(-1);
  return last ? opponent(last.colour) : study.value.board.toMove;
});

/** Adds the shown moves to the study, and then these. */
export function playOn(...points: (Point | undefined)[]): Promise<void> {
  const shown = previewedStones.value.map(({ point }) => point);
  return command({ kind: "play", points: [...shown, ...points] });
}
