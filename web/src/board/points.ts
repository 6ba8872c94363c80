// A `Point` is the library's name for it, with rows from the top. Only what is shown is turned.

import { signal } from "@preact/signals";
import { settings } from "../app/settings.ts";
import type { Colour, Line, Point } from "../engine/types.ts";

const A = "a".charCodeAt(0);

export const columnName = (x: number) => String.fromCharCode(A + x);
export const pointAt = (x: number, y: number): Point => `${columnName(x)}${y + 1}`;
export const placeOf = (point: Point) => ({
  x: point.charCodeAt(0) - A,
  y: Number(point.slice(1)) - 1,
});

export const rowName = (y: number, size: number) =>
  settings.value.rows === "bottom" && y < size ? size - y : y + 1;

/** As the user counts rows. */
export function nameOf(point: Point | undefined, size: number): string {
  if (!point) return "pass";
  const { x, y } = placeOf(point);
  return `${columnName(x)}${rowName(y, size)}`;
}

/** The point whose name the mouse is on, somewhere in the text. */
export const highlighted = signal<Point | undefined>(undefined);

export interface Stone {
  point: Point;
  colour: Colour;
  number?: number;
}

export const opponent = (colour: Colour): Colour => (colour === "black" ? "white" : "black");

export function stonesOf({ setup, moves }: Line): Stone[] {
  const played = moves.flatMap(({ colour, point }, index) =>
    point ? [{ point, colour, number: index + 1 }] : [],
  );
  return [...setup.map(([colour, point]) => ({ point, colour })), ...played];
}

/** The stones of a line that is only previewed, numbered from 1. */
export const alternating = (points: Point[], first: Colour): Stone[] =>
  points.map((point, index) => ({
    point,
    colour: index % 2 ? opponent(first) : first,
    number: index + 1,
  }));
