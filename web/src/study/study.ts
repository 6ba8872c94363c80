// The open study, as the UI worker last showed it, and the commands that change it.

import { batch, computed, signal } from "@preact/signals";
import { errorMessage, notify, notifyError } from "../app/notices.ts";
import type { Line, NewStudy, StudyCommand, StudyView } from "../engine/types.ts";
import { call, uiWorkerFailures } from "../engine/uiWorker.ts";
import { changeCount, type Review, type StudyEntry } from "../storage/database.ts";
import { openInTab } from "../storage/local.ts";
import {
  compactStudy,
  newRecord,
  readEntry,
  readStudy,
  type StudyRecord,
  writePlace,
} from "../storage/studies.ts";
import { enqueue, findRefused, findStudy, listStudies, saveStudy } from "./records.ts";

/** Each chunk is applied when a study opens, so a study with more than these gets a new snapshot. */
const MAX_CHUNKS = 200;

/** Both are set before anything is rendered. */
export const study = signal(undefined as unknown as StudyView);
export const studyEntry = signal(undefined as unknown as StudyEntry);
/** Of the current line, or else of the line most like it. */
export const review = signal<Review | undefined>(undefined);
/** Why the last command was refused. */
export const commandError = signal<string | undefined>(undefined);
/** It counts the times that another study was opened. */
export const generation = signal(0);

const positionText = computed(() => JSON.stringify(study.value.board.line));
/** Unlike `study`, it stays the same when only a comment or the tree has changed. */
export const position = computed((): Line => JSON.parse(positionText.value));

let record: StudyRecord;
let loadCount = 0;

const apply = (given: StudyCommand) =>
  call(
    "study",
    given,
    record.reviews.map(({ line }) => line),
  );

function display(view: StudyView): void {
  openInTab.set("study", record.entry.id);
  batch(() => {
    [study.value, studyEntry.value, commandError.value] = [view, record.entry, undefined];
    review.value = view.review === undefined ? undefined : record.reviews[view.review];
  });
}

function keepPlace({ node }: StudyView): void {
  record.entry = { ...record.entry, node, opened: Date.now() };
  // The place is no work, so a failure to store it is not worth a message.
  if (!findRefused(record.entry.id)) writePlace(record.entry).catch(() => {});
}

/** An edit is stored before it is shown, so a reload cannot lose what the user has seen. */
async function saveAndDisplay(view: StudyView): Promise<void> {
  const { id } = record.entry;
  // It must change with every edit, even within one tick of the clock.
  const modified = Math.max(Date.now(), record.entry.modified + 1);
  record.entry = { ...record.entry, node: view.node, modified, opened: Date.now() };
  await saveStudy(record);
  display(view);
  if (record.entry.id === id) return;
  notify({
    text: `Another tab has changed this study too. Yours goes on as ${record.entry.name}.`,
  });
}

async function load(next: StudyRecord, node: number | undefined): Promise<StudyView> {
  await call("load", next.chunks, node);
  record = next;
  return apply({ kind: "show" }).finally(() => loadCount++);
}

/** Within a turn of the queue. If the study is damaged it throws, and the open one stays. */
async function switchTo(next: StudyRecord): Promise<void> {
  const view = await load(next, next.entry.node);
  if (next.chunks.length > MAX_CHUNKS && !findRefused(next.entry.id)) {
    // Without room for the snapshot, the chunks do as well.
    await compactStudy(next, await call("snapshot")).catch(() => {});
  }
  keepPlace(view);
  batch(() => {
    display(view);
    generation.value++;
  });
}

/** Stores it too, if it is new. Returns false if the browser has refused that. */
export function openStudy(next: StudyRecord): Promise<boolean> {
  return enqueue(async () => {
    const isStored = Boolean(next.entry.revision) || (await saveStudy(next));
    await switchTo(next);
    return isStored;
  });
}

export const addStudy = (name: string, created: NewStudy) => openStudy(newRecord(name, created));

/** An empty board, which is stored only once it is edited. */
export async function openBlankStudy(): Promise<void> {
  const { rule, size } = study.peek()?.board.line ?? { rule: "freestyle", size: 15 };
  const created = await call("create", { kind: "empty", rule, size });
  await enqueue(() => switchTo(newRecord("New study", created)));
}

export function command(given: StudyCommand): Promise<void> {
  const loadsBefore = loadCount;
  return enqueue(async () => {
    if (loadCount !== loadsBefore) throw new Error("The study has just changed. Try again.");
    const view = await apply(given);
    if (view.chunk.length) {
      record.chunks.push(view.chunk);
      return saveAndDisplay(view);
    }
    keepPlace(view);
    display(view);
  }).catch((error) => void (commandError.value = errorMessage(error)));
}

export function addReview(found: Review): Promise<void> {
  const reviewed = generation.peek();
  return enqueue(async () => {
    if (generation.peek() !== reviewed) return;
    await catchUp().catch(() => {});
    record.reviews.push(found);
    await saveAndDisplay(await apply({ kind: "show" }));
  });
}

/** Takes over what other tabs have stored, unless this one has edits of its own to keep. */
async function catchUp(): Promise<void> {
  const { id, revision } = record.entry;
  const stored = findRefused(id) ? undefined : await readEntry(id);
  if (stored && stored.revision !== revision) {
    const latest = await readStudy(id);
    // A new snapshot of the same study is not loaded, since that would end this tab's undo.
    if (latest?.entry.modified === record.entry.modified) record = latest;
    else if (latest) display(await load(latest, undefined));
  } else {
    studyEntry.value = record.entry = { ...record.entry, name: (stored ?? record.entry).name };
  }
}

async function openLastStudy(): Promise<void> {
  const entries = (await listStudies()).sort((a, b) => b.opened - a.opened);
  const entry = entries.find(({ id }) => id === openInTab.get("study")) ?? entries[0];
  try {
    const last = entry && (await findStudy(entry.id));
    if (last) return void (await openStudy(last));
  } catch (error) {
    notifyError(`${entry?.name} cannot be opened`, error);
  }
  await openBlankStudy();
}

export async function startStudy(): Promise<void> {
  await openLastStudy();
  const follow = () => void (document.hidden || enqueue(catchUp).catch(() => {}));
  changeCount.subscribe(follow);
  document.addEventListener("visibilitychange", follow);
  // A worker that has failed has lost the study. If it cannot even load that, it is not tried again.
  let isReloading = false;
  uiWorkerFailures.subscribe((count) => {
    if (!count || isReloading) return;
    isReloading = true;
    enqueue(() => switchTo(record)).then(
      () => (isReloading = false),
      (error) => notifyError("The study cannot be shown until you reload the page", error),
    );
  });
}
