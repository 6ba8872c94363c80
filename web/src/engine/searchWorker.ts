// Jobs for the worker that searches. It does one at a time.

import { canPause, startWorker } from "./module.ts";
import type { Done, Job, Progress, SearchResponse } from "./types.ts";

type Kind = Job["kind"];
type ValueOf<Union extends Done | Progress, K> = Extract<Union, { kind: K }>["value"];

interface Listener<Step, Result> {
  progress?(value: Step): void;
  done(value: Result): void;
  failed(why: string): void;
}

interface QueuedJob {
  job: Job;
  /** Gone once the job is cancelled. */
  listener?: Listener<unknown, unknown>;
}

const queue: QueuedJob[] = [];
let running: QueuedJob | undefined;
let worker: Worker | undefined;

function onResponse(response: SearchResponse): void {
  if ("progress" in response) {
    running?.listener?.progress?.(response.progress.value);
    return;
  }
  const listener = running?.listener;
  running = undefined;
  if ("done" in response) listener?.done(response.done.value);
  else listener?.failed(response.failed);
  runNext();
}

function endWorker(why: string): void {
  if (worker) [worker.onmessage, worker.onerror] = [null, null];
  worker?.terminate();
  worker = undefined;
  onResponse({ failed: why });
}

function runNext(): void {
  if (running) return;
  running = queue.shift();
  if (!running) return;
  worker ??= startWorker("search");
  worker.onmessage = ({ data }: MessageEvent<SearchResponse>) => onResponse(data);
  worker.onerror = ({ message }) => endWorker(`the engine has failed (${message})`);
  worker.postMessage(running.job);
}

function cancel(request: QueuedJob): void {
  if (!request.listener) return;
  request.listener = undefined;
  if (request !== running) {
    if (queue.includes(request)) queue.splice(queue.indexOf(request), 1);
  } else if (canPause) {
    worker?.postMessage("stop");
  } else {
    endWorker("cancelled");
  }
}

/**
 * Starts a job, and returns what cancels it. After that the listener is not called again. So a job
 * that an effect starts and cancels can never answer for a position that has been left.
 */
export function startJob<K extends Kind>(
  job: Job & { kind: K },
  listener: Listener<ValueOf<Progress, K>, ValueOf<Done, K>>,
): () => void {
  const request: QueuedJob = { job, listener };
  queue.push(request);
  runNext();
  return () => cancel(request);
}
