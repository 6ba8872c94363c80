// Points as callers give them. A name is passed on as it is, for the crate to read.

import * as v from "valibot";
import * as wasm from "../../generated/shisan.js";
import { checked, refusing, whole } from "./arguments.ts";

const NAME = v.pipe(v.string(), v.maxLength(8, 'expected a name such as "h8"'));
/** Far more than any board has room for. */
const TEXT = v.pipe(v.string(), v.maxLength(10_000, "there are too many"));
const LIST = v.array(v.unknown(), 'expected a text such as "h8 i9", or an array');

export const sizeSchema = () => whole(...wasm.ranges().sizes);

export function nameOf(point: unknown, size: number): string {
  if (typeof point === "string") return checked("point", NAME, point);
  const at = whole(0, size - 1);
  const pair = v.strictTuple([at, at], 'expected a name such as "h8", or [x, y]');
  return wasm.pointName(...checked("point", pair, point));
}

export function namesOf(points: unknown, size: number): string[] {
  if (typeof points !== "string")
    return checked("points", LIST, points).map((it) => nameOf(it, size));
  return refusing(() => wasm.parsePoints(checked("points", TEXT, points)));
}
