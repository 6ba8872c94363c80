import { expect, LOST_GAME, test } from "./user.ts";

test("a game from Play is reviewed, with its graph and remarks", async ({ user, page }) => {
  await user.visit();
  await user.pick("Two people");
  await user.play("a2 h8 b2 h9 c2 i9 d2 o15 e2");
  await user.press("Study this game");
  await user.review();
  await user.press(/^8 o15 .*e2 was better/);
  await user.sees("Move 8 of 9, o15");
  await expect(user.point("e2")).toHaveAccessibleName(/was better$/);
  await user.press("Show the better line for move 8");
  await user.sees("Line: 1 of");
  await expect(user.point("e2")).toHaveAccessibleName("e2, white 1 of the line");
  await page.getByLabel("Graph of the win rate").fill("3");
  await user.sees("Move 3 of 9, b2");
});

test("a click on the graph lands on the move that is drawn there", async ({ user, page }) => {
  // Moves without threats make the line long, so that a move is narrow in the graph.
  const quiet = ["e", "g", "i", "k", "m", "o"].flatMap((x) => [4, 6, 12, 14].map((y) => x + y));
  await user.study(quiet.join("") + LOST_GAME);
  await user.review();
  const centreOf = async (selector: string) => {
    const {
      x = 0,
      y = 0,
      width = 0,
      height = 0,
    } = (await page.locator(selector).last().boundingBox()) ?? {};
    return [x + width / 2, y + height / 2] as const;
  };
  for (const number of [1, 5, 29, 33]) {
    await page.getByLabel("Graph of the win rate").fill(`${number}`);
    await user.sees(`Move ${number} of 33`);
    const place = await centreOf(".graph .cursor");
    await page.getByLabel("Graph of the win rate").fill("16");
    await user.sees("Move 16 of 33");
    await page.mouse.click(...place);
    await user.sees(`Move ${number} of 33`);
  }
  await page.mouse.click(...(await centreOf(".graph circle")));
  const remarks = page.getByRole("list", { name: "Remarks" }).locator("[aria-current]");
  await expect(remarks.last()).toHaveAttribute("aria-current", "true");
});

test("moves that a manager has laid are not blamed, also after a reload", async ({
  user,
  page,
}) => {
  const psq = (ms: number) =>
    `Piskvorky 15x15, 11:11, 0\n1,1,${ms}\n8,8,${ms}\n15,1,${ms}\n1,15,${ms}\n8,9,900\n-1\n`;
  const onOpening = page
    .getByRole("list", { name: "Remarks" })
    .getByRole("button", { name: /^[1-4] / });
  await user.study();
  await user.opens("played.psq", psq(900));
  await user.review();
  await expect(onOpening.first()).toBeVisible();
  await user.opens("laid.psq", psq(0));
  await page.reload();
  await user.review();
  await expect(onOpening).toHaveCount(0);
});

test("a review stays while its line does", async ({ user, page }) => {
  const graph = page.locator(".graph");
  const goToGame = async (number: string) => {
    await page.getByLabel("Game, of 2").fill(number);
    await page.keyboard.press("Enter");
  };
  await user.study();
  await user.opens("two.sgf", "(;RU[0];B[hh];W[aa];B[ii])(;RU[0]PB[Bo];B[bb])");
  await user.review();
  await user.play("h8 c3");
  await expect(graph).toBeVisible();
  await user.press("Delete");
  await goToGame("2");
  await user.sees("Bo – ?");
  await expect(graph).toHaveCount(0);
  await goToGame("1");
  await expect(graph).toBeVisible();
  await page.reload();
  await user.pick("Review");
  await expect(graph).toBeVisible();
  await user.press("3. i7");
  await user.press("Delete");
  await expect(graph).toHaveCount(0);
  await user.press("Undo");
  await expect(graph).toBeVisible();
});
