import { expect, test } from "@playwright/test";
import { PAGE } from "../browser.ts";
import { startFirefox, startWebKit } from "./drivers.ts";

for (const [name, start] of Object.entries({ Firefox: startFirefox, WebKit: startWebKit })) {
  test(`in ${name}, a game is played, a position is analysed, and both are kept`, async () => {
    const browser = await start();
    const labelled = (words: string) => `document.querySelector('[aria-label*="${words}"]')`;
    const sees = (words: string) =>
      expect.poll(() => browser.evaluate(`Boolean(${labelled(words)})`), words).toBe(true);
    const click = (words: string) =>
      sees(words).then(() => browser.evaluate(`${labelled(words)}.click()`));
    const load = (hash: string) =>
      browser.goto("about:blank").then(() => browser.goto(`${PAGE}#${hash}`));
    try {
      await load("play");
      await click("h8, empty");
      await sees("white, move 2, last");

      await load("v=1&rule=renju&size=15&moves=h8i9");
      await sees("choice 3");
      await click("c3, empty");
      await sees("c3, black, move 3, last");
      await sees("choice 3");

      await load("study");
      await sees("c3, black, move 3, last");
      await load("play");
      await sees("white, move 2, last");
      expect(await browser.evaluate("document.querySelectorAll('[role=alert]').length")).toBe(0);
    } finally {
      await browser.close();
    }
  });
}
