import { expect, LOST_GAME, test } from "./user.ts";

const COLUMNS = [..."bcdefgijklmn"];
const COMMENT = "A long comment on the opening, as libraries have them. ".repeat(6);
/** After h8, twelve replies with a label each. */
const LIBRARY = `(;RU[4];B[hh]C[${COMMENT}]LB${COLUMNS.map((x) => `[${x}g:${x.toUpperCase()}]`).join("")}${COLUMNS.map((x) => `(;W[${x}g])`).join("")})`;
const WHOLLY = { ratio: 0.99 };

test.describe("on a laptop", () => {
  test.use({ viewport: { width: 1366, height: 768 } });

  test("a library's comment and moves are in view, and its labels come first", async ({
    user,
    page,
  }) => {
    await user.study("", { analyse: true });
    await user.opens("library.sgf", LIBRARY);
    await user.press("Forward");
    await expect(user.comment()).toHaveValue(COMMENT);
    await expect(user.comment()).toBeInViewport(WHOLLY);
    expect(await user.comment().evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
    await expect(user.button("n9 N")).toBeInViewport(WHOLLY);
    await user.press("n9 N");
    const others = page.getByRole("group", { name: "Instead" }).getByRole("button");
    await expect(others).toHaveCount(11);
    await expect(others.last()).toBeInViewport(WHOLLY);
    await expect(page.locator(".best text")).toHaveText(/^(\d+%|win|loss)$/);

    await user.opens("forced.sgf", "(;RU[0]AB[aa][ba][ca][da]PL[W]LB[ea:A])");
    await expect(user.point("e15")).toHaveAccessibleName(/^e15, A, choice 1/);
    await expect(page.locator(".marker text")).toHaveText(["A"]);
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });

  test("the board stays in view with each tool", async ({ user, page }) => {
    const board = page.locator(".board");
    await user.study("h8i9", { analyse: true });
    const best = page.getByRole("list", { name: "Best moves" }).getByRole("button");
    await expect(best.nth(2)).toBeInViewport(WHOLLY);
    await expect(board).toBeInViewport(WHOLLY);

    await user.pick("File");
    await user.opens("library.sgf", LIBRARY);
    await user.press("Forward");
    await expect(user.button("b9 B")).toBeInViewport(WHOLLY);
    await expect(user.comment()).toBeInViewport(WHOLLY);
    await expect(board).toBeInViewport(WHOLLY);

    await user.visit(`v=1&rule=freestyle&size=15&moves=${LOST_GAME}`);
    await user.sees("Move 9 of 9");
    await user.review();
    await expect(page.locator(".graph")).toBeInViewport(WHOLLY);
    await expect(page.locator("span.remark").first()).toBeInViewport(WHOLLY);
    await expect(board).toBeInViewport(WHOLLY);
  });

  test("a message covers neither the board nor the tools", async ({ user, page }) => {
    await user.study();
    await user.pick("File");
    await user.opens("bare.txt", "h8i9");
    await user.sees("it names no rule");
    const top = await page.locator(".notice").evaluate((it) => it.getBoundingClientRect().top);
    const panel = page.locator(".study .panel");
    expect(await panel.evaluate((it) => it.getBoundingClientRect().bottom)).toBeLessThanOrEqual(
      top,
    );
    for (const part of [page.locator(".board"), page.locator(".notice"), user.button("Back")])
      await expect(part).toBeInViewport(WHOLLY);
  });
});
