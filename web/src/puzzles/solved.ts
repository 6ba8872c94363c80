// Which puzzles are solved. Each is stored by itself, so tabs cannot overwrite each other's.

import { signal } from "@preact/signals";
import { announceChange, changeCount, database, transact } from "../storage/database.ts";
import { tryToStore } from "../storage/unsaved.ts";

export const solvedIds = signal(new Set<string>());

const add = (ids: string[]) => (solvedIds.value = new Set([...solvedIds.peek(), ...ids]));

/** Returns whether they are stored. */
export function markSolved(ids: string[]): Promise<boolean> {
  add(ids);
  return tryToStore(solvedIds, async () => {
    await transact(async (transaction) => {
      const store = transaction.objectStore("solvedPuzzles");
      await Promise.all([...solvedIds.peek()].map((id) => store.put(true, id)));
    });
    announceChange();
  });
}

export function watchSolved(): void {
  const read = async () => add(await (await database()).getAllKeys("solvedPuzzles"));
  changeCount.subscribe(() => void read().catch(() => {}));
}
