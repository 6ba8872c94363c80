import { readFileSync } from "node:fs";
import { expect, FORCED_WIN, test } from "./user.ts";

test("variations are made, walked, promoted and deleted", async ({ user, page }) => {
  await user.study("h8i9j10");
  await user.point("h8").click();
  await expect(user.point("i9")).toHaveAccessibleName("i9, a variation");
  await user.play("h9 g7");
  await user.press("Main line");
  expect(`${await user.save("SGF")}`.replaceAll("\n", "")).toContain(
    ";B[hh](;W[hg];B[gi])(;W[ig];B[jf]))",
  );
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowDown");
  await user.sees("Move 2 of 3, i9");
  await user.press("Delete");
  await expect(user.button("2. i9")).toHaveCount(0);
  await user.press("Undo");
  await user.press("3. j10");
  await expect(user.point("j10")).toHaveAccessibleName("j10, black, move 3, last");
});

test("best moves stand on the board, and a line is stepped through and kept", async ({
  user,
  page,
}) => {
  await user.study("h8i9", { analyse: true });
  await expect(user.points("choice")).toHaveCount(3);
  await expect(user.points("choice 1")).toHaveAccessibleName(/: \d+\.\d%$|: win in \d+$/);
  const best = page.getByRole("list", { name: "Best moves" }).getByRole("button").first();
  // The first iterations have lines of one move.
  await expect(async () => {
    await best.click();
    await expect(user.points("2 of the line").first()).toBeAttached({ timeout: 1000 });
  }).toPass();
  await user.press("To the start");
  await expect(user.points("of the line")).toHaveCount(1);
  await user.press("Forward");
  await expect(user.points("of the line")).toHaveCount(2);
  await user.press("Keep these moves");
  await user.sees("Move 4 of 4");
});

for (const canPause of [true, false]) {
  test(`an endless search gives way to the next position ${canPause ? "in the same worker" : "without JSPI"}`, async ({
    user,
    page,
  }) => {
    if (!canPause)
      await page.addInitScript(() => Reflect.deleteProperty(WebAssembly, "Suspending"));
    let workers = 0;
    page.on("worker", () => workers++);
    await user.study("a2o15b2o13c2m15d2", { analyse: true });
    await expect(user.points("choice 1")).toHaveAccessibleName(/^e2,/);
    await user.press("To the start");
    await user.play("h8");
    await expect(user.points("choice")).toHaveCount(3);
    await user.press("Back");
    await user.press("1. a2");
    await user.press("To the end");
    await expect(user.points("choice 1")).toHaveAccessibleName(/^e2,/);
    await expect(user.points("choice")).toHaveCount(1);
    expect(workers === 2).toBe(canPause);
  });
}

test("stones are set up freely, and the game before is kept", async ({ user, page }) => {
  await user.study("h8i9");
  await user.pick("Set up");
  await user.play("a1 a2");
  await user.point("h8").click();
  await page.getByRole("group", { name: "To move" }).getByLabel("White").click();
  await user.sees("White to move");
  await expect(user.point("h8")).toHaveAccessibleName("h8, empty");
  const sgf = `${await user.save("SGF")}`;
  expect(sgf).toContain(";B[hh];W[ig])");
  expect(sgf).toContain("AB[an][ao]AW[ig]PL[W]");
});

test("rows can count from the top, and the stones stay where they are", async ({ user, page }) => {
  await user.study("c3");
  const place = await user.point("c3").boundingBox();
  await user.press("Settings");
  await page.getByLabel("Count rows from the bottom").uncheck();
  await user.press("Close");
  await user.sees("Move 1 of 1, c13");
  expect(await user.points("black").boundingBox()).toEqual(place);
});

test("a forcing win is shown numbered, and its proof is downloaded", async ({ user }) => {
  await user.study(FORCED_WIN);
  await user.pick("Solve");
  await user.press("Find a win");
  await user.sees("Black wins by continuous fours (VCF):");
  await expect(user.points("black 3 of the line")).toHaveCount(1);
  const proof = await user.download("Download the proof");
  expect(`${proof}`).toMatch(/PROOF\[1\]RE\[B\+\].*\(?;B\[/s);
  await user.press("Hide the line");
  await user.press("To the start");
  await expect(user.text("Black wins by")).toHaveCount(0);
  await user.press("Find a win");
  await user.sees("Black has no forcing win.");
});

test("the engine searches the very nodes of the native bench", async ({ user, page }) => {
  const pinned = readFileSync(
    new URL("../../tests/brain/program.rs", import.meta.url),
    "utf8",
  ).match(/"(nodes: \d+)"/);
  await user.visit("learn");
  await user.press("Measure its speed");
  await expect(page.getByLabel("Benchmark")).toContainText(
    `instructions: simd128, ${pinned?.[1]},`,
  );
});

test("every kind of edit is undone and redone", async ({ user, page }) => {
  await user.study("h8i9");
  const edits = [
    () => user.comment().pressSequentially("Typed"),
    () => user.press("Back").then(() => user.play("g7")),
    () => user.press("Main line"),
    () => user.select("Rule", "Renju"),
    () => user.press("Delete"),
    () => user.pick("Set up").then(() => user.play("a1")),
  ];
  const states = [await user.sgf()];
  for (const edit of edits) {
    await edit();
    await expect(async () => expect(await user.sgf()).not.toBe(states.at(-1))).toPass();
    states.push(await user.sgf());
  }
  for (const state of states.toReversed().slice(1)) {
    await user.press("Undo");
    expect(await user.sgf()).toBe(state);
  }
  await expect(user.button("Undo")).toBeDisabled();
  for (const _ of edits) await page.keyboard.press("Control+Shift+Z");
  await expect(user.point("a1")).toHaveAccessibleName("a1, black");
  await page.reload();
  expect(await user.sgf()).toBe(states.at(-1));
});

test("while a line is shown, the board, Share, the comment and Delete act on it", async ({
  user,
  page,
}) => {
  await user.study(FORCED_WIN);
  await user.pick("Solve");
  await user.press("Find a win");
  await user.points("white 2 of the line").click();
  await user.sees("Line: 2 of");
  const names = ["1", "2"].map((it) =>
    user.points(` ${it} of the line`).getAttribute("aria-label"),
  );
  const shown = (await Promise.all(names)).map((name) => name?.split(",")[0]).join("");
  await user.press("Share");
  await expect(page.getByLabel("A link to this position")).toHaveValue(
    new RegExp(`moves=${FORCED_WIN}${shown}$`),
  );
  await user.press("Close");
  await expect(user.button("Delete")).toBeDisabled();
  await expect(user.comment()).toHaveCount(0);
  await user.play("c3");
  await expect(user.point("c3")).toHaveAccessibleName("c3, black, move 17, last");

  await user.press("Undo");
  await user.sees("Move 14 of 14");
  await user.press("Find a win");
  await user.points("white 2 of the line").click();
  await user.press("Keep these moves, to comment");
  await user.comment().fill("Forced");
  await expect(user.button(/^16\. \w+, with a comment$/)).toBeVisible();
});
