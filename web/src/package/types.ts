// The package's public types. They are promised, unlike those of the crate, which must fit them.

export type Rule = "freestyle" | "exact-five" | "renju" | "caro" | "caro-exact";
export type Colour = "black" | "white";
/** Where row 1 is. Gomocup's tools count from the top, and Renju players from the bottom. */
export type Rows = "top" | "bottom";
/** A name such as `"h8"`, or the same point as `[7, 7]`: its column and its row, from 0. */
export type Point = string | readonly [x: number, y: number];
/** A text such as `"h8 i9"`, or an array. */
export type Points = string | readonly Point[];
export type Format = "sgf" | "psq" | "txt";

export interface BoardOptions {
  /** The side of the board, from 5 to 22. The default is 15. */
  size?: number;
  /** The default is `"top"`. */
  rows?: Rows;
}

export interface GameOptions extends BoardOptions {
  /** Stones that stand on the board at the start. */
  black?: Points;
  white?: Points;
  /** By default Black starts, unless it has more stones. */
  toMove?: Colour;
  /** They are played after that. */
  moves?: Points;
}

/** What is given here overrides what the file says. */
export interface ParseOptions extends BoardOptions {
  rule?: Rule;
  /** Which game of a file that has several, from 1. */
  game?: number;
  /** Which line of a game with variations, from 1 for the main line. */
  variation?: number;
  /** The encoding of a file that is given as bytes, such as `"gbk"`. By default it is detected. */
  encoding?: string;
}

export interface EngineOptions {
  /** From 1 for a beginner's opponent to 10, the default, for full strength. */
  level?: number;
  /** Whether it chooses at random among moves that are about as good. The default is false. */
  varied?: boolean;
  /** The memory for its searches, from 20 to 1024. The default is 128. */
  memoryMb?: number;
  /** An engine has one thread. Several engines search at once. */
  threads?: 1;
}

/** The first limit that is reached ends the search. Without any, it gets one second. */
export interface Limits {
  /** `Infinity` goes on until the answer is clear or the signal aborts it. */
  seconds?: number;
  /** About how many positions to search. Without `seconds`, the result is then reproducible. */
  nodes?: number;
  /** Cancels the search. Its promise then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface SearchOptions<Found = Report> extends Limits {
  /** The last iteration, in plies. */
  depth?: number;
  /** Gets what is found so far, after each iteration. */
  onProgress?(found: Found): void;
}

export interface AnalyseOptions extends SearchOptions<Reports> {
  /** How many moves to report. The default is 1. */
  lines?: number;
}

/** What a search has found about one move. */
export interface Report {
  move: string;
  /** The expected play, starting with `move`. */
  line: string[];
  /** The expected result for the side to move, from 0 to 1. A draw counts half. */
  winRate: number;
  /** A proved win comes within this many moves of both sides. */
  winsIn: number | undefined;
  /** The same for a proved loss. */
  losesIn: number | undefined;
  depth: number;
  nodes: number;
  seconds: number;
}

/** The best move comes first. */
export type Reports = [Report, ...Report[]];

export interface SolveOptions extends Limits {
  /** Asks only whether this move wins. */
  first?: Point;
  /** Whether a win comes with its proof. Building that is not held to the limits. */
  proof?: boolean;
  /** From 20 to 1024. The default is 128. */
  memoryMb?: number;
}

export interface Solution {
  /** `"none"` means that there is no forcing win, and `"unknown"` that a limit came first. */
  result: "win" | "none" | "unknown";
  /** Whether a win is by continuous fours or by continuous threats. */
  kind: "vcf" | "vct" | undefined;
  /** A win against its longest defence, up to the five. */
  line: string[];
  /** The defence against `first`, if that is a threat and does not win. */
  refutation: string | undefined;
  /** An SGF file, if there is a win and its proof was asked for. */
  proof: string | undefined;
  nodes: number;
  seconds: number;
}

export interface VerifyOptions {
  rows?: Rows;
  signal?: AbortSignal;
}
