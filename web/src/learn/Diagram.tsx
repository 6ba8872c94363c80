import { upTo } from "../board/EmptyBoard.tsx";
import { pointAt } from "../board/points.ts";
import { MarkerShape, Shading, StoneShape } from "../board/shapes.tsx";

/** A piece of a board, row by row: X and O are stones, # the last one, * a key point, ! a foul. */
export function Diagram({ rows }: { rows: string[] }) {
  const [width, height] = [rows[0]?.length ?? 0, rows.length];
  const across = upTo(height).map((y) => `M-.5 ${y}h${width}`);
  const down = upTo(width).map((x) => `M${x} -.5v${height}`);
  const signs = rows.flatMap((row, y) =>
    [...row].map((sign, x) => ({ sign, point: pointAt(x, y) })),
  );
  return (
    <svg class="diagram" viewBox={`-.7 -.7 ${width + 0.4} ${height + 0.4}`} aria-hidden="true">
      <Shading />
      <path class="lines" d={[...across, ...down].join("")} />
      {signs.map(({ sign, point }) => {
        if (sign === ".") return null;
        if (sign === "*" || sign === "!") {
          return (
            <MarkerShape
              key={point}
              marker={{ point, kind: sign === "*" ? "next" : "forbidden", ariaLabel: "" }}
            />
          );
        }
        const colour = sign === "O" ? "white" : "black";
        return (
          <StoneShape key={point} stone={{ point, colour }} state={sign === "#" ? "last" : ""} />
        );
      })}
    </svg>
  );
}
