// A user's project, outside the checkout, into which the tarball is installed.

import { execFile } from "node:child_process";
import { cp, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { test as base, expect } from "@playwright/test";

export const inRepository = (path: string) =>
  fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export class Project {
  constructor(readonly folder: string) {}

  path = (name: string) => join(this.folder, name);

  /** What the program prints. It must succeed, and end by itself. */
  async run(program: string, ...words: string[]): Promise<string> {
    // Playwright would have Node colour what it prints.
    const env = { ...process.env, FORCE_COLOR: "0" };
    const ran = promisify(execFile)(program, words, { cwd: this.folder, env, timeout: 230_000 });
    const { stdout } = await ran.catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    return stdout;
  }

  /** As strictly as a user might, with the package's own declarations checked too. */
  compile(...words: string[]): Promise<string> {
    const strict = ["--strict", "--noUncheckedIndexedAccess", "--skipLibCheck", "false"];
    return this.run(inRepository("web/node_modules/.bin/tsc"), ...strict, ...words);
  }
}

export const test = base.extend<object, { project: Project }>({
  project: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const project = new Project(await mkdtemp(join(tmpdir(), "shisan consumer ")));
      const tarballs = (await readdir(inRepository("dist"))).filter((it) => it.endsWith(".tgz"));
      expect(tarballs).toHaveLength(1);
      await cp(inRepository("web/tests/package/consumer"), project.folder, { recursive: true });
      for (const name of ["proof-v1.sgf", "proof-v2.sgf"])
        await cp(inRepository(`tests/data/${name}`), project.path(name));
      await writeFile(project.path("package.json"), '{ "private": true, "type": "module" }');
      await project.run("npm", "install", "--offline", inRepository(`dist/${tarballs[0]}`));
      await use(project);
      await rm(project.folder, { recursive: true });
    },
    { scope: "worker" },
  ],
});

export { expect };
