import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import { notifyError } from "../app/notices.ts";
import { ruleName } from "../engine/catalogue.ts";
import type { GameRecord } from "../storage/database.ts";
import { useStored } from "../storage/useStored.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { DeletedRow } from "../ui/DeletedRow.tsx";
import { dateAndTime } from "../ui/words.ts";
import { continueGame, gameId } from "./game.ts";
import { listGames, removeGame, saveGame } from "./records.ts";

const nameOf = ({ state }: GameRecord) => `${ruleName(state.rule)}, ${state.actions.length} turns`;

/** Those that were left for a new game, or that another tab is playing. */
export function UnfinishedGames() {
  const games = useStored(listGames).filter((it) => it.isUnfinished && it.id !== gameId.value);
  const deleted = useSignal<GameRecord[]>([]);
  const remove = (game: GameRecord) =>
    removeGame(game).then(
      () => (deleted.value = [...deleted.value, game]),
      (error) => notifyError("The game cannot be deleted", error),
    );
  function bringBack(game: GameRecord): void {
    deleted.value = deleted.value.filter((it) => it !== game);
    saveGame(game);
  }
  if (!games.length && !deleted.value.length) return null;
  return (
    <section class="card">
      <h2 class="faint">Unfinished games</h2>
      <ul class="stored-list" aria-label="Unfinished games">
        {deleted.value.map((game) => (
          <DeletedRow key={game} name={nameOf(game)} onUndo={() => bringBack(game)} />
        ))}
        {games.map((game) => (
          <li key={game.id}>
            <p>
              {nameOf(game)} <small>{dateAndTime(game.modified)}</small>
            </p>
            <Button onClick={() => continueGame(game)}>Continue</Button>
            <IconButton icon={Trash2} label="Delete" onClick={() => remove(game)} />
          </li>
        ))}
      </ul>
    </section>
  );
}
