// Calls to the worker that holds the study and knows the rules. They are answered in order.

import { signal } from "@preact/signals";
import { startWorker } from "./module.ts";
import type { UiWorker } from "./types.ts";

type Method = Exclude<keyof UiWorker, "free" | symbol>;

export interface UiRequest {
  method: Method;
  values: unknown[];
}

export type UiResponse = { value: unknown } | { error: string };

/** How often the worker has failed, and lost what it held. */
export const uiWorkerFailures = signal(0);

const waiting: ((reply: UiResponse) => void)[] = [];
let worker: Worker | undefined;

function start(): Worker {
  const started = startWorker("ui");
  started.onmessage = ({ data }: MessageEvent<UiResponse>) => waiting.shift()?.(data);
  started.onerror = ({ message }) => {
    started.terminate();
    worker = undefined;
    for (const answer of waiting.splice(0)) answer({ error: `the engine has failed (${message})` });
    uiWorkerFailures.value++;
  };
  return started;
}

export function call<M extends Method>(
  method: M,
  ...values: Parameters<UiWorker[M]>
): Promise<ReturnType<UiWorker[M]>> {
  worker ??= start();
  worker.postMessage({ method, values } satisfies UiRequest);
  return new Promise((resolve, reject) => {
    waiting.push((reply) =>
      "error" in reply
        ? reject(new Error(reply.error))
        : resolve(reply.value as ReturnType<UiWorker[M]>),
    );
  });
}
