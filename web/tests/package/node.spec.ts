import { readFile } from "node:fs/promises";
import { expect, inRepository, test } from "./project.ts";

const read = (path: string) => readFile(path, "utf8");

test("it has the crate's version, and the licences of all that is in it", async ({ project }) => {
  const installed = (name: string) => read(project.path(`node_modules/shisan/${name}`));
  const { version } = JSON.parse(await installed("package.json"));
  expect(await read(inRepository("Cargo.toml"))).toContain(`\nversion = "${version}"`);
  expect(await installed("LICENSE")).toContain("MIT");
  const notices = await installed("NOTICES.txt");
  for (const part of ["WHATWG", "wasm-bindgen", "From npm: valibot"])
    expect(notices).toContain(part);
});

for (const name of ["game", "search", "mistakes"]) {
  test(`${name}.test.ts has the right types, and passes under Node`, async ({ project }) => {
    const types = ["--types", "node", "--typeRoots", inRepository("web/node_modules/@types")];
    const node = ["--module", "nodenext", "--target", "es2023", "--lib", "es2023", ...types];
    await project.compile(...node, `${name}.test.ts`);
    const report = await project.run("node", "--test-reporter=tap", `${name}.test.js`);
    expect(report).toMatch(/^# pass [1-9]/m);
  });
}

test("the manual's examples print what their comments say", async ({ project }) => {
  const examples = [
    ...(await read(inRepository("docs/javascript.md"))).matchAll(/```js\n(.*?)```/gs),
  ];
  expect(examples.length).toBeGreaterThan(3);
  for (const [, code = ""] of examples) {
    const promised = Array.from(code.matchAll(/console\.log.* \/\/ (.*\n)/g), ([, line]) => line);
    expect(await project.run("node", "--input-type=module", "-e", code)).toBe(promised.join(""));
  }
});
