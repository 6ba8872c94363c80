// Packs the npm package into dist. `tools/package-npm` runs it.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { bundle, packedEngine } from "./parts.ts";

const FOLDER = "generated/package";
/** The modules whose declarations users see. */
const PUBLIC = ["index", "engine", "files", "game", "solver", "types"];

const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

const crates: { name: string; version: string; license: string; keywords: string[] }[] = JSON.parse(
  run("cargo", "metadata", "--format-version=1", "--no-deps", "--manifest-path=../Cargo.toml"),
).packages;
const crate = crates.find(({ name }) => name === "shisan");
if (!crate) throw new Error("Cargo.toml has no package shisan");

const manifest = {
  name: crate.name,
  version: crate.version,
  description: "A Gomoku and Renju engine, referee and solver, for Node and browsers",
  keywords: crate.keywords,
  license: crate.license,
  type: "module",
  exports: { types: "./index.d.ts", default: "./index.js" },
  engines: { node: "^20.16 || >=22.3" },
};

const { script, notices } = await bundle("src/package/index.ts", {
  format: "esm",
  minify: false,
  define: { PACKED_ENGINE: JSON.stringify(packedEngine()) },
});

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
writeFileSync(`${FOLDER}/package.json`, `${JSON.stringify(manifest, undefined, 2)}\n`);
writeFileSync(`${FOLDER}/index.js`, script);
writeFileSync(`${FOLDER}/NOTICES.txt`, notices);
copyFileSync("../LICENSE", `${FOLDER}/LICENSE`);
copyFileSync("../docs/javascript.md", `${FOLDER}/README.md`);

execFileSync("tsc", ["--project", "tsconfig.package.json"], { stdio: "inherit" });
for (const name of PUBLIC)
  copyFileSync(`generated/types/package/${name}.d.ts`, `${FOLDER}/${name}.d.ts`);

// Whoever takes dist/shisan-*.tgz must find only one.
mkdirSync("../dist", { recursive: true });
for (const name of readdirSync("../dist"))
  if (/^shisan-.*\.tgz$/.test(name)) rmSync(`../dist/${name}`);
console.log(`dist/${run("npm", "pack", `./${FOLDER}`, "--silent", "--pack-destination=../dist")}`);
