import { render } from "preact";
import { App } from "./app/App.tsx";
import { migrate } from "./app/migration.ts";
import { errorMessage } from "./app/notices.ts";
import { followAddress } from "./app/pages.ts";
import { restoreSettings } from "./app/settings.ts";
import { loadCatalogue } from "./engine/catalogue.ts";
import { loadEngine } from "./engine/module.ts";
import { startPlay } from "./play/game.ts";
import { startPuzzles } from "./puzzles/puzzle.ts";
import { database } from "./storage/database.ts";
import { tryToStore } from "./storage/unsaved.ts";
import { acceptDropAndPaste, openLink } from "./study/files.ts";
import { startSearches } from "./study/searches.ts";
import { startStudy } from "./study/study.ts";
import { guardDoubleClicks } from "./ui/doubleClicks.ts";
import "./styles/index.css";

async function start(): Promise<void> {
  const engine = document.getElementById("engine")?.textContent ?? "";
  await Promise.all([loadEngine(engine), tryToStore(database, database)]);
  await loadCatalogue();
  await restoreSettings();
  await Promise.all([startStudy(), startPlay(), startPuzzles()]);
  await migrate();
  await followAddress(openLink);
  addEventListener("hashchange", () => followAddress(openLink));
  guardDoubleClicks();
  startSearches();
  acceptDropAndPaste();
}

const splash = document.getElementById("splash") as HTMLElement;
start().then(
  () => {
    splash.remove();
    render(<App />, document.getElementById("app") as HTMLElement);
  },
  (error) => {
    splash.textContent = `Shisan cannot start: ${errorMessage(error)} It needs a browser from 2023 or later, with WebAssembly.`;
  },
);
