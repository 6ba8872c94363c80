// Jobs for one worker that searches. It does one at a time, and starts when it is first needed.

import { canPause, startWorker } from "./module.ts";
import type { Done, Job, Progress, SearchResponse } from "./types.ts";

export type Kind = Job["kind"];
export type StepOf<K> = Extract<Progress, { kind: K }>["value"];
export type ResultOf<K extends Kind> = { [It in Done as It["kind"]]: It["value"] }[K];

interface Listener<Step, Result> {
  progress?(value: Step): void;
  done(value: Result): void;
  /** The engine has refused the job, or else the worker is lost. */
  failed(why: string, isRefusal: boolean): void;
}

interface QueuedJob {
  job: Job;
  /** Gone once the job is cancelled. */
  listener?: Listener<unknown, unknown>;
}

/** What a browser's worker and Node's have in common. */
export interface SearchWorker {
  postMessage(message: Job | "stop"): void;
  terminate(): void;
  /** Whether Node waits for the worker before it exits. */
  ref?(): void;
  unref?(): void;
}

export type WorkerStarter = (
  onResponse: (response: SearchResponse) => void,
  onError: (error: { message: string }) => void,
) => SearchWorker;

export const startInBrowser: WorkerStarter = (onResponse, onError) => {
  const worker = startWorker("search");
  worker.onmessage = ({ data }) => onResponse(data);
  worker.onerror = ({ message }) => onError({ message: message ?? "its worker could not start" });
  return worker;
};

export class JobQueue {
  readonly #starter: WorkerStarter;
  readonly #waiting: QueuedJob[] = [];
  #running: QueuedJob | undefined;
  #worker: SearchWorker | undefined;

  constructor(starter: WorkerStarter) {
    this.#starter = starter;
  }

  /**
   * Starts a job, and returns what cancels it. After that the listener is not called again. So a
   * job that an effect starts and cancels can never answer for a position that has been left.
   */
  start<K extends Kind>(
    job: Job & { kind: K },
    listener: Listener<StepOf<K>, ResultOf<K>>,
  ): () => void {
    const request: QueuedJob = { job, listener };
    this.#waiting.push(request);
    this.#runNext();
    return () => this.#cancel(request);
  }

  /** Ends the worker, and fails every job. */
  close(why: string): void {
    const waiting = this.#waiting.splice(0);
    this.#endWorker(why);
    for (const { listener } of waiting) listener?.failed(why, false);
  }

  #onResponse(response: SearchResponse, isRefusal = true): void {
    const listener = this.#running?.listener;
    if ("progress" in response) {
      listener?.progress?.(response.progress.value);
      return;
    }
    this.#running = undefined;
    if ("done" in response) listener?.done(response.done.value);
    else listener?.failed(response.failed, isRefusal);
    this.#runNext();
  }

  #startWorker(): SearchWorker {
    // A worker that was ended may still have messages on their way.
    const isCurrent = () => this.#worker === worker;
    const worker = this.#starter(
      (response) => isCurrent() && this.#onResponse(response),
      ({ message }) => isCurrent() && this.#endWorker(`the engine has failed (${message})`),
    );
    return worker;
  }

  #endWorker(why: string): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#onResponse({ failed: why }, false);
  }

  #runNext(): void {
    if (this.#running) return;
    this.#running = this.#waiting.shift();
    if (!this.#running) {
      this.#worker?.unref?.();
      return;
    }
    try {
      this.#worker ??= this.#startWorker();
    } catch (error) {
      this.#endWorker(`the engine cannot start (${error})`);
      return;
    }
    this.#worker.ref?.();
    this.#worker.postMessage(this.#running.job);
  }

  #cancel(request: QueuedJob): void {
    if (!request.listener) return;
    request.listener = undefined;
    if (request !== this.#running) {
      if (this.#waiting.includes(request)) this.#waiting.splice(this.#waiting.indexOf(request), 1);
    } else if (canPause) {
      this.#worker?.postMessage("stop");
    } else {
      this.#endWorker("cancelled");
    }
  }
}
