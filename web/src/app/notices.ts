// Messages that lie over the page until they are dismissed.

import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  isError?: boolean;
}

const MAX_SHOWN = 4;
/** A confirmation goes by itself. */
const BRIEF_MS = 3000;

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

export function notify(notice: Notice): void {
  const kept = notices.peek().filter((it) => it.text !== notice.text);
  notices.value = [...kept, notice].slice(-MAX_SHOWN);
}

/** For when the user leaves the page that they were about. Errors stay. */
export function dismissNotes(): void {
  notices.value = notices.value.filter((it) => it.isError);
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
