import { signal } from "@preact/signals";
import type { Colour } from "../engine/types.ts";
import { Segments } from "../ui/fields.tsx";
import { command, study } from "./study.ts";

/** The stone that a click sets up. Without one, it takes stones off. */
export const setupColour = signal<Colour | undefined>("black");

const COLOURS = [
  ["black", "Black"],
  ["white", "White"],
] as const;

export function SetupTool() {
  return (
    <>
      <Segments<Colour | undefined>
        label="A click puts down"
        value={setupColour.value}
        options={[...COLOURS, [undefined, "Nothing"]]}
        onChange={(colour) => (setupColour.value = colour)}
      />
      <Segments<Colour>
        label="To move"
        value={study.value.board.toMove}
        options={COLOURS}
        onChange={(colour) => command({ kind: "toMove", colour })}
      />
      <p class="faint">If this game has moves, it is kept, and the stones start another.</p>
    </>
  );
}
