// The compiled engine, and the workers that run it. Both come out of the page itself.

/** The bundler puts the source of `worker.ts` here. */
declare const WORKER_SOURCE: string;

export interface Start {
  role: "ui" | "search";
  module: WebAssembly.Module;
  canPause: boolean;
}

/** Whether the browser can suspend a running module (JSPI). */
export const canPause = "Suspending" in WebAssembly;

async function compile(): Promise<WebAssembly.Module> {
  // A plain loop is several times as fast as fetching a data URL.
  const text = atob(document.getElementById("engine")?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const unpacked = new Response(
    new Response(packed).body?.pipeThrough(new DecompressionStream("gzip")),
  );
  return WebAssembly.compile(await unpacked.arrayBuffer());
}

const source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
let module: WebAssembly.Module;

/** It must have finished before any worker starts. */
export async function loadEngine(): Promise<void> {
  module = await compile();
}

export function startWorker(role: Start["role"]): Worker {
  const worker = new Worker(source, { name: role });
  worker.postMessage({ role, module, canPause } satisfies Start);
  return worker;
}
