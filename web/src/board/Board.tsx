import { useSignal } from "@preact/signals";
import { settings } from "../app/settings.ts";
import type { BoardView, Colour, Point } from "../engine/types.ts";
import { EmptyBoard, MARGIN } from "./EmptyBoard.tsx";
import { Grid } from "./Grid.tsx";
import { highlighted, placeOf, type Stone, stonesOf } from "./points.ts";
import { At, Disc, type Marker, MarkerShape, Shading, StoneShape } from "./shapes.tsx";

interface Props {
  board: BoardView;
  showsNumbers: boolean;
  markers?: Marker[];
  /** A line that is only shown. Its numbers replace the game's. */
  previewed?: Stone[];
  /** The stone that a click would put down, if any. */
  nextStone: Colour | undefined;
  onPoint(point: Point): void;
}

function crosses(board: BoardView): Marker[] {
  const shown = settings.value.crosses ? board.forbidden : [];
  return shown.map(([point, why]) => ({
    point,
    kind: "forbidden",
    ariaLabel: `forbidden: ${why}`,
  }));
}

function Highlight({ size }: { size: number }) {
  const point = highlighted.value;
  if (!point || placeOf(point).y >= size) return null;
  return (
    <At point={point} class="highlight">
      <circle r={0.56} />
    </At>
  );
}

export function Board({
  board,
  showsNumbers,
  markers = [],
  previewed = [],
  nextStone,
  onPoint,
}: Props) {
  const { size, moves } = board.line;
  const stones = stonesOf(board.line);
  const occupied = new Set(stones.map(({ point }) => point));
  const marks = previewed.length ? [] : [...markers, ...crosses(board)];
  const last = moves.findLast(({ point }) => point)?.point;
  const stateOf = ({ point }: Stone) =>
    [point === last && "last", board.winning.includes(point) && "winning"].filter(Boolean);

  const contents = new Map<Point, string>();
  const addLabel = (point: Point, words: unknown[]) =>
    contents.set(point, [contents.get(point), ...words].filter(Boolean).join(", "));
  for (const stone of stones) {
    addLabel(stone.point, [
      stone.colour,
      stone.number && `move ${stone.number}`,
      ...stateOf(stone),
    ]);
  }
  for (const { point, colour, number } of previewed)
    addLabel(point, [`${colour} ${number} of the line`]);
  for (const { point, ariaLabel } of marks) addLabel(point, [ariaLabel]);

  // A finger covers several points, so its first tap only aims.
  const aim = useSignal<{ point: Point; board: BoardView } | undefined>(undefined);
  const aimed = aim.value?.board === board ? aim.value.point : undefined;
  function onPress(point: Point, isTouch: boolean): void {
    const aims =
      isTouch && settings.value.tapTwice && nextStone && !occupied.has(point) && point !== aimed;
    aim.value = aims ? { point, board } : undefined;
    if (!aims) onPoint(point);
  }

  const side = size - 1 + 2 * MARGIN;
  return (
    <div class="board" data-next-stone={nextStone}>
      <svg viewBox={`${-MARGIN} ${-MARGIN} ${side} ${side}`} aria-hidden="true">
        <Shading />
        <EmptyBoard size={size} />
        {stones.map((stone) => (
          <StoneShape
            key={stone.point}
            stone={stone}
            state={stateOf(stone).join(" ")}
            text={showsNumbers && !previewed.length ? stone.number : undefined}
          />
        ))}
        {previewed.map((stone) => (
          <StoneShape key={stone.point} stone={stone} state="previewed" text={stone.number} />
        ))}
        {marks.map((marker) => (
          <MarkerShape key={`${marker.kind} ${marker.point}`} marker={marker} />
        ))}
        {aimed && nextStone && (
          <At point={aimed} class="aim">
            <path d="M-1.6 0H1.6M0-1.6V1.6" />
            <Disc colour={nextStone} />
          </At>
        )}
        <Highlight size={size} />
      </svg>
      <Grid size={size} contents={contents} occupied={occupied} onPress={onPress} />
    </div>
  );
}
