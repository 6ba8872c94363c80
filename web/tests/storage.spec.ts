import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./user.ts";

/** What a browser holds that has used version 1. Every release must open it. */
const STORED = JSON.parse(readFileSync(new URL("stored-v1.json", import.meta.url), "utf8"));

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
  await expect(user.point("i7")).toHaveAccessibleName("i7, offered");
  await expect(page.getByLabel("Level")).toHaveValue("6");
  await user.go("Study");
  await expect(page.getByLabel("Comment", { exact: true })).toHaveValue("Mine");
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

test("without storage it says so, and plays", async ({ user, page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new Error("the quota is used up");
    };
  });
  await user.visit();
  await user.play("h8");
  await user.sees("This browser does not keep your games and settings: the quota is used up.");
  await expect(user.points("move 2")).toHaveCount(1);
});
