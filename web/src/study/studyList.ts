// What the user does with the list of studies.

import { signal } from "@preact/signals";
import { errorMessage } from "../app/notices.ts";
import { announceChange, type StudyEntry } from "../storage/database.ts";
import { removeStudy, type StudyRecord, writeName } from "../storage/studies.ts";
import { retryUnsaved } from "../storage/unsaved.ts";
import { downloadAll } from "../ui/download.ts";
import { discardRefused, enqueue, findRefused, findStudy, saveStudy, sgfOf } from "./records.ts";
import { openBlankStudy, openStudy, studyEntry } from "./study.ts";

/** They have left the database, to make room, and can be brought back until the page is closed. */
export const deletedStudies = signal<StudyRecord[]>([]);

async function recordOf({ id }: StudyEntry): Promise<StudyRecord> {
  const record = await enqueue(() => findStudy(id));
  if (!record) throw new Error("another tab has deleted it");
  return record;
}

export async function openListed(entry: StudyEntry): Promise<void> {
  if (entry.id !== studyEntry.peek().id) await openStudy(await recordOf(entry));
}

export function renameStudy({ id }: StudyEntry, name: string): Promise<void> {
  return enqueue(async () => {
    const refused = findRefused(id);
    if (refused) refused.entry = { ...refused.entry, name };
    if (refused?.entry.revision === "") announceChange();
    else await writeName(id, name);
  });
}

export async function deleteStudy({ id }: StudyEntry): Promise<void> {
  await enqueue(async () => {
    const refused = findRefused(id);
    const stored = refused?.entry.revision === "" ? undefined : await removeStudy(id);
    if (refused) discardRefused(refused);
    // The refused record holds all of the stored one, unless another tab has changed that.
    const isContained = refused?.entry.revision === stored?.entry.revision;
    const deleted = [refused, isContained ? undefined : stored].filter((it) => it !== undefined);
    deletedStudies.value = [...deleted, ...deletedStudies.value];
  });
  if (id === studyEntry.peek().id) await openBlankStudy();
  retryUnsaved();
}

export async function bringBackStudy(record: StudyRecord): Promise<void> {
  deletedStudies.value = deletedStudies.value.filter((it) => it !== record);
  await enqueue(() => saveStudy(record));
}

/** One that is damaged does not hold up the others. */
export async function downloadStudies(entries: StudyEntry[]): Promise<void> {
  const [files, faults] = [[] as File[], [] as string[]];
  for (const entry of entries) {
    await recordOf(entry)
      .then(sgfOf)
      .then(
        (file) => files.push(file),
        (error) => faults.push(`${entry.name} is left out: ${errorMessage(error)}`),
      );
  }
  if (files.length) await downloadAll(files);
  if (faults.length) throw new Error(faults.join(" "));
}
