import { expect, test } from "./user.ts";

test("no row of Black's runs off a diagram", async ({ user, page }) => {
  await user.visit("learn");
  const gaps = await page.locator(".diagram .stone.black .disc").evaluateAll((discs) =>
    discs.map((disc) => {
      const stone = disc.getBoundingClientRect();
      const frame = (disc.closest("svg") as Element).getBoundingClientRect();
      const { top, right, bottom, left } = frame;
      const room = [stone.top - top, right - stone.right, bottom - stone.bottom, stone.left - left];
      return Math.min(...room) / stone.width;
    }),
  );
  expect(gaps.length).toBeGreaterThan(30);
  expect(Math.min(...gaps)).toBeGreaterThan(1);
});
