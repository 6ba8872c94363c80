// The program of both workers. The first message says which of them this one is.

import { Desk, initSync } from "../../generated/shisan.js";
import type { DeskCall, DeskReply } from "./desk.ts";
import * as host from "./host.ts";
import type { Start } from "./module.ts";
import type { Job } from "./types.ts";

// After a trap the module's state is unknown. So that is left uncaught, and the page starts afresh.
const isTrap = (error: unknown) =>
  error instanceof WebAssembly.RuntimeError || error instanceof RangeError;

function serveDesk({ module }: Start): void {
  initSync({ module });
  const desk = new Desk();
  self.onmessage = ({ data: { method, values } }: MessageEvent<DeskCall>) => {
    try {
      postMessage({ value: Reflect.apply(desk[method], desk, values) } satisfies DeskReply);
    } catch (error) {
      if (isTrap(error)) throw error;
      postMessage({ error: (error as Error).message } satisfies DeskReply);
    }
  };
}

function serveThinker({ module, canPause }: Start): void {
  if (canPause) host.allowPauses();
  const exports = initSync({ module });
  const work = canPause ? WebAssembly.promising(exports.work) : async () => exports.work();
  self.onmessage = ({ data }: MessageEvent<Job | "stop">) => {
    if (data === "stop") return host.cancel();
    host.giveJob(data);
    work().catch(reportError);
  };
}

self.onmessage = ({ data }: MessageEvent<Start>) =>
  data.role === "desk" ? serveDesk(data) : serveThinker(data);
