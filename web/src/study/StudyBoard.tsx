import { settings } from "../app/settings.ts";
import { Board } from "../board/Board.tsx";
import { alternating, stonesOf } from "../board/points.ts";
import type { Marker } from "../board/shapes.tsx";
import type { Candidate, Point } from "../engine/types.ts";
import { setupColour } from "./SetupTool.tsx";
import { analysis, preview, tool } from "./searches.ts";
import { command, study } from "./study.ts";

const MAX_LABEL = 4;

function figure({ isProved, winRate }: Candidate): string {
  if (isProved) return winRate ? "win" : "loss";
  return `${Math.min(Math.max(Math.round(100 * winRate), 1), 99)}`;
}

/** One on a point: the engine's figure, or else the file's label, or else a sign of a variation. */
function markers(): Marker[] {
  const { outline, node, marks } = study.value;
  const isLive = tool.value === "analysis" && settings.value.analyse;
  const all: Marker[] = [
    ...outline.flatMap(({ parent, played }): Marker[] =>
      parent === node && played?.point
        ? [{ point: played.point, kind: "next", ariaLabel: "a variation" }]
        : [],
    ),
    ...marks.map(
      ({ point, text }): Marker => ({
        point,
        kind: "label",
        text: text.slice(0, MAX_LABEL),
        ariaLabel: text,
      }),
    ),
    ...((isLive && analysis.value?.candidates) || []).map(
      (candidate, rank): Marker => ({
        point: candidate.point,
        kind: rank ? "candidate" : "best",
        text: figure(candidate),
        ariaLabel: `choice ${rank + 1}: ${candidate.standing}`,
      }),
    ),
  ];
  return [...new Map(all.map((marker) => [marker.point, marker])).values()];
}

/** A click on a numbered stone goes to its move. */
function onPoint(point: Point): void {
  const number = stonesOf(study.value.board.line).find((stone) => stone.point === point)?.number;
  if (tool.value === "setup") command({ kind: "stone", point, colour: setupColour.value });
  else command(number ? { kind: "goToMove", number } : { kind: "play", point });
}

export function StudyBoard() {
  const { board } = study.value;
  const shown = preview.value?.points.slice(0, preview.value.count) ?? [];
  const due = board.outcome ? undefined : board.toMove;
  return (
    <Board
      board={board}
      showsNumbers={settings.value.studyNumbers}
      markers={markers()}
      previewed={alternating(shown, board.toMove)}
      nextStone={tool.value === "setup" ? setupColour.value : due}
      onPoint={onPoint}
    />
  );
}
