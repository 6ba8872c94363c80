import type { Page } from "@playwright/test";
import { build, createServer, preview } from "vite";
import { expect, type Project, test } from "./project.ts";

/** No setting is about the package. */
const settings = ({ folder }: Project) => ({ root: folder, logLevel: "error" as const });

async function expectItToWork(page: Page, url = ""): Promise<void> {
  page.on("pageerror", (error) => expect.soft(error).toBeUndefined());
  let workers = 0;
  page.on("worker", () => workers++);
  await page.goto(url);
  await expect(page.getByRole("listitem")).toHaveText(["White wins.", "searching"]);
  expect(workers).toBe(1);
  // The click could not be handled if the endless search were on the page's thread.
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByRole("listitem").nth(2)).toHaveText("AbortError");
  await expect(page.getByRole("listitem").nth(3)).toHaveText("white blocks on k8");
  await expect(page.getByRole("listitem").nth(4)).toHaveText("win, and its proof holds");
}

test("its types check for a browser", async ({ project }) => {
  const browser = ["--module", "preserve", "--target", "es2022", "--lib", "es2022,dom"];
  expect(await project.compile(...browser, "--noEmit", "page.ts")).toBe("");
});

test("a page plays, cancels and solves under Vite's development server", async ({
  project,
  page,
}) => {
  const server = await (await createServer({ ...settings(project), server: { port: 0 } })).listen();
  await expectItToWork(page, server.resolvedUrls?.local[0]).finally(() => server.close());
});

test("so does Vite's build of it, also without JSPI", async ({ project, context }) => {
  await build(settings(project));
  const server = await preview({ ...settings(project), preview: { port: 0 } });
  try {
    const [modern, older] = [await context.newPage(), await context.newPage()];
    await older.addInitScript(() => Reflect.deleteProperty(WebAssembly, "Suspending"));
    for (const page of [modern, older]) await expectItToWork(page, server.resolvedUrls?.local[0]);
  } finally {
    await server.close();
  }
});
