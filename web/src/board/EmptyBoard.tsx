import { columnName, rowName } from "./points.ts";

/** The room around the outer lines, in steps of the grid. */
export const MARGIN = 1.05;

export const upTo = (length: number) => Array.from({ length }, (_, index) => index);

function starPoints(size: number): [number, number][] {
  const [centre, near] = [Math.floor(size / 2), size < 13 ? 2 : 3];
  const corners = size < 9 ? [] : [near, size - 1 - near];
  return [
    [centre, centre],
    ...corners.flatMap((x) => corners.map((y): [number, number] => [x, y])),
  ];
}

/** The empty board: its lines, star points and coordinates. */
export function EmptyBoard({ size }: { size: number }) {
  const last = size - 1;
  return (
    <>
      <path
        class="lines"
        d={upTo(size)
          .map((at) => `M0 ${at}H${last}M${at} 0V${last}`)
          .join("")}
      />
      <rect class="lines edge" width={last} height={last} />
      {starPoints(size).map(([x, y]) => (
        <circle key={`${x},${y}`} class="star" cx={x} cy={y} r={0.09} />
      ))}
      <g class="coordinates">
        {upTo(size).map((at) => (
          <g key={at}>
            <text x={at} y={last + 0.69}>
              {columnName(at)}
            </text>
            <text x={-0.75} y={at}>
              {rowName(at, size)}
            </text>
          </g>
        ))}
      </g>
    </>
  );
}
