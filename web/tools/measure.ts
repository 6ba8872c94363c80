// Measures dist/shisan.html in headless Chromium on Linux, for docs/measurements.md.
//
//   npm run measure -- ../target/release/pbrain-shisan

import { readdirSync, readFileSync } from "node:fs";
import { chromium, type Page } from "@playwright/test";
import { launchOptions, PAGE } from "../tests/browser.ts";
import { benchNodes, nativeBench, printMedian, printSpeeds, repeat } from "./figures.ts";

const ROUNDS = 7;
const BENCHES = 15;
const STOPS = 30;
const GAME = "v=1&rule=renju&size=15&moves=h8i9j8i8i7g9h9";
/** The solver needs millions of nodes for this one. */
const HARD = [
  "v=1&rule=freestyle&size=20&first=white",
  "black=c9d8e12f12e9c8c11f10h11e8g12g8d10b13",
  "white=d11d9e7e10f11e11c10g11d12f8f9d13e14",
].join("&");

interface TraceEvent {
  tid: number;
  /** In microseconds of the thread's own time. */
  tdur?: number;
  args?: { name?: string };
}

const brain = process.argv[2];
if (!brain) throw new Error("name a native pbrain-shisan of the same engine");

const browser = await chromium.launch(launchOptions);
const session = await browser.newBrowserCDPSession();

const read = (path: string) => readFileSync(path, "utf8");
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const processes = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo;
const renderers = async () => (await processes()).filter(({ type }) => type === "renderer");

/** The workers' processor time so far. The page's own thread also runs Playwright's queries. */
async function workerSeconds(): Promise<number> {
  const threads = (await renderers()).flatMap(({ id }) =>
    readdirSync(`/proc/${id}/task`).map((thread) => `/proc/${id}/task/${thread}`),
  );
  return threads
    .filter((thread) => read(`${thread}/comm`).startsWith("DedicatedWorker"))
    .reduce((sum, thread) => sum + Number.parseFloat(read(`${thread}/schedstat`)) / 1e9, 0);
}

/** From opening the file in a fresh profile until the board is there. */
async function startUp(): Promise<{ ms: number; busy: number }> {
  const page = await browser.newPage();
  await page.addInitScript(`new MutationObserver(() => {
    if (document.querySelector(".grid")) window.readyAt ??= performance.now();
  }).observe(document, { childList: true, subtree: true })`);
  await page.goto(PAGE);
  await page.locator(".grid").waitFor();
  const ms = await page.evaluate<number>("readyAt");
  const busy = 1000 * Math.max(...(await renderers()).map(({ cpuTime }) => cpuTime));
  await page.close();
  return { ms, busy };
}

/** By processor time, so that other work on the machine counts for neither. */
async function speeds(page: Page, brain: string): Promise<{ web: number; native: number }> {
  const result = page.getByLabel("Benchmark");
  const before = await workerSeconds();
  await press(page, "Measure its speed");
  // The last result stays for a frame, so it cannot tell that this run has ended.
  await page.getByRole("button", { name: "Measure its speed", disabled: false }).waitFor();
  const web = benchNodes(await result.innerText()) / ((await workerSeconds()) - before);
  return { web, native: nativeBench(brain).native };
}

/** From each "stop" to the end of its search, as the page sees them. */
const WATCH_STOPS = `
  window.stops = [];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    const at = performance.now();
    const listen = ({ data }) => {
      if ("progress" in data) return;
      stops.push(performance.now() - at);
      this.removeEventListener("message", listen);
    };
    if (message === "stop") this.addEventListener("message", listen);
    post.call(this, message);
  }`;

/** Each of the long jobs in turn, and then stopped. */
async function work(page: Page): Promise<void> {
  await page.goto(`${PAGE}#${GAME}`);
  await page.waitForTimeout(10_000);
  let turn = 0;
  await repeat(STOPS, async () => {
    await page.keyboard.press(turn++ % 2 ? "End" : "ArrowLeft");
    await page.waitForTimeout(500 * Math.random());
  });
  await page.getByRole("radio", { name: "Review" }).check();
  await press(page, "Review");
  await page.waitForTimeout(1000);
  await page.goto(`${PAGE}#${HARD}`);
  await page.getByRole("radio", { name: "Solve" }).check();
  await press(page, "Find a win");
  await page.waitForTimeout(20_000);
  await page.getByRole("link", { name: "Learn" }).click();
  await page.waitForTimeout(1000);
}

const starts = await repeat(ROUNDS, startUp);
printMedian(
  "ms until it can be played",
  starts.map(({ ms }) => ms),
);
printMedian(
  "ms of the page's processor time",
  starts.map(({ busy }) => busy),
);

const page = await browser.newPage();
await page.addInitScript(WATCH_STOPS);
await page.goto(`${PAGE}#learn`);
printSpeeds(await repeat(BENCHES, () => speeds(page, brain)));

await work(page);
const stops = await page.evaluate<number[]>("stops");
printMedian("ms to stop", stops);
const peaks = (await renderers()).map(({ id }) =>
  /VmHWM:\s*(\d+)/.exec(read(`/proc/${id}/status`)),
);
console.log(
  `peak MB of the page's process: ${Math.max(...peaks.map((it) => Number(it?.[1]) >> 10))}`,
);

// A thread reads no message during a task. This bounds a stop and a freeze, whatever the load.
await browser.startTracing(page, { categories: ["toplevel"] });
await work(page);
const trace: TraceEvent[] = JSON.parse(`${await browser.stopTracing()}`).traceEvents;
for (const name of ["DedicatedWorker thread", "CrRendererMain"]) {
  const threads = trace.filter(({ args }) => args?.name === name).map(({ tid }) => tid);
  const tasks = trace.filter(({ tid }) => threads.includes(tid)).map(({ tdur = 0 }) => tdur / 1000);
  const longest = tasks.toSorted((a, b) => b - a).slice(0, 5);
  console.log(`ms of processor time in the longest tasks of ${name}: ${longest.join(" ")}`);
}
await browser.close();
