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

test("the licences can be read: Shisan's, the crates' and the npm packages'", async ({
  user,
  page,
}) => {
  await user.visit("learn");
  await user.press("Licences");
  const shown = await page.getByRole("dialog", { name: "Licences" }).innerText();
  for (const part of ["Shisan", "WHATWG", "wasm-bindgen", "@preact/signals-core", "lucide-preact"])
    expect(shown).toContain(part);
  // An address in angle brackets, which would vanish if the text were taken as markup.
  expect(shown).toMatch(/<[^\s>]+@[^\s>]+>/);
});
