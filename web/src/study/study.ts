// The study, as the UI worker last showed it, and the commands that change it.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import * as v from "valibot";
import { errorMessage, notify, withdrawUndo } from "../app/notices.ts";
import { restore, store } from "../app/storage.ts";
import type { Line, StudyCommand, StudyView } from "../engine/types.ts";
import { call, uiWorkerFailures } from "../engine/uiWorker.ts";

const Stored = v.object({ sgf: v.string(), node: v.number() });
const EDITS: StudyCommand["kind"][] = ["play", "comment", "promote", "stone", "toMove"];

/** It is set before anything is rendered. */
export const study = signal(undefined as unknown as StudyView);
/** Why the last command was refused. */
export const commandError = signal<string | undefined>(undefined);
/** It counts the times that the whole study was replaced. */
export const generation = signal(0);

const positionText = computed(() => JSON.stringify(study.value.board.line));
/** Unlike `study`, it stays the same when only a comment or the tree has changed. */
export const position = computed((): Line => JSON.parse(positionText.value));

let hasUnstoredEdits = false;

function display(view: StudyView): void {
  batch(() => ([study.value, commandError.value] = [view, undefined]));
  if (view.sgf) store("study", { sgf: view.sgf, node: view.node });
}

export async function command(given: StudyCommand): Promise<void> {
  try {
    display(await call("study", given));
    if (!EDITS.includes(given.kind)) return;
    hasUnstoredEdits = !study.value.sgf;
    withdrawUndo();
  } catch (error) {
    commandError.value = errorMessage(error);
  }
}

/** Shows the study that `change` gives, and offers the last one back. If that fails, nothing changes. */
export async function replaceBy(change: Promise<StudyView>, text: string): Promise<StudyView> {
  const { isBlank } = study.value;
  const view = await change;
  batch(() => {
    display(view);
    generation.value++;
  });
  if (!isBlank) notify({ text, undo: () => replaceStudy({ kind: "undo" }) });
  return view;
}

export async function replaceStudy(given: StudyCommand): Promise<void> {
  const text = given.kind === "delete" ? "The branch is deleted." : "This replaces the last study.";
  await replaceBy(call("study", given), text).catch(
    (error) => (commandError.value = errorMessage(error)),
  );
}

export function markSaved(): void {
  hasUnstoredEdits = false;
}

async function restoreStudy(): Promise<void> {
  const check = (value: unknown) => call("study", { kind: "restore", ...v.parse(Stored, value) });
  study.value =
    (await restore("study", check)) ?? (await call("study", { kind: "step", nodes: 0 }));
}

export async function startStudy(): Promise<void> {
  await restoreStudy();
  // Once only, since a worker that cannot start would fail for ever.
  effect(() => {
    if (uiWorkerFailures.value === 1) untracked(restoreStudy);
  });
  addEventListener("beforeunload", (event) => hasUnstoredEdits && event.preventDefault());
}
