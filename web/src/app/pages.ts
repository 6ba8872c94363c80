// Which page shows. The address names it, so that the browser's Back and Reload work.

import { signal } from "@preact/signals";

export const PAGES = ["play", "study", "puzzles", "learn"] as const;
export type Page = (typeof PAGES)[number];

export const page = signal<Page>("play");

export function show(next: Page): void {
  if (page.peek() !== next) location.hash = next;
  page.value = next;
}

/** Any other end of an address is a shared position. It is taken once, and not again on a reload. */
export async function followAddress(openLink: (link: string) => Promise<void>): Promise<void> {
  const hash = location.hash.slice(1);
  const named = PAGES.find((name) => name === (hash || "play"));
  page.value = named ?? "study";
  if (named) return;
  history.replaceState(null, "", "#study");
  await openLink(hash);
}
