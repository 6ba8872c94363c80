// Which tool is in use. A narrow window has tabs also for what a wide one always shows.

import { computed, signal } from "@preact/signals";

export type Tab = "moves" | "analysis" | "review" | "solve" | "setup" | "file";

const wide = matchMedia("(min-width: 1100px) and (min-aspect-ratio: 4 / 3)");
export const isWide = signal(wide.matches);
wide.addEventListener("change", () => (isWide.value = wide.matches));

export const chosenTab = signal<Tab>("analysis");

export const isTool = (tab: Tab) => tab !== "moves" && tab !== "file";

export const tab = computed(() =>
  isWide.value && !isTool(chosenTab.value) ? "analysis" : chosenTab.value,
);
