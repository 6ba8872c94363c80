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

  async download(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFile(await download.path());
  }

  async save(format: "SGF" | "RenLib"): Promise<Buffer> {
    await this.press("Save");
    return this.download(format);
  }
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
