import { Download, Puzzle, Search, Square } from "lucide-preact";
import { PointName, Sentence } from "../board/Sentence.tsx";
import type { Solved } from "../engine/types.ts";
import { tryAsPuzzle } from "../puzzles/puzzle.ts";
import { Button } from "../ui/Button.tsx";
import { roughly } from "../ui/words.ts";
import { preview } from "./preview.ts";
import { progress, solved, task } from "./searches.ts";
import { position, study } from "./study.ts";

function Steps({ steps }: Pick<Solved, "steps">) {
  const points = steps.map(([, point]) => point);
  return (
    <ol class="list" aria-label="The win">
      {steps.map(([colour, point, what], index) => (
        <li key={point}>
          <button
            type="button"
            aria-current={preview.value?.count === index + 1}
            onClick={() => (preview.value = { points, count: index + 1 })}
          >
            <span class={`stone-icon ${colour}`}>{index + 1}</span>{" "}
            <PointName point={point} size={position.value.size} /> {what}
          </button>
        </li>
      ))}
    </ol>
  );
}

function SolveStatus() {
  if (task.value?.kind === "prove") return <p class="busy">Writing the proof</p>;
  if (task.value?.kind === "solve")
    return (
      <p class="busy" aria-live="off">
        Searched {roughly(progress.value)} positions
      </p>
    );
  if (!solved.value)
    return (
      <p class="faint">
        Looks for a sure win for the side to move, in which every move is a threat that must be
        answered.
      </p>
    );
  return (
    <p>
      <Sentence text={solved.value.verdict} size={position.value.size} />
    </p>
  );
}

export function SolveTool() {
  const line = position.value;
  const isOver = Boolean(study.value.board.outcome);
  const isBusy = Boolean(task.value);
  const steps = solved.value?.steps ?? [];
  return (
    <>
      <div class="row even">
        <Button
          primary={!isBusy}
          icon={isBusy ? Square : Search}
          disabled={isOver && !isBusy}
          onClick={() => (task.value = isBusy ? undefined : { kind: "solve", line })}
        >
          {isBusy ? "Stop" : "Find a win"}
        </Button>
        <Button icon={Puzzle} disabled={isOver} onClick={() => tryAsPuzzle(line)}>
          Try as a puzzle
        </Button>
      </div>
      <div role="status">
        <SolveStatus />
      </div>
      {steps.length > 0 && (
        <>
          <Steps steps={steps} />
          <Button
            icon={Download}
            disabled={isBusy}
            onClick={() => (task.value = { kind: "prove", line })}
          >
            Download the proof
          </Button>
        </>
      )}
    </>
  );
}
