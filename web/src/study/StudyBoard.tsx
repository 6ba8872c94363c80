import { settings } from "../app/settings.ts";
import { Board } from "../board/Board.tsx";
import { type Stone, stonesOf } from "../board/points.ts";
import type { Marker } from "../board/shapes.tsx";
import type { Candidate, Point } from "../engine/types.ts";
import { playOn, preview, previewedStones, shownToMove } from "./preview.ts";
import { reviewedMoveHere } from "./review.ts";
import { setupColour } from "./SetupTool.tsx";
import { analysis } from "./searches.ts";
import { command, study } from "./study.ts";
import { tab } from "./tabs.ts";

const MAX_LABEL = 4;

function figure({ isProved, winRate }: Candidate): string {
  if (isProved) return winRate ? "win" : "loss";
  return `${Math.min(Math.max(Math.round(100 * winRate), 1), 99)}%`;
}

/** The review's better move, while the board stands just after the move that it blames. */
function betterMove(): Marker[] {
  const point = reviewedMoveHere.value?.better?.[0];
  return point && tab.value === "review" ? [{ point, kind: "hint", ariaLabel: "was better" }] : [];
}

/** The study's own marks come first. On a point with a label, the engine draws only a ring. */
function markers(): Marker[] {
  const { outline, node, marks } = study.value;
  const labels = new Map(marks.map(({ point, text }) => [point, text]));
  const next = outline.flatMap(({ parent, played }) => (parent === node && played?.point) || []);
  const isLive = tab.value === "analysis" && settings.value.analyse;
  return [
    ...[...new Set(next)]
      .filter((point) => !labels.has(point))
      .map((point): Marker => ({ point, kind: "next", ariaLabel: "a variation" })),
    ...[...labels].map(
      ([point, text]): Marker => ({
        point,
        kind: "label",
        text: text.slice(0, MAX_LABEL),
        ariaLabel: text,
      }),
    ),
    ...((isLive && analysis.value?.candidates) || []).map((candidate, rank): Marker => {
      const { point, standing } = candidate;
      const ariaLabel = `choice ${rank + 1}: ${standing}`;
      if (labels.has(point)) return { point, kind: "ring", ariaLabel };
      return { point, kind: rank ? "candidate" : "best", text: figure(candidate), ariaLabel };
    }),
    ...betterMove(),
  ];
}

/** A click on a numbered stone goes to its move. */
function onPoint(point: Point): void {
  const numberIn = (stones: Stone[]) => stones.find((stone) => stone.point === point)?.number;
  const count = numberIn(previewedStones.value);
  const number = numberIn(stonesOf(study.value.board.line));
  if (tab.value === "setup") command({ kind: "stone", point, colour: setupColour.value });
  else if (count && preview.value) preview.value = { ...preview.value, count };
  else if (number) goToMove(number);
  else playOn(point);
}

function goToMove(number: number): void {
  preview.value = undefined;
  command({ kind: "goToMove", number });
}

export function StudyBoard() {
  const due = study.value.board.outcome ? undefined : shownToMove.value;
  return (
    <Board
      board={study.value.board}
      showsNumbers={settings.value.studyNumbers}
      markers={markers()}
      previewed={previewedStones.value}
      nextStone={tab.value === "setup" ? setupColour.value : due}
      onPoint={onPoint}
    />
  );
}
