import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { PAGE } from "./browser.ts";
import { expect, test } from "./user.ts";

const TREE = "(;SZ[15]RU[Renju];B[hh]LB[ig:A](;W[ig]C[花月];B[jf])(;W[hg]))";

test("a tree goes through SGF and RenLib with its comments and labels", async ({ user, page }) => {
  await user.study();
  await user.open("tree.sgf", TREE);
  await user.press("1. h8");
  await expect(user.point("i9")).toHaveAccessibleName("i9, A");
  const library = await user.save("RenLib");
  expect(library.toString("latin1")).toMatch(/^\xffRenLib\xff/);
  await user.sees("Saved as tree.lib. A library cannot hold the rule;");
  await user.open("again.lib", library);
  await user.sees("again.lib: it names no rule, so Renju is assumed.");
  await user.press("2. i9, with a comment");
  await expect(page.getByLabel("Comment", { exact: true })).toHaveValue("花月");
  expect(`${await user.save("SGF")}`.replaceAll("\n", "")).toContain(
    ";B[hh]LB[ig:A](;W[ig]C[花月];B[jf])(;W[hg]))",
  );
  await user.go("Play");
  await expect(user.text("it names no rule")).toHaveCount(0);
});

test("the files of release 0.1 open, and a collection has all its games", async ({
  user,
  page,
}) => {
  await user.study();
  for (const name of ["game.psq", "game.sgf", "saved-game.json"]) {
    await user.open(
      name,
      readFileSync(new URL(`../../tests/data/release-0.1/${name}`, import.meta.url)),
    );
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await user.sees(/Move ([1-9]\d*) of \1,/);
  }
  await user.open("two.sgf", "(;RU[0]PB[Ann];B[aa])(;RU[0]SZ[9]PB[Bo]PW[Cy];B[bb])");
  await page.getByLabel("Game, of 2").fill("2");
  await page.keyboard.press("Enter");
  await user.sees("Bo – Cy");
  await expect(user.points(",")).toHaveCount(81);
});

test("a game's number that is being typed outlasts a redrawing of the study", async ({
  user,
  page,
}) => {
  await user.study();
  await user.opens("two.sgf", "(;RU[0]PB[Ann];B[aa])(;RU[0]PB[Bo];B[bb])");
  const number = page.getByLabel("Game, of 2");
  await number.fill("2");
  // Unlike a real click, this leaves the focus in the field, as a late answer of the worker does.
  await user.point("h8").dispatchEvent("click");
  await expect(user.point("h8")).toHaveAccessibleName(/black/);
  expect(await number.inputValue()).toBe("2");
  await page.keyboard.press("Enter");
  await user.sees("Bo – ?");
  await user.opens("next.sgf", "(;RU[0];B[aa])(;RU[0];B[bb])");
  await expect(number).toHaveValue("1");
});

test("a file is dropped and moves are pasted, on any page", async ({ user, page }) => {
  await user.visit();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["\ufeff(;RU[4]\r\n;B[hh]\r\n;W[aa])\r\n"], "notepad.sgf"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await user.sees("Move 2 of 2, a15");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "1. h8 i9 2. C3");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await user.sees("Move 3 of 3, c3");
  await user.openStudy("notepad");
  await user.sees("Move 2 of 2, a15");
});

test("a link from a static host opens the same position", async ({ user, page }) => {
  const server = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html").end(readFileSync(new URL(PAGE)));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    await user.study("h8i9c3", { rule: "renju" });
    await user.press("Share");
    const link = `${PAGE}#v=1&rule=renju&size=15&moves=h8i9c3`;
    await expect(page.getByLabel("A link to this position")).toHaveValue(link);
    await page.goto(
      link.replace(PAGE, `http://127.0.0.1:${(server.address() as AddressInfo).port}/`),
    );
    await expect(user.point("c3")).toHaveAccessibleName("c3, black, move 3, last");
    await expect(user.points("choice 1")).toHaveCount(1);
  } finally {
    server.close();
    server.closeAllConnections();
  }
});

test("text from a file or a link stays text", async ({ user, page }) => {
  const markup = "<b id=injected>x</b>";
  await user.study();
  await user.open(`${markup}.sgf`, `(;PB[${markup}]C[${markup}]LB[aa:${markup}])`);
  await user.sees(`${markup} – ?`);
  await user.sees(`${markup}.sgf: it names no rule`);
  await expect(page.getByLabel("Comment", { exact: true })).toHaveValue(markup);
  await user.press("Studies");
  await expect(user.studies().first()).toContainText(markup);
  await user.press("Close");
  await user.visit("v=1&size=15&rule=<b>");
  await user.sees("is not a rule");
  await expect(page.locator("#injected, .notice b")).toHaveCount(0);
});

const BAD_FILES: [contents: string | Buffer, cause: string][] = [
  ["", "it is empty"],
  ["(;B[hh];W[ii]", "the file ends before the game's closing )"],
  ["h9 i9 h9", "h9 is occupied"],
  ["(;SZ[99])", 'the size is "99"'],
  ["(;RU[Chess];B[hh])", 'the rule "Chess" is unknown; name one under Open, as its rule'],
  ["PK\x03\x04", "it is a ZIP archive"],
  [Buffer.from("\xffRenLib\xff\x03", "latin1"), "the library's header is cut short"],
];

test("a bad file or link names its cause, and the study is kept", async ({ user, page }) => {
  await user.study("h8i9");
  for (const [contents, cause] of BAD_FILES) {
    await user.open("bad.sgf", contents);
    await expect(page.getByRole("alert")).toContainText(cause);
    await user.press("Close");
  }
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(2 ** 26 + 1)], "huge.lib"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await user.sees("huge.lib cannot be opened: it is over 64 MB.");
  await user.visit("v=1&rule=renju&size=15&moves=h8z9");
  await user.sees("The link cannot be opened: z9 is off a board of size 15.");
  await user.sees("Move 2 of 2, i9");
});

test("what a library cannot hold is refused with the reason", async ({ user }) => {
  await user.visit("v=1&rule=freestyle&size=19");
  await user.press("Save");
  await user.press("RenLib");
  await user.sees("Shared position.lib cannot be saved: a library's size is 15, not 19.");
});

test("a file's own name for its rule stays while it is true", async ({ user }) => {
  await user.study();
  await user.press("Open");
  await user.select("Rule", "Renju");
  await user.page.getByLabel("Or paste").fill("(;GM[4]SZ[15]RU[Taraguchi-10];B[hh];W[ig])");
  await user.press("Open the text");
  await user.sees("Move 2 of 2");
  expect(await user.sgf()).toContain("RU[Taraguchi-10]");
  await user.select("Rule", "Freestyle");
  expect(await user.sgf()).toContain("RU[0]");
});

test("pasted moves of Renju show the name of their opening", async ({ user }) => {
  await user.study("", { rule: "renju" });
  await user.opens("moves.txt", "h8 i9 i7");
  await user.sees("I7 Hogetsu");
});
