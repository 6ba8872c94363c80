import { useLayoutEffect, useRef } from "preact/hooks";
import { catalogue } from "../engine/catalogue.ts";
import { Select } from "../ui/fields.tsx";
import { command, generation, study, studyEntry } from "./study.ts";

function title(facts: Map<string, string>): string {
  const players =
    (facts.has("PB") || facts.has("PW")) && `${facts.get("PB") ?? "?"} – ${facts.get("PW") ?? "?"}`;
  return [players, ...["RE", "GN", "EV", "DT"].map((key) => facts.get(key))]
    .filter(Boolean)
    .join(" · ");
}

/** It is written only when another game is shown, or any redrawing would wipe out what is being typed. */
function GameNumber({ number, count }: { number: number; count: number }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.valueAsNumber = number;
  }, [number, generation.value]);
  return (
    <label class="field">
      <span>Game, of {count}</span>
      <input
        ref={input}
        type="number"
        min={1}
        max={count}
        onChange={({ currentTarget: field }) =>
          field.value &&
          field.reportValidity() &&
          command({ kind: "goToGame", number: field.valueAsNumber })
        }
      />
    </label>
  );
}

/** What the file says of the game, its rule, and which of the file's games it is. */
export function GameHeader() {
  const { facts, game, board } = study.value;
  const [number, count] = game;
  const heading = title(new Map(facts));
  return (
    <>
      <h2 class="study-name">{studyEntry.value.name}</h2>
      {heading && <p class="facts">{heading}</p>}
      <div class="row even">
        <Select
          label="Rule"
          value={board.line.rule}
          options={catalogue.rules}
          onChange={(rule) => command({ kind: "rule", rule })}
        />
        {count > 1 && <GameNumber number={number} count={count} />}
      </div>
    </>
  );
}
