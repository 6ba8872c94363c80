// Messages that lie over the page until they are dismissed.

import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  isError?: boolean;
  undo?: () => void;
}

const MAX_SHOWN = 4;
/** A confirmation goes by itself. */
const BRIEF_MS = 3000;

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

/** Only the latest change can be undone, so an earlier offer goes. */
export function notify(notice: Notice): void {
  const kept = notices.peek().filter((it) => it.text !== notice.text && !(it.undo && notice.undo));
  notices.value = [...kept, notice].slice(-MAX_SHOWN);
}

/** For when the user has gone on working, and undoing would lose that. */
export function withdrawUndo(): void {
  if (notices.peek().some((it) => it.undo)) notices.value = notices.peek().filter((it) => !it.undo);
}

/** For when the user leaves the page that they were about. Errors and offers stay. */
export function dismissNotes(): void {
  notices.value = notices.value.filter((it) => it.isError || it.undo);
}

export function notifyBriefly(text: string): void {
  const notice = { text };
  notify(notice);
  setTimeout(() => dismiss(notice), BRIEF_MS);
}

/** What was thrown, as a whole sentence. */
export function errorMessage(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return /[.?]$/.test(text) ? text : `${text}.`;
}

export function notifyError(what: string, error: unknown): void {
  notify({ text: `${what}: ${errorMessage(error)}`, isError: true });
}
