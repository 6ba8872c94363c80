// What a user does and sees. Points are named as the page names them: rows from the bottom.

import { readFile } from "node:fs/promises";
import { test as base, expect, type Page } from "@playwright/test";
import { PAGE } from "./browser.ts";

export class User {
  constructor(readonly page: Page) {}

  async visit(hash = ""): Promise<void> {
    await this.page.goto(`${PAGE}#${hash}`);
    await expect(this.page.getByRole("navigation", { name: "Pages" })).toBeVisible();
  }

  /** The study of these moves, with the live analysis off unless it is wanted. */
  async study(moves = "", { rule = "freestyle", analyse = false } = {}): Promise<void> {
    await this.visit(`v=1&rule=${rule}&size=15&moves=${moves}`);
    await this.page
      .getByLabel("Best moves", { exact: true })
      .and(this.page.getByRole("checkbox"))
      .setChecked(analyse);
  }

  point = (name: string) => this.page.locator(`.grid [aria-label^="${name},"]`);
  /** The points whose labels have these words. */
  points = (words: string) => this.page.locator(`.grid button[aria-label*="${words}"]`);
  text = (text: string | RegExp) => this.page.getByText(text).first();
  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  press = (name: string | RegExp) => this.button(name).click();
  select = (name: string, label: string) =>
    this.page.getByRole("combobox", { name }).last().selectOption({ label });
  go = (name: string) => this.page.getByRole("link", { name }).click();
  sees = (text: string | RegExp) => expect(this.text(text)).toBeVisible();

  /** Not `check`, which fails if an earlier answer of the engine is drawn just after the click. */
  async pick(name: string): Promise<void> {
    const radio = this.page.getByRole("radio", { name, exact: true });
    await radio.click();
    await expect(radio).toBeChecked();
  }

  async play(moves: string): Promise<void> {
    for (const name of moves.split(" ")) {
      await this.point(name).click();
      await expect(this.point(name)).toHaveAttribute("aria-label", /, (black|white)/);
    }
  }

  async open(name: string, contents: string | Buffer): Promise<void> {
    await this.press("Open");
    await this.page
      .getByLabel("Choose a file")
      .setInputFiles({ name, mimeType: "", buffer: Buffer.from(contents) });
  }

  /** For a file that opens. */
  async opens(name: string, contents: string | Buffer): Promise<void> {
    await this.open(name, contents);
    await expect(this.page.getByRole("dialog")).toHaveCount(0);
  }

  comment = () => this.page.getByLabel("Comment", { exact: true });
  /** The rows of the list of studies, which must be open. */
  studies = () => this.page.getByRole("list", { name: "Studies" }).getByRole("listitem");

  async openStudy(name: string): Promise<void> {
    await this.press("Studies");
    await this.studies().filter({ hasText: name }).getByRole("button").first().click();
    await expect(this.page.getByRole("dialog")).toHaveCount(0);
  }

  /** By following the hints. */
  async solvePuzzle(): Promise<void> {
    const headline = this.page.locator(".headline");
    for (let moves = 1; (await headline.textContent()) !== "Solved!"; moves += 2) {
      await this.press("Hint");
      await this.points("hint").click();
      await expect(
        this.page.locator(`.grid [aria-label*="move ${moves + 1},"], .headline.solved`),
      ).toHaveCount(1);
    }
  }

  async review(): Promise<void> {
    await this.pick("Review");
    await this.pick("Quick");
    await this.press("Review");
    await expect(this.page.locator(".graph")).toBeVisible();
  }

  async download(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFile(await download.path());
  }

  async save(format: "SGF" | "RenLib"): Promise<Buffer> {
    await this.press("Save");
    return this.download(format);
  }

  sgf = async () => `${await this.save("SGF")}`.replaceAll("\n", "");
}

/** Every test also fails on an error in the page, or on a request to a network. */
export const test = base.extend<{ user: User }>({
  user: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (request) =>
        /^https?:/.test(request.url()) &&
        !request.isNavigationRequest() &&
        faults.push(request.url()),
    );
    await use(new User(page));
    expect(faults).toEqual([]);
  },
});

export { expect };

/** Black wins by fours, for one with j8. */
export const FORCED_WIN = "g8a15h8o15i8f8i9a1i10i11j9o1k10a8";

/** White's eighth move, o15, lets Black make five. */
export const LOST_GAME = "a2h8b2h9c2i9d2o15e2";
