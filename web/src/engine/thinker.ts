// Jobs for the worker that searches. It does one at a time.

import { canPause, startWorker } from "./module.ts";
import type { Done, Job, News, Progress } from "./types.ts";

type Kind = Job["kind"];
type ValueOf<Union extends Done | Progress, K> = Extract<Union, { kind: K }>["value"];

interface Listener<Step, Result> {
  progress?(value: Step): void;
  done(value: Result): void;
  failed(why: string): void;
}

interface Request {
  job: Job;
  /** Gone once the job is cancelled. */
  listener?: Listener<unknown, unknown>;
}

const queue: Request[] = [];
let running: Request | undefined;
let worker: Worker | undefined;

function hear(news: News): void {
  if ("progress" in news) {
    running?.listener?.progress?.(news.progress.value);
    return;
  }
  const listener = running?.listener;
  running = undefined;
  if ("done" in news) listener?.done(news.done.value);
  else listener?.failed(news.failed);
  runNext();
}

function endWorker(why: string): void {
  if (worker) [worker.onmessage, worker.onerror] = [null, null];
  worker?.terminate();
  worker = undefined;
  hear({ failed: why });
}

function runNext(): void {
  if (running) return;
  running = queue.shift();
  if (!running) return;
  worker ??= startWorker("thinker");
  worker.onmessage = ({ data }: MessageEvent<News>) => hear(data);
  worker.onerror = ({ message }) => endWorker(`the engine has failed (${message})`);
  worker.postMessage(running.job);
}

function cancel(request: Request): void {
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
 * Starts a job, and returns what cancels it. After that the listener hears nothing more. So a job
 * that an effect starts and cancels can never answer for a position that has been left.
 */
export function think<K extends Kind>(
  job: Job & { kind: K },
  listener: Listener<ValueOf<Progress, K>, ValueOf<Done, K>>,
): () => void {
  const request: Request = { job, listener };
  queue.push(request);
  runNext();
  return () => cancel(request);
}
