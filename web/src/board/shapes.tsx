// What stands on the board. All of it is drawn in steps of the grid, around its own point.

import type { ComponentChildren } from "preact";
import type { Colour, Point } from "../engine/types.ts";
import { placeOf, type Stone } from "./points.ts";

/** Something on a point beside the stones, and what a screen reader says of it. */
export interface Marker {
  point: Point;
  kind: "zone" | "offer" | "hint" | "next" | "label" | "best" | "candidate" | "ring" | "forbidden";
  text?: string;
  ariaLabel: string;
}

export function At(props: { point: Point; class: string; children: ComponentChildren }) {
  const { x, y } = placeOf(props.point);
  return (
    <g class={props.class} transform={`translate(${x} ${y})`}>
      {props.children}
    </g>
  );
}

export function Shading() {
  return (
    <defs>
      {["black", "white"].map((colour) => (
        <radialGradient key={colour} id={`${colour}-stone`} cx="0.36" cy="0.3" r="0.75">
          <stop offset="0" class={`${colour}-shine`} />
          <stop offset="1" class={`${colour}-shade`} />
        </radialGradient>
      ))}
    </defs>
  );
}

export function Disc({ colour }: { colour: Colour }) {
  return (
    <>
      <circle class="shadow" cx={0.025} cy={0.05} r={0.465} />
      <circle class="disc" r={0.46} fill={`url(#${colour}-stone)`} />
    </>
  );
}

export function StoneShape({ stone, state, text }: { stone: Stone; state: string; text?: number }) {
  return (
    <At point={stone.point} class={`stone ${stone.colour} ${state}`}>
      <circle class="halo" r={0.53} />
      <Disc colour={stone.colour} />
      {text && <text class={text > 99 ? "long" : undefined}>{text}</text>}
    </At>
  );
}

function shapeOf(kind: Marker["kind"]) {
  if (kind === "zone") return <rect x={-0.5} y={-0.5} width={1} height={1} />;
  if (kind === "forbidden") return <path d="M-.2-.2L.2.2M.2-.2L-.2.2" />;
  // The engine's figures are not round, so that none is taken for a numbered stone.
  if (kind === "best" || kind === "candidate") {
    return <rect x={-0.5} y={-0.29} width={1} height={0.58} rx={0.1} />;
  }
  return <circle r={kind === "label" ? 0.36 : 0.42} />;
}

export function MarkerShape({ marker: { point, kind, text } }: { marker: Marker }) {
  return (
    <At point={point} class={`marker ${kind}`}>
      {shapeOf(kind)}
      {text && <text class={text.length > 2 ? "long" : undefined}>{text}</text>}
    </At>
  );
}
