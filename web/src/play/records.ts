// Keeping games. An unfinished one stays until it is deleted, and a finished one becomes a study.

import { newQueue } from "../app/queue.ts";
import type { GameState } from "../engine/types.ts";
import { call } from "../engine/uiWorker.ts";
import { announceChange, database, type GameRecord, newId, transact } from "../storage/database.ts";
import { newRecord, type StudyRecord } from "../storage/studies.ts";
import { dropUnsaved, tryToStore, unsaved } from "../storage/unsaved.ts";
import { findStudy, sgfOf } from "../study/records.ts";
import { isoDate } from "../ui/words.ts";

const enqueue = newQueue();
const touched = new Set<GameRecord>();

export function newGameRecord(state: GameState): GameRecord {
  return { id: newId(), revision: "", modified: Date.now(), state, isUnfinished: false };
}

/** The latest first, with those that the browser has refused. */
export async function listGames(): Promise<GameRecord[]> {
  const stored = await database()
    .then((it) => it.getAll("games"))
    .catch(() => []);
  const refused = [...touched].filter((it) => unsaved.peek().has(it));
  const all = new Map([...stored, ...refused].map((it) => [it.id, it]));
  return [...all.values()].sort((a, b) => b.modified - a.modified);
}

/** If another tab has gone on with the game, this one becomes a game of its own. */
async function write(record: GameRecord): Promise<void> {
  const { id, revision } = await transact(async (transaction) => {
    const games = transaction.objectStore("games");
    const found = await games.get(record.id);
    const id = found && found.revision !== record.revision ? newId() : record.id;
    const written = { ...record, id, revision: newId() };
    await games.put(written, id);
    return written;
  });
  Object.assign(record, { id, revision });
  announceChange();
}

/** Returns whether it is stored. */
export function saveGame(record: GameRecord): Promise<boolean> {
  touched.add(record);
  return tryToStore(record, () => enqueue(() => write(record)), {
    retry: () => saveGame(record),
    file: async () => sgfOf(await studyOf(record)),
  });
}

/** Unless another tab has gone on with it. */
export async function removeGame(record: GameRecord): Promise<void> {
  dropUnsaved(record);
  await transact(async (transaction) => {
    const games = transaction.objectStore("games");
    if ((await games.get(record.id))?.revision === record.revision) await games.delete(record.id);
  }).finally(announceChange);
}

/** The study of the game as it stands. Asking twice gives the same one. */
export async function studyOf({ id, state, modified }: GameRecord): Promise<StudyRecord> {
  const studyId = [id, state.person, state.resigned, ...state.actions].join(" ");
  const known = await findStudy(studyId).catch(() => undefined);
  if (known) return known;
  const created = await call("create", { kind: "game", state, date: isoDate(modified) });
  const facts = new Map(created.facts);
  const name = `${facts.get("PB")} – ${facts.get("PW")}, ${facts.get("RE") ?? "unfinished"}`;
  return newRecord(name, created, studyId);
}
