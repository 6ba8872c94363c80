// Puts the page, its worker and the engine into dist/shisan.html. `tools/package-web` runs it.

import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { bundle, packedEngine, read } from "./parts.ts";

const OUTPUT = "../dist/shisan.html";
const MAX_BYTES = 15_000_000;

const { script, style, notices } = await bundle("src/main.tsx");
const licences = `Shisan\n\n${read("../LICENSE")}\n\n${notices}`;
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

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
    `<script type="text/plain" id="engine">${packedEngine()}</script>`,
    `<script>${script}</script>`,
    `<pre hidden id="licences">${escaped(licences)}</pre>`,
  ].join("\n"),
};
const html = read("src/index.html").replace(/POLICY|<!-- \w+ -->/g, (slot) => parts[slot] ?? slot);

const bytes = Buffer.byteLength(html);
if (bytes >= MAX_BYTES) throw new Error(`the page has ${bytes} bytes, over the limit of 15 MB`);
mkdirSync("../dist", { recursive: true });
writeFileSync(OUTPUT, html);
console.log(`dist/shisan.html: ${bytes} bytes`);
