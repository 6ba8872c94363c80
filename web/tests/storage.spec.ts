import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { expect, test } from "./user.ts";

/** What a browser holds that has used an earlier release. Every release must open it. */
const sample = (name: string) => JSON.parse(readFileSync(new URL(name, import.meta.url), "utf8"));
const STORED = sample("stored-v1.json");

async function reloadWith(page: Page, items: Record<string, string>): Promise<void> {
  await page.evaluate((given) => Object.assign(localStorage, given) && undefined, items);
  await page.reload();
}

test("the rule, the level, the game and the study come back", async ({ user, page }) => {
  await user.study("h8i9");
  await page.getByLabel("Comment").fill("Keep this");
  await expect(user.button("2. i9, with a comment")).toBeVisible();
  await user.go("Play");
  await page.getByLabel("Level").fill("7");
  await user.select("Rule", "Exact Five");
  await user.pick("Two people");
  await user.play("c3 d4");
  await page.reload();
  await expect(user.point("d4")).toHaveAccessibleName("d4, white, move 2, last");
  await expect(page.getByLabel("Rule", { exact: true }).locator(":checked")).toHaveText(
    "Exact Five",
  );
  await user.pick("Black");
  await expect(page.getByLabel("Level")).toHaveValue("7");
  await user.go("Study");
  await expect(page.getByLabel("Comment", { exact: true })).toHaveValue("Keep this");
});

test("data of version 1 opens whole", async ({ user, page }) => {
  await user.visit();
  await reloadWith(
    page,
    Object.fromEntries(Object.entries(STORED).map(([key, it]) => [key, JSON.stringify(it)])),
  );
  await user.sees("Black (you) to offer fifth move 2 of 2.");
  // The second time, all but the settings comes from the database.
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual(["shisan.settings"]);
  await page.reload();
  await user.sees("Black (you) to offer fifth move 2 of 2.");
  await expect(user.point("i7")).toHaveAccessibleName("i7, offered");
  await expect(page.getByLabel("Level")).toHaveValue("6");
  await user.go("Study");
  await expect(page.getByLabel("Comment", { exact: true })).toHaveValue("Mine");
  expect(await user.sgf()).toContain(";B[hh](;W[ii])(;W[hg]C[Mine]))");
  await user.go("Puzzles");
  await user.sees("1 of 200 solved");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

const DAMAGED: [item: string, text: string, cause: RegExp][] = [
  ["settings", '{"version":1,"value":{"level":99}}', /the level is not from 1 to 10/],
  [
    "game",
    '{"version":1,"value":{"rule":"renju","size":15,"actions":["h8","h8"]}}',
    /step 2: h8 is occupied/,
  ],
  ["study", '{"version":2}', /it has version 2, and this release knows 1/],
  ["puzzles", "{oops", /JSON/],
];

test("damaged data gives a message and the defaults, and is set aside", async ({ user, page }) => {
  await user.visit();
  await reloadWith(
    page,
    Object.fromEntries(DAMAGED.map(([item, text]) => [`shisan.${item}`, text])),
  );
  for (const [item, text, cause] of DAMAGED) {
    await expect(page.getByRole("alert").filter({ hasText: `The stored ${item}` })).toContainText(
      cause,
    );
    expect(await page.evaluate((key) => localStorage.getItem(key), `shisan.${item}.damaged`)).toBe(
      text,
    );
  }
  await expect(page.getByLabel("Level")).toHaveValue("3");
  await expect(user.points("empty")).toHaveCount(225);
});

test("a database of version 1 opens whole, and a damaged study hinders no other", async ({
  user,
  page,
}) => {
  await user.visit();
  await page.evaluate(async (stores: Record<string, [IDBValidKey, number[]][]>) => {
    const opening = indexedDB.open("shisan");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction(Object.keys(stores), "readwrite");
    for (const [name, rows] of Object.entries(stores)) {
      for (const [key, value] of rows) {
        transaction.objectStore(name).put(name === "chunks" ? new Uint8Array(value) : value, key);
      }
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, sample("stored-database-v1.json"));
  await page.reload();
  await user.sees("Black to move.");
  await expect(user.points("move")).toHaveCount(2);
  await user.go("Puzzles");
  await user.sees("1 of 200 solved");
  await user.go("Study");
  await expect(user.comment()).toHaveValue("hi");
  await user.pick("Review");
  await user.press(/^1 pass .*a blunder/);
  await user.press("Studies");
  await user.press(/^From a later release/);
  await user.sees("it has version 2, and this release knows 1");
  expect(`${await user.download("Download all")}`).toContain("B[]C[hi];W[bc]");
  await user.sees("From a later release is left out");
});

test("opening replaces nothing, and studies are renamed, deleted and downloaded", async ({
  user,
  page,
}) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => Boolean((document.title = "Asked to persist"));
  });
  await user.study("h8i9");
  await expect(page).toHaveTitle("Asked to persist");
  await user.opens("a/b.sgf", "(;RU[0];B[aa])");
  await user.opens("a/b.sgf", "(;RU[0];B[bb])");
  await user.press("New");
  await user.press("Start with an empty board");
  await user.play("c3");
  await page.reload();
  await user.sees("Move 1 of 1, c3");

  await user.press("Studies");
  await expect(user.studies()).toHaveText([/^New study/, /^a\/b/, /^a\/b/, /^Shared position/]);
  const first = user.studies().first();
  await first.getByLabel("Rename").click();
  await page.getByLabel("Name", { exact: true }).fill("h8 i9");
  // What is pasted here is a name, and opens no game.
  for (const key of ["a", "x", "v"]) await page.keyboard.press(`Control+${key}`);
  await page.getByLabel("Name", { exact: true }).fill("Corner");
  await page.keyboard.press("Enter");
  await expect(first).toContainText("Corner");
  await first.getByLabel("Delete").click();
  await user.press("Bring it back");
  await expect(first).toContainText(/^Corner/);
  await user.studies().last().getByLabel("Delete").click();
  await user.sees("Deleted: Shared position");

  await page.reload();
  await user.press("Studies");
  await expect(user.studies()).toHaveCount(3);
  const files = Object.entries(unzipSync(await user.download("Download all")));
  expect(files.map(([name, it]) => `${name} ${`${Buffer.from(it)}`.match(/B\[..]/)}`)).toEqual([
    "Corner.sgf B[cm]",
    "a_b.sgf B[bb]",
    "a_b 2.sgf B[aa]",
  ]);
});

/** A RenLib library of four moves, each with 32 choices. */
function millionNodes(): Buffer {
  const [HAS_SIBLING, IS_LEAF] = [0x80, 0x40];
  const bytes = [...Buffer.from("\xffRenLib\xff\x03\x00".padEnd(20, "\xff"), "latin1")];
  function addChoices(depth: number): void {
    for (let choice = 0; choice < 32; choice++) {
      const [x, y] = [choice % 15, 3 * depth + Math.floor(choice / 15)];
      bytes.push(16 * y + x + 1, (choice < 31 ? HAS_SIBLING : 0) | (depth === 3 ? IS_LEAF : 0));
      if (depth < 3) addChoices(depth + 1);
    }
  }
  addChoices(0);
  return Buffer.from(bytes);
}

/** The size of each chunk in the database. */
const chunkSizes = (page: Page) =>
  page.evaluate(async () => {
    const opening = indexedDB.open("shisan");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const all = opening.result.transaction("chunks").objectStore("chunks").getAll();
    await new Promise((resolve) => (all.onsuccess = resolve));
    return all.result.map((chunk: Uint8Array) => chunk.length);
  });

test("edits to a library of a million nodes are kept, without rewriting it", async ({
  user,
  page,
}) => {
  await user.visit("study");
  await page.getByRole("checkbox", { name: "Best moves" }).uncheck();
  await user.opens("large.lib", millionNodes());
  const [whole] = await chunkSizes(page);
  expect(whole).toBeGreaterThan(2 ** 20);
  await user.play("c15 d12 h1");
  await user.comment().fill("Mine");
  await expect(user.button("3. h1, with a comment")).toBeAttached();
  const [snapshot, ...edits] = await chunkSizes(page);
  expect([snapshot, edits.map((size) => size < 30)]).toEqual([whole, [true, true]]);
  await page.reload();
  await expect(user.comment()).toHaveValue("Mine");
  await user.press("Back");
  await expect(user.points("a variation")).toHaveCount(33);
});

test("a study of many edits gets a new snapshot, and goes on from that", async ({ user, page }) => {
  const text = "word ".repeat(42);
  await user.study("h8");
  await user.comment().pressSequentially(text);
  await user.play("i9");
  await page.reload();
  await user.play("j10");
  expect(await chunkSizes(page)).toHaveLength(2);
  await page.reload();
  await user.sees("Move 3 of 3");
  await user.press("1. h8, with a comment");
  await expect(user.comment()).toHaveValue(text);
});

test("when storage is full it says so, offers the work, and stores it once there is room", async ({
  user,
  page,
}) => {
  const browser = await page.context().newCDPSession(page);
  const setQuota = (quotaSize?: number) =>
    browser.send("Storage.overrideQuotaForOrigin", { origin: "file://", quotaSize });
  await user.visit();
  await setQuota(1);
  await user.study("h8");
  await user.play("i9");
  await user.opens("second.sgf", "(;RU[0];B[aa])");
  await expect(page.getByRole("alert")).toContainText("not keeping your work: its storage is full");
  await expect(page.getByRole("alert")).toBeInViewport();
  const files = unzipSync(await user.download("Download it"));
  expect(Object.keys(files)).toEqual(["Shared position.sgf", "second.sgf"]);
  await user.openStudy("Shared position");
  await user.play("j10");
  await setQuota();
  await user.press("Try again");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await user.sees("Move 3 of 3");
  await user.openStudy("second");
  await user.sees("Move 1 of 1, a15");
});

test("without storage it says so, plays, and leaves the old data alone", async ({ user, page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = Storage.prototype.setItem = () => {
      throw new Error("access is denied");
    };
  });
  await user.visit();
  await user.sees("This browser is not keeping your work: access is denied.");
  const old = JSON.stringify(STORED["shisan.study"]);
  await reloadWith(page, { "shisan.study": old });
  await user.play("h8");
  await expect(user.points("move 2")).toHaveCount(1);
  const files = Object.values(unzipSync(await user.download("Download it")));
  expect(files.map((it) => `${Buffer.from(it)}`)).toEqual([
    expect.stringContaining("C[Mine]"),
    expect.stringContaining("PB[You]"),
  ]);
  expect(await page.evaluate(() => localStorage.getItem("shisan.study"))).toBe(old);
});
