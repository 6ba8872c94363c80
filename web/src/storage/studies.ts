// Studies in the database. Each function throws if the browser refuses, and then changes nothing.

import type { NewStudy } from "../engine/types.ts";
import {
  announceChange,
  database,
  newId,
  type Review,
  type StudyEntry,
  type Transaction,
  transact,
} from "./database.ts";

/** All of a study, so that it can be written afresh whatever has become of the stored one. */
export interface StudyRecord {
  entry: StudyEntry;
  /** A snapshot, and each edit since. Only the engine reads them. */
  chunks: Uint8Array[];
  reviews: Review[];
  /** How many of each the database has, at the entry's revision. */
  stored: { chunks: number; reviews: number };
}

const NOTHING = { chunks: 0, reviews: 0 };

const partsOf = (id: string) => IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY]);

export function newRecord(name: string, { snapshot, node }: NewStudy, id = newId()): StudyRecord {
  const entry = { id, revision: "", name, node, modified: Date.now(), opened: 0 };
  return { entry, chunks: [snapshot], reviews: [], stored: NOTHING };
}

export const readEntries = async () => (await database()).getAll("studies");
export const readEntry = async (id: string) => (await database()).get("studies", id);

async function read(transaction: Transaction, id: string): Promise<StudyRecord | undefined> {
  const [entry, chunks, reviews] = await Promise.all([
    transaction.objectStore("studies").get(id),
    transaction.objectStore("chunks").getAll(partsOf(id)),
    transaction.objectStore("reviews").getAll(partsOf(id)),
  ]);
  const stored = { chunks: chunks.length, reviews: reviews.length };
  return entry && { entry, chunks, reviews, stored };
}

export const readStudy = (id: string) => transact((transaction) => read(transaction, id));

/** Appends what is new. If another tab has changed the study, the record becomes a copy. */
export async function writeStudy(record: StudyRecord): Promise<void> {
  const { entry, chunks, reviews } = record;
  record.entry = await transact(async (transaction) => {
    const found = await transaction.objectStore("studies").get(entry.id);
    const isOurs = found?.revision === entry.revision;
    const { id, name } =
      found && !isOurs ? { id: newId(), name: `${entry.name} (copy)` } : (found ?? entry);
    const written = { ...entry, id, name, revision: newId() };
    const from = isOurs ? record.stored : NOTHING;
    const append = <K extends "chunks" | "reviews">(store: K) =>
      record[store]
        .slice(from[store])
        .map((part, index) => transaction.objectStore(store).put(part, [id, from[store] + index]));
    await Promise.all([
      ...append("chunks"),
      ...append("reviews"),
      transaction.objectStore("studies").put(written, id),
    ]);
    return written;
  });
  record.stored = { chunks: chunks.length, reviews: reviews.length };
  announceChange();
}

/** Puts one snapshot in place of the chunks of a study that is wholly stored. */
export async function compactStudy(record: StudyRecord, snapshot: Uint8Array): Promise<void> {
  const { id, revision } = record.entry;
  const written = await transact(async (transaction) => {
    const found = await transaction.objectStore("studies").get(id);
    if (found?.revision !== revision) return undefined;
    const entry = { ...found, revision: newId() };
    await transaction.objectStore("chunks").delete(partsOf(id));
    await transaction.objectStore("chunks").put(snapshot, [id, 0]);
    await transaction.objectStore("studies").put(entry, id);
    return entry;
  });
  if (!written) return;
  [record.entry, record.chunks] = [written, [snapshot]];
  record.stored = { ...record.stored, chunks: 1 };
  announceChange();
}

async function updateEntry(id: string, changes: (found: StudyEntry) => Partial<StudyEntry>) {
  await transact(async (transaction) => {
    const found = await transaction.objectStore("studies").get(id);
    if (found) await transaction.objectStore("studies").put({ ...found, ...changes(found) }, id);
  });
}

/** A node's id means something only in its own revision. */
export const writePlace = ({ id, revision, node, opened }: StudyEntry) =>
  updateEntry(id, (found) => (found.revision === revision ? { node, opened } : {}));

export const writeName = (id: string, name: string) =>
  updateEntry(id, () => ({ name })).then(announceChange);

/** Returns what it has removed, for `writeStudy` to put back. */
export async function removeStudy(id: string): Promise<StudyRecord | undefined> {
  const removed = await transact(async (transaction) => {
    const record = await read(transaction, id);
    await transaction.objectStore("studies").delete(id);
    await transaction.objectStore("chunks").delete(partsOf(id));
    await transaction.objectStore("reviews").delete(partsOf(id));
    return record;
  });
  announceChange();
  return removed;
}
