import { test as base, chromium, expect } from "@playwright/test";
import { launchOptions } from "./browser.ts";
import { User } from "./user.ts";

/** Two tabs of one ordinary profile. A private one shares its storage in another way. */
const test = base.extend<{ tabs: [User, User] }>({
  tabs: async ({ viewport }, use) => {
    const profile = await chromium.launchPersistentContext("", { ...launchOptions, viewport });
    await use([new User(await profile.newPage()), new User(await profile.newPage())]);
    await profile.close();
  },
});

test("two tabs work on one study, and each sees the other's edits", async ({ tabs: [a, b] }) => {
  await a.study("h8i9");
  await b.visit("study");
  await a.play("j10");
  await b.sees("Move 2 of 3");
  await b.press("Back");
  await b.play("c3");
  await expect(a.button("2. c3")).toBeVisible();
  await a.page.reload();
  expect(await a.sgf()).toContain(";B[hh](;W[ig];B[jf])(;W[cm]))");
});

test("a tab that has missed the other's edit keeps its own as a copy", async ({ tabs: [a, b] }) => {
  await b.page.addInitScript(() => {
    Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} });
    addEventListener("focus", (event) => event.stopImmediatePropagation());
  });
  await a.study("h8i9");
  await b.visit("study");
  await a.play("j10");
  await b.press("Back");
  await b.play("c3");
  await b.sees("Yours goes on as Shared position (copy).");
  await Promise.all([a.page.reload(), b.page.reload()]);
  expect(await a.sgf()).toContain(";B[hh];W[ig];B[jf])");
  expect(await b.sgf()).toContain(";B[hh](;W[ig])(;W[cm]))");
});

test("two tabs keep their own games and solved puzzles", async ({ tabs: [a, b] }) => {
  await a.visit();
  await a.pick("Two people");
  await a.play("h8 i9");
  await b.visit();
  await a.play("a1");
  await b.play("o1 o2");
  await Promise.all([a.page.reload(), b.page.reload()]);
  await expect(a.point("a1")).toHaveAccessibleName("a1, black, move 3, last");
  await expect(b.point("o2")).toHaveAccessibleName("o2, white, move 4, last");
  await expect(a.page.getByRole("list", { name: "Unfinished games" })).toContainText("4 turns");

  for (const [user, number] of [
    [a, 1],
    [b, 2],
  ] as const) {
    await user.go("Puzzles");
    await user.press(`Puzzle ${number}`);
    await user.sees(`Beginner ${number}`);
    await user.solvePuzzle();
  }
  await a.page.reload();
  await a.sees("2 of 200 solved");
});

test("a setting from one tab survives a change to another in the other", async ({
  tabs: [a, b],
}) => {
  await a.visit();
  await b.visit("study");
  await a.page.getByLabel("Level").fill("7");
  await expect.poll(() => b.page.evaluate(() => localStorage.length)).toBe(1);
  await b.pick("5");
  await b.go("Play");
  await b.page.reload();
  await expect(b.page.getByLabel("Level")).toHaveValue("7");
});

test("a tab that makes a new snapshot leaves the other's undo", async ({ tabs: [a, b] }) => {
  await a.study("h8i9");
  await a.comment().pressSequentially("word ".repeat(42));
  await a.press("Delete");
  await a.sees("Move 1 of 1");
  await b.visit("study");
  await b.sees("Move 1 of 1");
  await a.press("Undo");
  await b.sees(/Move . of 2/);
  await a.page.reload();
  expect(await a.sgf()).toContain(";B[hh];W[ig]C[word word");
});

test("deleting a study keeps both its refused and its stored edits", async ({ tabs: [a, b] }) => {
  await a.study("h8");
  await b.visit("study");
  await a.page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("It is full", "QuotaExceededError");
    };
  });
  await a.play("i9");
  await a.sees("Move 2 of 2");
  await b.play("c3");
  await b.sees("Move 2 of 2");
  await a.press("Studies");
  await a.studies().first().getByLabel("Delete").click();
  await expect(a.button("Bring it back")).toHaveCount(2);
});
