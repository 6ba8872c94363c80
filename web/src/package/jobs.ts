// The search worker's jobs as promises, in a browser or in Node.

import {
  JobQueue,
  type Kind,
  type ResultOf,
  type StepOf,
  startInBrowser,
  type WorkerStarter,
} from "../engine/jobQueue.ts";
import { startMessage, workerSource } from "../engine/module.ts";
import type { Job } from "../engine/types.ts";
import { refusal } from "./arguments.ts";

/** Gives a thread of Node's what `worker.ts` uses of a browser's worker. */
const WORKER_GLOBALS = `
  const { parentPort } = require("node:worker_threads");
  globalThis.self = globalThis;
  self.postMessage = (message) => parentPort.postMessage(message);
  self.reportError = (error) => { throw error; };
  parentPort.on("message", (data) => self.onmessage({ data }));
`;

const startInNode: WorkerStarter = (onResponse, onError) => {
  // An import would make every bundler for browsers look for this module.
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  // The caller's flags, such as --input-type, are about the caller's own code.
  const worker = new Worker(WORKER_GLOBALS + workerSource, { eval: true, execArgv: [] });
  worker.on("message", onResponse).on("error", onError);
  worker.postMessage(startMessage("search"));
  return worker;
};

export const newQueue = () => new JobQueue("Worker" in globalThis ? startInBrowser : startInNode);

/** The time for a search with these limits. */
export const secondsFor = (seconds?: number, ...otherLimits: (number | undefined)[]) =>
  seconds ?? (otherLimits.some((it) => it !== undefined) ? undefined : 1);

/** An abort, or an error in `onProgress`, cancels the job and rejects. */
export function run<K extends Kind>(
  queue: JobQueue,
  job: Job & { kind: K },
  signal?: AbortSignal,
  onProgress?: (step: StepOf<K>) => void,
): Promise<ResultOf<K>> {
  const listening = new AbortController();
  return new Promise<ResultOf<K>>((resolve, reject) => {
    signal?.throwIfAborted();
    const giveUp = (reason: unknown) => {
      cancel();
      reject(reason);
    };
    const cancel = queue.start(job, {
      progress(step) {
        try {
          onProgress?.(step);
        } catch (error) {
          giveUp(error);
        }
      },
      done: resolve,
      failed: (why, isRefusal) => reject(isRefusal ? refusal(why) : new Error(why)),
    });
    signal?.addEventListener("abort", () => giveUp(signal.reason), { signal: listening.signal });
  }).finally(() => listening.abort());
}
