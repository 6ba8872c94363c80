import { signal } from "@preact/signals";
import { Route, ScanSearch, Square } from "lucide-preact";
import { PointName, Sentence } from "../board/Sentence.tsx";
import type { Line, ReviewedMove } from "../engine/types.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Segments } from "../ui/fields.tsx";
import { Graph } from "./Graph.tsx";
import { preview } from "./preview.ts";
import { placeInReview } from "./review.ts";
import { progress, task } from "./searches.ts";
import { command, review, study } from "./study.ts";

const PACES = [
  [100, "Quick"],
  [400, "Normal"],
  [2000, "Deep"],
] as const;

const ms = signal<number>(400);

/** To just after the move, as its dot in the graph and its remark both show it. */
function goTo({ moves }: Line, number: number): Promise<void> {
  preview.value = undefined;
  return command({ kind: "follow", points: moves.map(({ point }) => point), number });
}

async function showBetterLine(line: Line, { number, better }: ReviewedMove): Promise<void> {
  await goTo(line, number - 1);
  preview.value = better && { points: better, count: 1 };
}

function ReviewResult({ line, moves }: { line: Line; moves: ReviewedMove[] }) {
  const blamed = moves.filter(({ remark }) => remark);
  return (
    <>
      <Graph moves={moves} current={placeInReview.value} onMove={(number) => goTo(line, number)} />
      <p role="status" class={blamed.length ? "visually-hidden" : undefined}>
        {blamed.length
          ? `The review has remarks on ${blamed.length} of the moves.`
          : "The review finds no mistake."}
      </p>
      <ol class="list" aria-label="Remarks">
        {blamed.map((move) => (
          <li key={move.number}>
            <button
              type="button"
              aria-current={move.number === placeInReview.value}
              onClick={() => goTo(line, move.number)}
            >
              <span class={`stone-icon ${move.colour}`}>{move.number}</span>{" "}
              <span class={`remark ${move.remark}`}>
                <PointName point={move.point} size={line.size} /> ({move.standing}):{" "}
                <Sentence text={move.note ?? ""} size={line.size} />
              </span>
            </button>
            {move.better && (
              <IconButton
                icon={Route}
                label={`Show the better line for move ${move.number}`}
                onClick={() => showBetterLine(line, move)}
              />
            )}
          </li>
        ))}
      </ol>
    </>
  );
}

export function ReviewTool() {
  const line = study.value.wholeLine;
  const isBusy = Boolean(task.value);
  return (
    <>
      {review.value && !isBusy && <ReviewResult {...review.value} />}
      <div class="row spread">
        <Button
          primary={!isBusy}
          icon={isBusy ? Square : ScanSearch}
          disabled={!line.moves.length && !isBusy}
          onClick={() => (task.value = isBusy ? undefined : { kind: "review", line, ms: ms.value })}
        >
          {isBusy ? "Stop" : "Review"}
        </Button>
        <Segments<number>
          hidesLabel
          label="Pace"
          value={ms.value}
          options={PACES}
          onChange={(it) => (ms.value = it)}
        />
      </div>
      {task.value?.kind === "review" && (
        <progress aria-label="Moves judged" value={progress.value} />
      )}
      <p class="faint">
        {review.value
          ? "The more of the graph is dark, the better Black stands. A dot marks a mistake."
          : "Shisan goes through each move of this line, and points out the mistakes."}
      </p>
    </>
  );
}
