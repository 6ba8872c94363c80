import { useSignal } from "@preact/signals";
import { settings } from "../app/settings.ts";
import type { BoardView, Colour, Point } from "../engine/types.ts";
import { Grid } from "./Grid.tsx";
import { At, Disc, type Marker, MarkerShape, Piece, Shading } from "./pieces.tsx";
import { mentioned, placeOf, type Stone, stonesOf } from "./points.ts";
import { MARGIN, Wood } from "./Wood.tsx";

interface Props {
  board: BoardView;
  showsNumbers: boolean;
  markers?: Marker[];
  /** A line that is only shown. Its numbers replace the game's. */
  imagined?: Stone[];
  /** The stone that a click would put down, if any. */
  inHand: Colour | undefined;
  onPoint(point: Point): void;
}

function crosses(board: BoardView): Marker[] {
  const shown = settings.value.crosses ? board.forbidden : [];
  return shown.map(([point, why]) => ({ point, kind: "forbidden", spoken: `forbidden: ${why}` }));
}

function Mention({ size }: { size: number }) {
  const point = mentioned.value;
  if (!point || placeOf(point).y >= size) return null;
  return (
    <At point={point} class="mention">
      <circle r={0.56} />
    </At>
  );
}

export function Board({
  board,
  showsNumbers,
  markers = [],
  imagined = [],
  inHand,
  onPoint,
}: Props) {
  const { size, moves } = board.line;
  const stones = stonesOf(board.line);
  const occupied = new Set(stones.map(({ point }) => point));
  const marks = imagined.length ? [] : [...markers, ...crosses(board)];
  const stateOf = ({ point }: Stone) =>
    [point === moves.at(-1)?.point && "last", board.winning.includes(point) && "winning"].filter(
      Boolean,
    );

  const contents = new Map<Point, string>();
  const say = (point: Point, words: unknown[]) =>
    contents.set(point, [contents.get(point), ...words].filter(Boolean).join(", "));
  for (const stone of stones) {
    say(stone.point, [stone.colour, stone.number && `move ${stone.number}`, ...stateOf(stone)]);
  }
  for (const { point, colour, number } of imagined) say(point, [`${colour} ${number} of the line`]);
  for (const { point, spoken } of marks) say(point, [spoken]);

  // A finger covers several points, so its first tap only aims.
  const aim = useSignal<{ point: Point; board: BoardView } | undefined>(undefined);
  const aimed = aim.value?.board === board ? aim.value.point : undefined;
  function onPress(point: Point, isTouch: boolean): void {
    const aims =
      isTouch && settings.value.tapTwice && inHand && !occupied.has(point) && point !== aimed;
    aim.value = aims ? { point, board } : undefined;
    if (!aims) onPoint(point);
  }

  const side = size - 1 + 2 * MARGIN;
  return (
    <div class="board" data-in-hand={inHand}>
      <svg viewBox={`${-MARGIN} ${-MARGIN} ${side} ${side}`} aria-hidden="true">
        <Shading />
        <Wood size={size} />
        {stones.map((stone) => (
          <Piece
            key={stone.point}
            stone={stone}
            state={stateOf(stone).join(" ")}
            text={showsNumbers && !imagined.length ? stone.number : undefined}
          />
        ))}
        {imagined.map((stone) => (
          <Piece key={stone.point} stone={stone} state="imagined" text={stone.number} />
        ))}
        {marks.map((marker) => (
          <MarkerShape key={`${marker.kind} ${marker.point}`} marker={marker} />
        ))}
        {aimed && inHand && (
          <At point={aimed} class="aim">
            <path d="M-1.6 0H1.6M0-1.6V1.6" />
            <Disc colour={inHand} />
          </At>
        )}
        <Mention size={size} />
      </svg>
      <Grid size={size} contents={contents} occupied={occupied} onPress={onPress} />
    </div>
  );
}
