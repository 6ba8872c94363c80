import { expect, FORCED_WIN, test } from "./user.ts";

test("a puzzle is solved by following its hints, and stays solved", async ({ user, page }) => {
  await user.visit("puzzles");
  await user.solvePuzzle();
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

test("a four that Black may not block is marked and named as a trap", async ({ user }) => {
  await user.visit("puzzles");
  await user.press("Puzzle 2");
  await user.sees("Beginner 2");
  await user.play("h13");
  await user.sees("That keeps the win.");
  await user.play("e8");
  await user.sees("Black cannot block the four, since g10 is a forbidden");
  await expect(user.point("g10")).toHaveAccessibleName("g10, a trap: forbidden to Black");
});
