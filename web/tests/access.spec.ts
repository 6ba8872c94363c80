import axe from "axe-core";
import { expect, test } from "./user.ts";

const PAGES = ["Play", "Study", "Puzzles", "Learn"];

test("a game is played by keyboard alone", async ({ user, page }) => {
  await user.visit();
  // Past the four pages and the settings.
  for (let stops = 0; stops < 6; stops++) await page.keyboard.press("Tab");
  await expect(user.point("h8")).toBeFocused();
  for (const key of ["ArrowUp", "ArrowRight", "ArrowRight", "Enter"])
    await page.keyboard.press(key);
  await expect(user.point("j9")).toHaveAccessibleName("j9, black, move 1");
  await page.keyboard.press("Tab");
  await expect(user.button("Undo")).toBeFocused();
  await page.keyboard.press("Space");
  await expect(user.points("move")).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("one tap aims and a second plays, and no page is too wide", async ({ user, page }) => {
    await user.visit();
    for (const name of ["h8", "i9", "i9"]) await user.point(name).tap();
    await expect(user.point("i9")).toHaveAccessibleName("i9, black, move 1");
    for (const name of PAGES) {
      await page.getByRole("link", { name }).tap();
      await expect(page.getByRole("link", { name })).toHaveAttribute("aria-current");
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
  });

  test("a message shows without scrolling, and leaves the pages in reach", async ({
    user,
    page,
  }) => {
    await user.visit("v=9");
    await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
    await page.getByRole("link", { name: "Learn" }).tap();
    await user.sees("The basic shapes");
  });
});

for (const [colorScheme, background] of [
  ["light", "rgb(245, 241, 233)"],
  ["dark", "rgb(22, 23, 21)"],
] as const) {
  test(`in ${colorScheme}, axe finds no fault of labels, roles or contrast`, async ({
    user,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await user.study("h8i9");
    await expect(page.locator("body")).toHaveCSS("background-color", background);
    await page.evaluate(axe.source);
    for (const name of PAGES) {
      await user.go(name);
      await expect(page.getByRole("link", { name })).toHaveAttribute("aria-current");
      const { violations } = await page.evaluate<axe.AxeResults>(
        "axe.run({ resultTypes: ['violations'] })",
      );
      expect(violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0]?.html}`)).toEqual([]);
    }
  });
}
