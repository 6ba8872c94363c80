import type { OutlineNode } from "../engine/types.ts";

export interface Placed {
  node: OutlineNode;
  column: number;
  lane: number;
  parent: Placed | undefined;
}

/**
 * A column for each depth, and a lane for each variation: the first that is free all along it.
 * The outline has each node before its children, so an unbranched run is a stretch of it.
 */
export function layOut(outline: OutlineNode[]): Placed[] {
  const placed = new Map<number | undefined, Placed>();
  const firstFreeLane: number[] = [];
  for (let start = 0, end = 1; start < outline.length; start = end++) {
    while (end < outline.length && outline[end]?.parent === outline[end - 1]?.id) end++;
    const run = outline.slice(start, end);
    const fork = placed.get(run[0]?.parent);
    const first = fork ? fork.column + 1 : 0;
    const lane = Math.max(0, ...firstFreeLane.slice(fork?.column, first + run.length));
    // The line that leads down to it takes room too.
    if (fork) firstFreeLane[fork.column] = lane + 1;
    run.forEach((node, index) => {
      firstFreeLane[first + index] = lane + 1;
      placed.set(node.id, { node, column: first + index, lane, parent: placed.get(node.parent) });
    });
  }
  return [...placed.values()];
}
