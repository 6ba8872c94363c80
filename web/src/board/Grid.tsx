// The board as it is used: an unseen button on each point, for mouse, finger, keys and readers.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Point } from "../engine/types.ts";
import { MARGIN, upTo } from "./EmptyBoard.tsx";
import { nameOf, placeOf, pointAt } from "./points.ts";

const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Props {
  size: number;
  /** What is on each point, in words. */
  contents: Map<Point, string>;
  occupied: Set<Point>;
  onPress(point: Point, isTouch: boolean): void;
}

export function Grid({ size, contents, occupied, onPress }: Props) {
  const table = useRef<HTMLTableElement>(null);
  const isTouch = useRef(false);
  const focused = useSignal<Point | undefined>(undefined);
  const inside = (at: number) => Math.min(Math.max(at, 0), size - 1);
  const { x, y } = placeOf(focused.value ?? pointAt(size >> 1, size >> 1));
  const tabStop = pointAt(inside(x), inside(y));

  function onKeyDown(event: KeyboardEvent, point: Point): void {
    isTouch.current = false;
    const [step, from] = [STEPS[event.key], placeOf(point)];
    if (!step || event.altKey) return;
    event.preventDefault();
    const cell = table.current?.rows[inside(from.y + step[1])]?.cells[inside(from.x + step[0])];
    cell?.querySelector("button")?.focus();
  }

  // A click leaves the focus nowhere, so that the arrow keys go on stepping through the study.
  function onMouseDown(event: MouseEvent): void {
    event.preventDefault();
    (document.activeElement as HTMLElement | null)?.blur();
  }

  const button = (point: Point) => (
    <button
      type="button"
      class={occupied.has(point) ? undefined : "vacant"}
      aria-label={`${nameOf(point, size)}, ${contents.get(point) ?? "empty"}`}
      tabIndex={point === tabStop ? 0 : -1}
      onFocus={() => (focused.value = point)}
      onKeyDown={(event) => onKeyDown(event, point)}
      onPointerDown={(event) => (isTouch.current = event.pointerType === "touch")}
      onMouseDown={onMouseDown}
      onClick={() => onPress(point, isTouch.current)}
    />
  );

  const inset = `${(100 * (MARGIN - 0.5)) / (size - 1 + 2 * MARGIN)}%`;
  return (
    <div class="grid" style={{ inset }}>
      {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's own pattern for a grid */}
      <table ref={table} role="grid" aria-label={`Board, ${size} by ${size}`}>
        <tbody>
          {upTo(size).map((y) => (
            <tr key={y}>
              {upTo(size).map((x) => (
                <td key={x}>{button(pointAt(x, y))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
