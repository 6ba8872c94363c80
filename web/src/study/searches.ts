// What the engine does for the study. Each search is an effect, so it ends when its position is left.

import { computed, effect, type Signal, signal } from "@preact/signals";
import { notifyError } from "../app/notices.ts";
import { page } from "../app/pages.ts";
import { setting } from "../app/settings.ts";
import { startJob } from "../engine/searchWorker.ts";
import type { Analysis, Line, ReviewedMove, Solved } from "../engine/types.ts";
import { download } from "../ui/download.ts";
import { preview } from "./preview.ts";
import { addReview, generation, position, study } from "./study.ts";
import { tab } from "./tabs.ts";

export const analysis = signal<Analysis | undefined>(undefined);

/** The job that runs in place of the analysis, and how far it has come. */
export type Task =
  { kind: "solve" | "prove"; line: Line } | { kind: "review"; line: Line; ms: number };
export const task = signal<Task | undefined>(undefined);
export const progress = signal(0);

export const solved = signal<Solved | undefined>(undefined);

const isVisible = signal(!document.hidden);
const [isWanted, lineCount] = [setting("analyse"), setting("lines")];
const isOver = computed(() => Boolean(study.value.board.outcome));

function analyse() {
  const isShown = page.value === "study" && tab.value === "analysis" && isVisible.value;
  if (!isShown || !isWanted.value || isOver.value || task.value) return undefined;
  const show = (found: Analysis) => (analysis.value = found);
  return startJob(
    { kind: "analyse", line: position.value, count: lineCount.value },
    { progress: show, done: show, failed: (why) => notifyError("The analysis has ended", why) },
  );
}

function runTask() {
  const job = task.value;
  if (!job) return undefined;
  progress.value = 0;
  const listener = <T>(use: (value: T) => void) => ({
    progress: (value: number) => (progress.value = value),
    done(value: T) {
      use(value);
      task.value = undefined;
    },
    failed(why: string) {
      notifyError("The search has ended", why);
      task.value = undefined;
    },
  });
  switch (job.kind) {
    case "review":
      return startJob(
        job,
        listener((moves: ReviewedMove[]) => addReview({ line: job.line, moves })),
      );
    case "solve":
      return startJob({ kind: "solve", line: job.line }, listener(showSolution));
    case "prove":
      return startJob(
        { kind: "prove", line: job.line },
        listener((sgf: string) => download("proof.sgf", sgf)),
      );
  }
}

function showSolution(found: Solved): void {
  solved.value = found;
  const points = found.steps.map(([, point]) => point);
  preview.value = points.length ? { points, count: points.length } : undefined;
}

/** Drops results, and the tasks that would bring more of them. */
function clearResults(results: Signal<unknown>[], kinds: Task["kind"][]): void {
  for (const result of results) result.value = undefined;
  if (kinds.some((kind) => kind === task.peek()?.kind)) task.value = undefined;
}

export function startSearches(): void {
  document.addEventListener("visibilitychange", () => (isVisible.value = !document.hidden));
  position.subscribe(() => clearResults([analysis, preview, solved], ["solve", "prove"]));
  generation.subscribe(() => clearResults([preview], ["review"]));
  tab.subscribe(() => clearResults([preview], []));
  // The other pages need the engine.
  page.subscribe(() => clearResults([], ["solve", "prove", "review"]));
  effect(analyse);
  effect(runTask);
}
