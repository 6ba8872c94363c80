// What goes into both the page and the npm package.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";
import { getProjectLicenses } from "generate-license-file";

export const read = (path: string) => readFileSync(path, "utf8");

function build(entry: string, options: BuildOptions) {
  const { outputFiles, metafile } = buildSync({
    minify: true,
    ...options,
    entryPoints: [entry],
    outdir: "unused",
    write: false,
    metafile: true,
    bundle: true,
    target: ["chrome111", "firefox121", "safari16.4"],
    // wasm-bindgen's glue names the host once for each import.
    logOverride: { "duplicate-object-key": "silent" },
  });
  const text = (ending: string) =>
    outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
  return { script: text(".js"), style: text(".css"), sources: Object.keys(metafile.inputs) };
}

/** The licences of the npm packages among `sources`, and of the engine's crates. */
async function noticesFor(sources: string[]): Promise<string> {
  const isUsed = (name: string) => sources.some((it) => it.includes(`node_modules/${name}/`));
  const licences = await getProjectLicenses("package.json", { omitVersions: true });
  const texts = licences.flatMap(({ dependencies, content, notices }) => {
    const names = dependencies.filter(isUsed).join(", ");
    return names ? ["-".repeat(79), `From npm: ${names}`, content, ...notices] : [];
  });
  return `${[read("generated/notices.txt"), ...texts].join("\n\n")}\n`;
}

/** A program with the worker's source in it. */
export async function bundle(entry: string, options: BuildOptions = {}) {
  const worker = build("src/engine/worker.ts", {});
  const define = { ...options.define, WORKER_SOURCE: JSON.stringify(worker.script) };
  const { script, style, sources } = build(entry, { ...options, define });
  return { script, style, notices: await noticesFor([...worker.sources, ...sources]) };
}

/** As `loadEngine` takes it. */
export const packedEngine = () =>
  gzipSync(readFileSync("generated/shisan_bg.wasm")).toString("base64");
