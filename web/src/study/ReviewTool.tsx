import { signal } from "@preact/signals";
import { ScanSearch, Square } from "lucide-preact";
import { PointName, Sentence } from "../board/Sentence.tsx";
import type { Line, ReviewedMove } from "../engine/types.ts";
import { Button } from "../ui/Button.tsx";
import { Segments } from "../ui/fields.tsx";
import { Graph } from "./Graph.tsx";
import { preview, progress, review, task } from "./searches.ts";
import { command, study } from "./study.ts";

const PACES = [
  [100, "Quick"],
  [400, "Normal"],
  [2000, "Deep"],
] as const;

const ms = signal<number>(400);

const goTo = ({ moves }: Line, number: number) =>
  command({ kind: "follow", points: moves.map(({ point }) => point), number });

/** The position before the move, with the line that was better. */
async function showRemark(line: Line, { number, better }: ReviewedMove): Promise<void> {
  await goTo(line, better ? number - 1 : number);
  preview.value = better && { points: better, count: 1 };
}

function ReviewResult({ line, moves }: { line: Line; moves: ReviewedMove[] }) {
  const here = study.value.board.line.moves;
  const isOnLine = here.every(({ point }, index) => point === line.moves[index]?.point);
  const blamed = moves.filter(({ remark }) => remark);
  return (
    <>
      <Graph
        moves={moves}
        current={isOnLine ? here.length : undefined}
        onMove={(number) => goTo(line, number)}
      />
      <p role="status" class={blamed.length ? "visually-hidden" : undefined}>
        {blamed.length
          ? `The review has remarks on ${blamed.length} of the moves.`
          : "The review finds no mistake."}
      </p>
      <ol class="list" aria-label="Remarks">
        {blamed.map((move) => (
          <li key={move.number}>
            <button type="button" onClick={() => showRemark(line, move)}>
              <span class={`stone-icon ${move.colour}`}>{move.number}</span>{" "}
              <span class={`remark ${move.remark}`}>
                <PointName point={move.point} size={line.size} /> ({move.standing}):{" "}
                <Sentence text={move.note ?? ""} size={line.size} />
              </span>
            </button>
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
      {review.value && <ReviewResult {...review.value} />}
      {!review.value && !isBusy && (
        <p class="faint">Judges each move of this line, and names the mistakes.</p>
      )}
    </>
  );
}
