import { expect, test } from "./user.ts";

test("Shisan answers a move, and undo takes both back", async ({ user }) => {
  await user.visit();
  await user.play("h8");
  await expect(user.points("white, move 2, last")).toHaveCount(1);
  await user.sees(/Shisan plays [a-o]\d+\./);
  await user.press("Undo");
  await expect(user.points("empty")).toHaveCount(225);
});

test("as White on another size, Shisan begins", async ({ user }) => {
  await user.visit();
  await user.select("Size", "9 × 9");
  await expect(user.points("empty")).toHaveCount(81);
  await user.pick("White");
  await expect(user.point("e5")).toHaveAccessibleName("e5, black, move 1, last");
  await user.sees("White (you) to move.");
});

test("at level 10 as Black, Shisan announces the win with its second move", async ({
  user,
  page,
}) => {
  await user.visit();
  await page.getByLabel("Level").fill("10");
  await user.pick("White");
  await expect(user.point("h8")).toHaveAccessibleName("h8, black, move 1, last");
  await user.play("i9");
  await user.sees(/It has a forced win within \d+ more moves\./);
  await expect(user.points("black, move 3, last")).toHaveCount(1);
});

test("two people play to a five, which is highlighted", async ({ user }) => {
  await user.visit();
  await user.pick("Two people");
  await user.play("h8 a1 i8 a2 j8 a3 k8 a4 l8");
  await user.sees("Black wins.");
  await expect(user.points("winning")).toHaveCount(5);
  await user.point("a5").click();
  await user.sees("The game is over.");
});

test("a full board is a draw", async ({ user }) => {
  await user.visit();
  await user.pick("Two people");
  await user.select("Size", "5 × 5");
  await user.play("a1 c1 b1 d1 e1 a2 c2 b2 d2 e2 a3 c3 b3 d3 e3 a4 c4 b4 d4 e4 a5 c5 b5 d5 e5");
  await user.sees("A draw: the board is full.");
});

test("Renju starts on the centre, and refuses a forbidden point with its reason", async ({
  user,
  page,
}) => {
  await user.visit();
  await user.pick("Two people");
  await user.select("Rule", "Renju");
  await user.point("a1").click();
  await user.sees("In Renju the first stone goes on the centre, h8.");
  await user.play("h8 a1 i9 a3 h10 a5 g9");
  await expect(user.points("forbidden")).toHaveCount(0);
  await user.play("o1");
  await expect(user.point("h9")).toHaveAccessibleName("h9, forbidden: double three");
  await user.point("h9").click();
  await user.sees("h9 is forbidden: double three.");
  await user.sees("Black to move.");
  await page.getByLabel("Mark forbidden points").uncheck();
  await expect(user.points("forbidden")).toHaveCount(0);
});

test("switching the rule starts a new game, and the last can be brought back", async ({ user }) => {
  await user.visit();
  await user.pick("Two people");
  await user.play("h8 i9 j10");
  await user.select("Rule", "Caro");
  await expect(user.points("move")).toHaveCount(0);
  await user.press("Delete");
  await user.press("Bring it back");
  await expect(user.button("Continue")).toBeVisible();
  await user.page.reload();
  await user.press("Continue");
  await expect(user.points("move")).toHaveCount(3);
});

test("the hint names the threat and marks the block; resigning can be undone", async ({ user }) => {
  await user.visit();
  await user.pick("Two people");
  await user.play("a2 h8 b2 h9 c2 o15 d2");
  await user.press("Hint");
  await user.sees("Try e2: it blocks the four.");
  await expect(user.point("e2")).toHaveAccessibleName("e2, hint");
  await user.press("Resign");
  await user.sees("Black wins by resignation.");
  await user.press("Undo");
  await user.sees("White to move.");
});

test("two people go through Soosõrv: squares, swaps, the number, offers and the kept one", async ({
  user,
}) => {
  await user.visit();
  await user.pick("Two people");
  await user.select("Rule", "Renju");
  await user.select("Opening", "Soosõrv-8");
  await user.play("h8");
  await user.point("a1").click();
  await user.sees("a1 is not within the central 3x3 square.");
  await user.play("h9 j10");
  await user.press("Swap, and take Black");
  await user.play("g7");
  await user.press("2");
  await user.press("Stay Black");
  await user.point("i9").click();
  await user.point("g9").click();
  await expect(user.points("offered")).toHaveCount(2);
  await user.play("g9");
  await user.sees("White to move.");
  await expect(user.point("i9")).toHaveAccessibleName("i9, empty");
});

test("Shisan lays a Swap2 opening, and the person chooses", async ({ user }) => {
  await user.visit();
  await user.select("Opening", "Swap2");
  await user.pick("Second");
  await expect(user.button("Add two stones")).toBeVisible();
  await expect(user.points("move")).toHaveCount(3);
  await user.press("Swap, and take Black");
  await user.sees("Black (you) to move.");
  await expect(user.points("move")).toHaveCount(4);
});

test("a move that Shisan was thinking about never lands in the next game", async ({
  user,
  page,
}) => {
  await user.visit();
  await page.getByLabel("Level").fill("10");
  await user.play("c3");
  await expect.poll(() => page.workers().length).toBe(2);
  await user.press("New game");
  await expect(user.points("move")).toHaveCount(0);
  // The engine does its jobs in order, so the old search has ended when the hint is there.
  await user.press("Hint");
  await user.sees("Try h8");
  await expect(user.points("move")).toHaveCount(0);
});

test("a game's study has its players, result, date and opening rule", async ({ user, page }) => {
  await page.clock.setFixedTime(new Date(2030, 4, 6, 12));
  await user.visit();
  await user.select("Opening", "Pro");
  await user.play("h8");
  await expect(user.points("move 2")).toHaveCount(1);
  await user.press("Resign");
  await user.press("Study this game");
  const sgf = await user.sgf();
  for (const fact of ["PB[You]", "PW[Shisan]", "RE[W+R]", "DT[2030-05-06]", "RU[Freestyle, Pro]"]) {
    expect(sgf).toContain(fact);
  }
});

test("a finished game is listed once, and a change of sides leaves its result", async ({
  user,
}) => {
  await user.visit();
  await user.play("h8");
  await user.press("Resign");
  await user.sees("White (Shisan) wins by resignation.");
  await user.press("Study this game");
  await user.go("Play");
  await user.pick("White");
  await user.sees("White (you) to move.");
  await user.press("Resign");
  await user.sees("Black (Shisan) wins by resignation.");
  await user.go("Study");
  await user.press("Studies");
  await expect(user.studies()).toHaveText([/^Shisan – You, B\+R/, /^You – Shisan, W\+R/]);
});

test("the second click of a double click is not for a button that the first has brought", async ({
  user,
  page,
}) => {
  await user.visit();
  await user.pick("Two people");
  await user.select("Opening", "Swap2");
  await user.play("h8 i9 j10");
  await user.button("Stay White").click({ position: { x: 10, y: 10 } });
  await expect(user.button("Pass")).toBeVisible();
  await user.button("Pass").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await user.play("a1");
  await expect(user.point("a1")).toHaveAccessibleName("a1, white, move 4, last");
});

test("Shisan's swap stays in view until the user moves", async ({ user }) => {
  await user.visit();
  await user.pick("Two people");
  await user.select("Opening", "Swap2");
  // White is far ahead, so Shisan takes White, and then has the move too.
  await user.play("a1 h8 o1");
  await user.press("Add two stones");
  await user.play("i8 a15");
  await user.pick("Second");
  await expect(user.points("white, move 6")).toHaveCount(1);
  await user.sees(/Shisan swaps, and takes White\. Shisan plays/);
  await user.play("o15");
  await expect(user.text("Shisan swaps")).toHaveCount(0);
});

test("only sizes and openings that go together are offered", async ({ user, page }) => {
  const options = (name: string) => page.getByRole("combobox", { name }).getByRole("option");
  await user.visit();
  await user.select("Opening", "Pro");
  await expect(options("Size").filter({ hasText: /^5 ×/ })).toHaveCount(0);
  const smallest = await options("Size").first().innerText();
  await user.select("Size", smallest);
  await expect(user.points(",")).toHaveCount(Number.parseInt(smallest, 10) ** 2);
  await user.select("Opening", "Free");
  await expect(options("Size").first()).toHaveText("5 × 5");
  await user.select("Size", "5 × 5");
  await expect(options("Opening").filter({ hasText: "Pro" })).toHaveCount(0);
});

test("among many threats, the hint names the one that it answers", async ({ user }) => {
  await user.visit();
  await user.pick("Two people");
  await user.play("h8 a1 i8 o1 j9 a15 j10 o15 j8");
  await user.press("Hint");
  const advice = await user.text("keeps Black from making").innerText();
  const answered = advice.match(/ at (\w+)\.$/)?.[1];
  await expect(user.text("Black has an open three")).toContainText(new RegExp(` ${answered}\\b`));
});

test("the last stone is marked after a pass, and within a five", async ({ user, page }) => {
  await user.study("h8a1i8a2j8a3k8pass");
  await expect(user.point("k8")).toHaveAccessibleName("k8, black, move 7, last");
  await user.play("l8");
  await expect(page.locator(".winning.last .disc")).toHaveCSS("stroke", "rgb(200, 50, 31)");
  await expect(page.locator(".winning:not(.last) .disc").first()).toHaveCSS("stroke", "none");
});
