// Picks the puzzles from self-play games, and prints them as src/toolkit/study/puzzles.tsv has them.
//
//   train claims --every 1 GAMES | npm run --silent puzzles > ../src/toolkit/study/puzzles.tsv
//
// It needs `shisan` on the path, or named by SHISAN. The limits are in nodes, so a run repeats.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const PER_GRADE = 40;
/** Of one rule in a grade. Most central games are of Renju. */
const PER_RULE = 20;
const NODES = 20_000;
/** More stones than this hide the idea. */
const MAX_STONES = 40;
/** How far the middle of the stones may be from the centre. */
const MAX_OFFSET = 2.5;
const MAX_GAMES = 20_000;
const RULES: Record<string, string> = { 0: "freestyle", 1: "exact-five", 4: "renju" };
const HEADER = "id\trule\tsize\tblack\twhite\tto_move";

/** By the kind of win and the attacker's moves up to the five, against the longest defence. */
const GRADES = [
  { name: "beginner", kind: "vcf", moves: [3, 4] },
  { name: "easy", kind: "vcf", moves: [5, 6] },
  { name: "medium", kind: "vct", moves: [4, 6] },
  { name: "hard", kind: "vct", moves: [7, 9] },
  { name: "expert", kind: "vct", moves: [10, 14] },
] as const;

interface Solved {
  kind: "vcf" | "vct" | null;
  line: string[];
  verified: boolean | null;
}

/** Each stone's place, from the centre. */
const offsets = (stones = "") =>
  [...stones.matchAll(/([a-z])(\d+)/g)].map(([, x, y]) => [
    Number.parseInt(`${x}`, 36) - 17,
    Number(y) - 8,
  ]);

/** Training games start anywhere, but a puzzle in a corner is unlike what people play. */
function isCentral(stones: string): boolean {
  const all = offsets(stones);
  const mean = (axis: number) => all.reduce((sum, it) => sum + (it[axis] ?? 0), 0) / all.length;
  return Math.max(Math.abs(mean(0)), Math.abs(mean(1))) <= MAX_OFFSET;
}

/** The same for all mirror images and move orders of each colour's first `count` stones. */
function likeness(row = "", count?: number): string {
  const places = (stones: string) =>
    offsets(stones)
      .slice(0, count)
      .map((it) => `${it.map(Math.abs).sort()}`);
  return row
    .split("\t")
    .slice(3, 5)
    .map((stones) => places(stones).sort())
    .join(" ");
}

/** The rows of each game on size 15 that was won early enough, from its first position on. */
async function* wonGames(): AsyncGenerator<string[]> {
  let [game, rows, isClaimed] = ["", [] as string[], false];
  for await (const row of createInterface({ input: process.stdin })) {
    const [id = "", rule = "", size, black, white, mover, kind] = row.split("\t");
    const [number = "", stones] = id.split("-");
    if (Number(number) > MAX_GAMES) return;
    if (number !== game) [game, rows, isClaimed] = [number, [], false];
    if (isClaimed || size !== "15" || !RULES[rule] || Number(stones) > MAX_STONES) continue;
    rows.push([id, RULES[rule], size, black, white, mover].join("\t"));
    isClaimed = kind !== "position";
    if (isClaimed && isCentral(`${black}${white}`)) yield rows;
  }
}

function solve(rows: string[], folder: string): Solved[] {
  const suite = join(folder, "suite.tsv");
  writeFileSync(suite, [HEADER, ...rows].join("\n"));
  const limits = ["--nodes", `${NODES}`, "--threads", "1", "--rows", "top"];
  const command = ["solve", "--suite", suite, "--verify", "--json", ...limits];
  const output = execFileSync(process.env.SHISAN ?? "shisan", command, { stdio: "pipe" });
  return `${output}`
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const picked = GRADES.map(() => [] as { row: string; length: number }[]);
const isFull = (grade: number) => (picked[grade]?.length ?? PER_GRADE) >= PER_GRADE;
const ruleOf = (row = "") => row.split("\t")[1];
const seen = new Set<string>();
const folder = mkdtempSync(join(tmpdir(), "puzzles-"));

// One puzzle a game: the hardest that is still wanted, among the winner's last turns.
for await (const rows of wonGames()) {
  const isOfRule = ({ row }: { row: string }) => ruleOf(row) === ruleOf(rows[0]);
  const wants = (grade: number) =>
    !isFull(grade) && (picked[grade]?.filter(isOfRule).length ?? PER_RULE) < PER_RULE;
  // Games from one opening often end alike.
  const opening = likeness(rows.at(-1), 4);
  if (seen.has(opening) || !GRADES.some((_, grade) => wants(grade))) continue;
  const turns = rows.filter((_, at) => (rows.length - at) % 2 === 1);
  const tried = turns.slice([2, 3, 4].some(wants) ? -5 : -2);
  for (const [at, { kind, line, verified }] of solve(tried, folder).entries()) {
    const length = Math.ceil(line.length / 2);
    const grade = GRADES.findIndex(
      ({ kind: wanted, moves }) => kind === wanted && moves[0] <= length && length <= moves[1],
    );
    if (verified && wants(grade) && !seen.has(likeness(tried[at]))) {
      seen.add(opening).add(likeness(tried[at]));
      picked[grade]?.push({ row: `${tried[at]}\t${GRADES[grade]?.name}`, length });
      break;
    }
  }
  if (GRADES.every((_, grade) => isFull(grade))) break;
}
rmSync(folder, { recursive: true });
process.stdin.destroy();

if (!GRADES.every((_, grade) => isFull(grade))) {
  throw new Error(`the games give only ${picked.map((it) => it.length)} puzzles of the grades`);
}
const sorted = picked.flatMap((grade) =>
  grade.sort((a, b) => a.length - b.length || a.row.length - b.row.length),
);
console.log([`${HEADER}\tkind`, ...sorted.map(({ row }) => row)].join("\n"));
