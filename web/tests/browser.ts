import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The built file, from disk. */
export const PAGE = new URL("../../dist/shisan.html", import.meta.url).href;

export const onPath = (...names: string[]) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

/** Without CHROMIUM or a browser on the path, Playwright takes its own. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("google-chrome", "chromium"),
};
