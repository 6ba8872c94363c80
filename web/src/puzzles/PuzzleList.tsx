import { catalogue } from "../engine/catalogue.ts";
import { Segments } from "../ui/fields.tsx";
import { capitalised } from "../ui/words.ts";
import { attempt, chooseById } from "./puzzle.ts";
import { solvedIds } from "./solved.ts";

export const ofGrade = (wanted: string | undefined) =>
  catalogue.puzzles.filter(({ grade }) => grade === wanted);

const isSolved = ({ id }: { id: string }) => solvedIds.value.has(id);

function chooseGrade(grade: string | undefined): void {
  const puzzles = ofGrade(grade);
  const first = puzzles.find((puzzle) => !isSolved(puzzle)) ?? puzzles[0];
  if (first) chooseById(first.id);
}

export function PuzzleList() {
  const { id, grade } = attempt.value.puzzle;
  const grades = [...new Set(catalogue.puzzles.map((puzzle) => puzzle.grade))];
  return (
    <section class="card" aria-label="All puzzles">
      <Segments<string | undefined>
        hidesLabel
        label="Grade"
        value={grade}
        options={grades.map((it) => [it, capitalised(it)])}
        onChange={chooseGrade}
      />
      <div class="puzzle-list">
        {ofGrade(grade).map((puzzle, index) => (
          <button
            key={puzzle.id}
            type="button"
            class={isSolved(puzzle) ? "solved" : undefined}
            aria-label={`Puzzle ${index + 1}${isSolved(puzzle) ? ", solved" : ""}`}
            aria-current={puzzle.id === id}
            onClick={() => chooseById(puzzle.id)}
          >
            {index + 1}
          </button>
        ))}
      </div>
      <p class="faint">
        {catalogue.puzzles.filter(isSolved).length} of {catalogue.puzzles.length} solved. Beginner
        and Easy are won by fours alone; the others need threes too.
      </p>
    </section>
  );
}
