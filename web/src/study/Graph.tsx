import type { ReviewedMove } from "../engine/types.ts";

const [WIDTH, HEIGHT, INSET] = [340, 80, 6];

interface Props {
  moves: ReviewedMove[];
  current: number | undefined;
  onMove(number: number): void;
}

/** Black's win rate after each move: the more of the graph is black, the better Black stands. */
export function Graph({ moves, current, onMove }: Props) {
  const last = moves.at(-1)?.number ?? 1;
  const blacks = ({ colour, winRate }: ReviewedMove) =>
    colour === "black" ? winRate : 1 - winRate;
  const x = (number: number) => INSET + ((WIDTH - 2 * INSET) * number) / last;
  const y = (move: ReviewedMove) => INSET + (HEIGHT - 2 * INSET) * (1 - blacks(move));
  const curve = moves.map((move) => `L${x(move.number)} ${y(move)}`).join("");
  const here = moves.find(({ number }) => number === current);
  // The slider is for keys alone. Its thumb has a width, so its scale is not that of the drawing.
  function onPointer({ buttons, clientX, currentTarget }: PointerEvent): void {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const share = ((WIDTH * (clientX - left)) / width - INSET) / (WIDTH - 2 * INSET);
    const number = Math.min(Math.max(Math.round(share * last), 0), last);
    if (buttons === 1) onMove(number);
  }
  return (
    <div class="graph" onPointerDown={onPointer} onPointerMove={onPointer}>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
        <path
          class="area"
          d={`M0 ${HEIGHT}V${moves[0] ? y(moves[0]) : 0}${curve}H${WIDTH}V${HEIGHT}Z`}
        />
        <path class="middle" d={`M0 ${HEIGHT / 2}H${WIDTH}`} />
        {current !== undefined && <path class="cursor" d={`M${x(current)} 0V${HEIGHT}`} />}
        {moves
          .filter(({ remark }) => remark)
          .map((move) => (
            <circle
              key={move.number}
              class={`remark ${move.remark}`}
              cx={x(move.number)}
              cy={y(move)}
              r={4}
            />
          ))}
      </svg>
      <input
        type="range"
        aria-label="Graph of the win rate"
        aria-valuetext={here && `Move ${here.number}, ${here.colour}: ${here.standing}`}
        min={0}
        max={last}
        value={current ?? 0}
        onInput={(event) => onMove(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
