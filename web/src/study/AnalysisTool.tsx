import { change, LINE_COUNTS, settings } from "../app/settings.ts";
import { PointName } from "../board/Sentence.tsx";
import type { Analysis } from "../engine/types.ts";
import { Segments, Switch } from "../ui/fields.tsx";
import { capitalised, roughly } from "../ui/words.ts";
import { preview } from "./preview.ts";
import { analysis } from "./searches.ts";
import { study } from "./study.ts";

function EvalBar({ found }: { found: Analysis | undefined }) {
  const rate = found?.candidates[0]?.winRate ?? 0.5;
  const black = Math.round(100 * (study.value.board.toMove === "black" ? rate : 1 - rate));
  return (
    <div
      class="eval-bar"
      role="img"
      aria-label={found ? `Black's win rate is ${black}%` : "No win rate yet"}
    >
      <div style={{ width: `${black}%` }} />
    </div>
  );
}

function Candidates({ found }: { found: Analysis | undefined }) {
  const { size } = study.value.board.line;
  return (
    <ol class="candidates" aria-label="Best moves" style={{ "--rows": settings.value.lines }}>
      {found?.candidates.map(({ point, line, standing }, rank) => (
        // By rank, so that the focus stays while the moves change places.
        <li key={rank}>
          <button
            type="button"
            title="Show this line"
            onClick={() => (preview.value = { points: line, count: line.length })}
          >
            <PointName point={point} size={size} /> <span class="standing">{standing}</span>{" "}
            <span class="rest">
              {line.slice(1).map((later) => (
                <PointName key={later} point={later} size={size} />
              ))}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}

function statistics({ depth, nodes }: Analysis): string {
  return `Shisan has looked about ${depth} moves ahead, at ${roughly(nodes)} positions.`;
}

export function AnalysisTool() {
  const { analyse, lines } = settings.value;
  const found = analysis.value;
  const { outcome, toMove } = study.value.board;
  return (
    <>
      {analyse && !outcome && (
        <>
          <EvalBar found={found} />
          <Candidates found={found} />
        </>
      )}
      <div class="row spread">
        <Switch label="Best moves" isOn={analyse} onChange={(analyse) => change({ analyse })} />
        <Segments
          hidesLabel
          label="How many"
          value={lines}
          options={LINE_COUNTS.map((count) => [count, `${count}`])}
          onChange={(lines) => change({ lines })}
        />
      </div>
      {analyse && !outcome && (
        <p class="faint statistics">
          Each figure is {capitalised(toMove)}'s chance of winning after that move. Choose a move to
          see how the game might go on. {found && statistics(found)}
        </p>
      )}
    </>
  );
}
