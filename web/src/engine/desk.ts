// Calls to the worker that holds the study and knows the rules. They are answered in order.

import { signal } from "@preact/signals";
import { startWorker } from "./module.ts";
import type { Desk } from "./types.ts";

type Method = Exclude<keyof Desk, "free" | symbol>;

export interface DeskCall {
  method: Method;
  values: unknown[];
}

export type DeskReply = { value: unknown } | { error: string };

/** How often the worker has failed, and lost what it held. */
export const deskFailures = signal(0);

const waiting: ((reply: DeskReply) => void)[] = [];
let worker: Worker | undefined;

function start(): Worker {
  const started = startWorker("desk");
  started.onmessage = ({ data }: MessageEvent<DeskReply>) => waiting.shift()?.(data);
  started.onerror = ({ message }) => {
    started.terminate();
    worker = undefined;
    for (const answer of waiting.splice(0)) answer({ error: `the engine has failed (${message})` });
    deskFailures.value++;
  };
  return started;
}

export function ask<M extends Method>(
  method: M,
  ...values: Parameters<Desk[M]>
): Promise<ReturnType<Desk[M]>> {
  worker ??= start();
  worker.postMessage({ method, values } satisfies DeskCall);
  return new Promise((resolve, reject) => {
    waiting.push((reply) =>
      "error" in reply
        ? reject(new Error(reply.error))
        : resolve(reply.value as ReturnType<Desk[M]>),
    );
  });
}
