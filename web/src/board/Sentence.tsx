import type { Point } from "../engine/types.ts";
import { highlighted, nameOf } from "./points.ts";

/** A point, or quoted text, in which nothing is one. */
const POINT_OR_QUOTE = /("[^"]*"|\b[a-v]\d{1,2}\b)/;

/** The board shows the point while the mouse is on its name. */
export function PointName({ point, size }: { point: Point | undefined; size: number }) {
  return (
    <b
      class="point"
      onPointerEnter={() => (highlighted.value = point)}
      onPointerLeave={() => (highlighted.value = undefined)}
    >
      {nameOf(point, size)}
    </b>
  );
}

/** Words of the library, with their points named as the user counts rows. */
export function Sentence({ text, size }: { text: string; size: number }) {
  const parts = text.split(POINT_OR_QUOTE);
  return (
    <>
      {parts.map((part, index) =>
        index % 2 && !part.startsWith('"') ? <PointName point={part} size={size} /> : part,
      )}
    </>
  );
}
