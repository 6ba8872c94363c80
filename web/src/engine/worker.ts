// The program of both workers. The first message says which of them this one is.

import { initSync, UiWorker } from "../../generated/shisan.js";
import * as host from "./host.ts";
import type { Start } from "./module.ts";
import type { Job } from "./types.ts";
import type { UiRequest, UiResponse } from "./uiWorker.ts";

// After a trap the module's state is unknown. So that is left uncaught, and the page starts afresh.
const isTrap = (error: unknown) =>
  error instanceof WebAssembly.RuntimeError || error instanceof RangeError;

function serveUi({ module }: Start): void {
  initSync({ module });
  const uiWorker = new UiWorker();
  self.onmessage = ({ data: { method, values } }: MessageEvent<UiRequest>) => {
    try {
      postMessage({
        value: Reflect.apply(uiWorker[method], uiWorker, values),
      } satisfies UiResponse);
    } catch (error) {
      if (isTrap(error)) throw error;
      postMessage({ error: (error as Error).message } satisfies UiResponse);
    }
  };
}

function serveSearch({ module, canPause }: Start): void {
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
  data.role === "ui" ? serveUi(data) : serveSearch(data);
