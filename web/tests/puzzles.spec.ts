import { expect, FORCED_WIN, test } from "./user.ts";

test("a puzzle is solved by following its hints, and stays solved", async ({ user, page }) => {
  await user.visit("puzzles");
  const headline = page.locator(".headline");
  for (let moves = 1; (await headline.textContent()) !== "Solved!"; moves += 2) {
    await user.press("Hint");
    await user.points("hint").click();
    await expect(
      page.locator(`.grid [aria-label*="move ${moves + 1},"], .headline.solved`),
    ).toHaveCount(1);
  }
  await expect(user.points("winning").nth(4)).toBeAttached();
  await page.reload();
  await expect(user.button("Puzzle 1, solved")).toBeVisible();
  await user.pick("Expert");
  await user.sees("Expert 1");
});

test("any position can be tried, and any move that keeps the win is right", async ({ user }) => {
  await user.study(FORCED_WIN);
  await user.pick("Solve");
  await user.press("Try as a puzzle");
  await user.sees("Your position");
  await user.play("j8");
  await user.sees("That keeps the win. Shisan defends at k8.");
  await user.press("Restart");
  await expect(user.point("j8")).toHaveAccessibleName("j8, empty");
});

test("a position without a win says so", async ({ user }) => {
  await user.study("h8a1i8a3j8");
  await user.pick("Solve");
  await user.press("Try as a puzzle");
  await user.sees("White has no forcing win.");
});

test("an attack that threatens nothing fails, and can be taken back", async ({ user }) => {
  await user.study("h8c3i8d3j8e3");
  await user.pick("Solve");
  await user.press("Try as a puzzle");
  await user.play("o15");
  await user.sees("Black has no forcing win with o15");
  await user.press("Undo");
  await user.sees("Black to move and win");
});
