import { ArrowRight, Lightbulb, Microscope, RotateCcw, Undo2 } from "lucide-preact";
import { show } from "../app/pages.ts";
import { Board } from "../board/Board.tsx";
import { Sentence } from "../board/Sentence.tsx";
import type { Marker } from "../board/shapes.tsx";
import { catalogue, ruleName } from "../engine/catalogue.ts";
import { call } from "../engine/uiWorker.ts";
import { addStudy } from "../study/study.ts";
import { Button } from "../ui/Button.tsx";
import { capitalised } from "../ui/words.ts";
import { ofGrade, PuzzleList } from "./PuzzleList.tsx";
import {
  type Attempt,
  attack,
  attempt,
  begin,
  chooseById,
  isPersonsTurn,
  movesMade,
  takeBack,
} from "./puzzle.ts";

const BUSY: Attempt["phase"][] = ["checking", "hinting", "defending"];

function headline({ phase, board }: Attempt): string {
  if (phase === "solved") return "Solved!";
  if (phase === "failed") return "No win this way.";
  if (phase === "unknown") return "Shisan cannot tell.";
  return phase === "defending"
    ? "Shisan is defending"
    : `${capitalised(board.toMove)} to move and win`;
}

function title({ id, grade, line }: Attempt["puzzle"]): string {
  const number = ofGrade(grade).findIndex((puzzle) => puzzle.id === id) + 1;
  return `${grade ? `${capitalised(grade)} ${number}` : "Your position"} · ${ruleName(line.rule)}`;
}

function chooseNext(): void {
  const { puzzles } = catalogue;
  const next =
    puzzles[(puzzles.findIndex(({ id }) => id === attempt.value.puzzle.id) + 1) % puzzles.length];
  if (next) chooseById(next.id);
}

function markers({ hint, trap }: Attempt): Marker[] {
  const all: Marker[] = [];
  if (trap) all.push({ point: trap, kind: "forbidden", ariaLabel: "a trap: forbidden to Black" });
  if (hint) all.push({ point: hint, kind: "hint", ariaLabel: "hint" });
  return all;
}

export function PuzzlesPage() {
  const now = attempt.value;
  const { puzzle, board, phase, note } = now;
  async function toStudy(): Promise<void> {
    await addStudy(title(puzzle), await call("create", { kind: "line", line: board.line }));
    show("study");
  }
  return (
    <main class="board-page">
      <Board
        board={board}
        showsNumbers
        markers={markers(now)}
        nextStone={isPersonsTurn(now) ? board.toMove : undefined}
        onPoint={attack}
      />
      <div class="panel">
        <section class="card" aria-label="The puzzle">
          <h2 class="faint">{title(puzzle)}</h2>
          <div class="commentary" role="status">
            <p class={`headline ${BUSY.includes(phase) ? "busy" : phase}`}>{headline(now)}</p>
            {note && (
              <p>
                <Sentence text={note} size={board.line.size} />
              </p>
            )}
            {!note && !movesMade(now) && (
              <p class="faint">Threaten with every move, up to the five.</p>
            )}
          </div>
          <div class="row even">
            <Button icon={Undo2} disabled={!movesMade(now)} onClick={takeBack}>
              Undo
            </Button>
            <Button
              icon={Lightbulb}
              disabled={!isPersonsTurn(now)}
              onClick={() => (attempt.value = { ...now, phase: "hinting" })}
            >
              Hint
            </Button>
            <Button icon={RotateCcw} disabled={!movesMade(now)} onClick={() => begin(puzzle)}>
              Restart
            </Button>
          </div>
          <div class="row even">
            <Button icon={Microscope} onClick={toStudy}>
              Study it
            </Button>
            <Button icon={ArrowRight} primary={phase === "solved"} onClick={chooseNext}>
              Next puzzle
            </Button>
          </div>
        </section>
        <PuzzleList />
      </div>
    </main>
  );
}
