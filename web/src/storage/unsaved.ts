// Work that the browser has refused to store. It stays in memory, to be tried again or downloaded.

import { signal } from "@preact/signals";
import { errorMessage } from "../app/notices.ts";

interface Rescue {
  retry(): unknown;
  file?(): Promise<File>;
}

export const unsaved = signal(new Map<unknown, Rescue & { why: string }>());

let writesUnderWay = 0;
let hasAskedToPersist = false;

/** Without it, a browser that is short of space may clear what it has stored. */
export function askToPersist(): void {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

export function dropUnsaved(key: unknown): void {
  const rest = new Map(unsaved.peek());
  if (rest.delete(key)) unsaved.value = rest;
}

/** Returns whether it is stored. A later write under the same key must include this one. */
export async function tryToStore(
  key: unknown,
  write: () => unknown,
  rescue: Rescue = { retry: () => tryToStore(key, write) },
): Promise<boolean> {
  writesUnderWay++;
  try {
    await write();
    dropUnsaved(key);
    return true;
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const why = isFull ? "its storage is full." : errorMessage(error);
    unsaved.value = new Map(unsaved.peek()).set(key, { ...rescue, why });
    return false;
  } finally {
    writesUnderWay--;
  }
}

export function retryUnsaved(): void {
  for (const { retry } of unsaved.peek().values()) retry();
}

addEventListener("beforeunload", (event) => {
  const hasWork = [...unsaved.peek().values()].some(({ file }) => file);
  if (hasWork || writesUnderWay) event.preventDefault();
});
