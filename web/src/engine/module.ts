// The compiled engine, and the workers that run it. Both come out of the page or the package
// itself, so nothing is fetched, and no user's bundler has a file to lose.

/** The bundler puts the source of `worker.ts` here. */
declare const WORKER_SOURCE: string;

export interface Start {
  role: "ui" | "search";
  module: WebAssembly.Module;
  canPause: boolean;
}

/** Whether a running module can be suspended (JSPI). */
export const canPause = "Suspending" in WebAssembly;
export const workerSource = WORKER_SOURCE;

let module: WebAssembly.Module;
let workerUrl: string | undefined;

/** From the module's gzip in base64. It must have finished before any worker starts. */
export async function loadEngine(base64: string): Promise<WebAssembly.Module> {
  // A plain loop is several times as fast as fetching a data URL.
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const unpacked = new Response(
    new Response(packed).body?.pipeThrough(new DecompressionStream("gzip")),
  );
  return (module = await WebAssembly.compile(await unpacked.arrayBuffer()));
}

/** A worker's first message. */
export const startMessage = (role: Start["role"]): Start => ({ role, module, canPause });

export function startWorker(role: Start["role"]): Worker {
  workerUrl ??= URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(workerUrl, { name: role });
  worker.postMessage(startMessage(role));
  return worker;
}
