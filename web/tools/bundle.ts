// Puts the page, its worker and the engine into dist/shisan.html. `tools/package-web` runs it.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";

const OUTPUT = "../dist/shisan.html";
const MAX_BYTES = 15_000_000;

const read = (path: string) => readFileSync(path, "utf8");

function bundle(entry: string, options: BuildOptions = {}) {
  const { outputFiles } = buildSync({
    ...options,
    entryPoints: [entry],
    outdir: "unused",
    write: false,
    bundle: true,
    minify: true,
    target: ["chrome111", "firefox121", "safari16.4"],
    // wasm-bindgen's glue names the host once for each import.
    logOverride: { "duplicate-object-key": "silent" },
  });
  return (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
}

/** Shisan's own, and those of the libraries in the page. */
function licences(): string {
  const names = Object.keys(JSON.parse(read("package.json")).dependencies);
  const texts = names.map((name) => {
    const folder = `node_modules/${name}`;
    const file = readdirSync(folder).find((it) => it.startsWith("LICENSE"));
    return `${name}\n\n${read(`${folder}/${file}`)}`;
  });
  return [`Shisan\n\n${read("../LICENSE")}`, ...texts].join("\n\n");
}

const worker = bundle("src/engine/worker.ts")(".js");
const page = bundle("src/main.tsx", { define: { WORKER_SOURCE: JSON.stringify(worker) } });
const [script, style] = [page(".js"), page(".css")];
const engine = gzipSync(readFileSync("generated/shisan_bg.wasm")).toString("base64");

// Nothing can run but this script, and nothing can be sent or loaded.
const hash = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval'`,
  `style-src ${hash(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
];

const parts: Record<string, string> = {
  POLICY: policy.join("; "),
  "<!-- STYLE -->": `<style>${style}</style>`,
  "<!-- SCRIPTS -->": [
    `<script type="text/plain" id="engine">${engine}</script>`,
    `<script>${script}</script>`,
    `<script type="text/plain" id="licences">\n${licences()}</script>`,
  ].join("\n"),
};
const html = read("src/index.html").replace(/POLICY|<!-- \w+ -->/g, (slot) => parts[slot] ?? slot);

const bytes = Buffer.byteLength(html);
if (bytes >= MAX_BYTES) throw new Error(`the page has ${bytes} bytes, over the limit of 15 MB`);
mkdirSync("../dist", { recursive: true });
writeFileSync(OUTPUT, html);
console.log(`dist/shisan.html: ${bytes} bytes`);
