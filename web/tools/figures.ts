// What the measurements of the page and of the package share.

import { execFileSync } from "node:child_process";

export function printMedian(what: string, values: number[]): void {
  const sorted = values.toSorted((a, b) => a - b).map((it) => it.toFixed(it < 10 ? 2 : 0));
  console.log(`${what}: median ${sorted[sorted.length >> 1]} of ${sorted.join(" ")}`);
}

export async function repeat<T>(count: number, measure: () => Promise<T>): Promise<T[]> {
  const values = [];
  while (values.length < count) values.push(await measure());
  return values;
}

export const benchNodes = (output: string) => Number(/nodes: (\d+)/.exec(output)?.[1]);

/** The native bench. Its speed is by processor time, so that other work does not count. */
export function nativeBench(brain: string): { output: string; native: number } {
  const timed = 'TIMEFORMAT="%3U %3S"; { time "$0" --cpu avx2 bench; } 2>&1';
  const output = `${execFileSync("bash", ["-c", timed, brain])}`.trim();
  const [user = 0, system = 0] = (output.split("\n").at(-1) ?? "").split(" ").map(Number);
  return { output, native: benchNodes(output) / (user + system) };
}

/** Each round has the positions a second of WebAssembly and of the native brain. */
export function printSpeeds(rounds: { web: number; native: number }[]): void {
  const print = (what: string, figure: (web: number, native: number) => number) =>
    printMedian(
      what,
      rounds.map(({ web, native }) => figure(web, native)),
    );
  print("thousand nodes/s in WebAssembly", (web) => web / 1000);
  print("thousand nodes/s natively", (_, native) => native / 1000);
  print("their ratio", (web, native) => web / native);
}
