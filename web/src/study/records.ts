// Keeping studies: those in the database, and those in memory that the browser has refused.

import { newQueue } from "../app/queue.ts";
import { call } from "../engine/uiWorker.ts";
import type { StudyEntry } from "../storage/database.ts";
import { readEntries, readStudy, type StudyRecord, writeStudy } from "../storage/studies.ts";
import { askToPersist, dropUnsaved, tryToStore } from "../storage/unsaved.ts";
import { fileName } from "../ui/download.ts";

/** Whatever changes or writes a record takes its turn here. */
export const enqueue = newQueue();

const refused = new Set<StudyRecord>();

export const findRefused = (id: string) => [...refused].find(({ entry }) => entry.id === id);
export const findStudy = async (id: string) => findRefused(id) ?? readStudy(id);

export function discardRefused(record: StudyRecord): void {
  refused.delete(record);
  dropUnsaved(record);
}

/** The latest first. */
export async function listStudies(): Promise<StudyEntry[]> {
  const stored = await readEntries().catch(() => []);
  const all = [...stored, ...[...refused].map(({ entry }) => entry)];
  return [...new Map(all.map((it) => [it.id, it])).values()].sort(
    (a, b) => b.modified - a.modified,
  );
}

export async function sgfOf({ entry, chunks }: StudyRecord): Promise<File> {
  const name = fileName(entry.name, "sgf");
  return new File([(await call("write", name, chunks)).bytes], name);
}

/** Returns whether it is stored. */
export function saveStudy(record: StudyRecord): Promise<boolean> {
  askToPersist();
  async function write(): Promise<void> {
    try {
      await writeStudy(record);
      refused.delete(record);
    } catch (error) {
      refused.add(record);
      throw error;
    }
  }
  return tryToStore(record, write, {
    retry: () => enqueue(async () => refused.has(record) && saveStudy(record)),
    file: () => sgfOf(record),
  });
}
