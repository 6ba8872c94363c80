// What the search worker's Rust calls in JavaScript. `engine/src/host.rs` is the other side.

import type { Job, SearchResponse } from "./types.ts";

/** Far below the 200 ms in which a search must stop, and far above what a pause costs. */
const PAUSE_EVERY_MS = 20;

let job: Job | undefined;
let cancelled = false;
let nextPause = Number.POSITIVE_INFINITY;

/** Lets the waiting messages in. A timer would do too, but takes milliseconds. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      nextPause = performance.now() + PAUSE_EVERY_MS;
      resolve();
    };
    port2.postMessage(null);
  });
}

export let pause: unknown = () => {};

/** It must come before the module is instantiated. */
export function allowPauses(): void {
  pause = new WebAssembly.Suspending(nextTask);
  nextPause = 0;
}

export function giveJob(next: Job): void {
  [job, cancelled] = [next, false];
}

export function cancel(): void {
  cancelled = true;
}

export const takeJob = () => job;
export const post = (response: SearchResponse) => postMessage(response);
export const isPauseDue = () => performance.now() >= nextPause;
export const isCancelled = () => cancelled;
