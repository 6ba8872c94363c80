import { Plus } from "lucide-preact";
import { change, settings } from "../app/settings.ts";
import { catalogue, sizeOptions } from "../engine/catalogue.ts";
import type { OpeningRule, Rule, Seat } from "../engine/types.ts";
import { Button } from "../ui/Button.tsx";
import { Segments, Select, Switch } from "../ui/fields.tsx";
import { game, newGame, takeSeat } from "./game.ts";

/** Renju has opening rules of its own, and the other rules share the rest. */
const openingsFor = (rule: Rule, size: number) =>
  catalogue.openings.filter(
    ({ madeFor, sizes }) => (madeFor === "renju") === (rule === "renju") && sizes.includes(size),
  );

function Level() {
  const { level } = settings.value;
  return (
    <label class="field level">
      <span>
        Level <b>{level}</b>
      </span>
      <input
        type="range"
        aria-label="Level"
        min={catalogue.levels[0]}
        max={catalogue.levels.at(-1)}
        value={level}
        onInput={(event) => change({ level: event.currentTarget.valueAsNumber })}
      />
    </label>
  );
}

/** What is played, and by whom. The rule, the size and the opening each start a new game. */
export function GameOptions() {
  const { rule, size, opening, person } = game.value.played;
  // Under an opening rule, the colours are settled only in the game.
  const [first, second] = opening ? ["First", "Second"] : ["Black", "White"];
  return (
    <section class="card" aria-label="Rule and opponent">
      <div class="row even">
        <Select
          label="Rule"
          value={rule}
          options={catalogue.rules}
          onChange={(rule) => newGame({ rule, opening: undefined })}
        />
        <Select
          label="Size"
          value={size}
          options={sizeOptions(catalogue.openings.find(({ id }) => id === opening)?.sizes)}
          onChange={(size) => newGame({ size })}
        />
      </div>
      <Select<OpeningRule | undefined>
        label="Opening"
        value={opening}
        options={[
          [undefined, "Free"],
          ...openingsFor(rule, size).map(({ id, name }) => [id, name] as const),
        ]}
        onChange={(opening) => newGame({ opening })}
      />
      <Segments<Seat | undefined>
        label="You play"
        value={person}
        options={[
          ["opener", first],
          ["responder", second],
          [undefined, "Two people"],
        ]}
        onChange={takeSeat}
      />
      {person && <Level />}
      {rule === "renju" && (
        <Switch
          label="Mark forbidden points"
          isOn={settings.value.crosses}
          onChange={(crosses) => change({ crosses })}
        />
      )}
      <Button primary icon={Plus} onClick={() => newGame()}>
        New game
      </Button>
    </section>
  );
}
