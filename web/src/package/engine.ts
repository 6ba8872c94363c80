import * as v from "valibot";
import { ranges } from "../../generated/shisan.js";
import type { JobQueue } from "../engine/jobQueue.ts";
import { checked, LIMITS, MEMORY_MB, optionsOf, whole } from "./arguments.ts";
import { type Game, stateOf } from "./game.ts";
import { newQueue, run, secondsFor } from "./jobs.ts";
import type { AnalyseOptions, EngineOptions, Report, Reports, SearchOptions } from "./types.ts";

const SEARCH = {
  ...LIMITS,
  depth: v.optional(whole(1, 100)),
  onProgress: v.optional(v.function()),
};
const SEARCH_OPTIONS = optionsOf(SEARCH);
const ANALYSE_OPTIONS = optionsOf({ ...SEARCH, lines: v.optional(whole(1, 22 * 22), 1) });

const forgotten = new FinalizationRegistry((queue: JobQueue) => queue.close("it was forgotten"));
const busy = new Set<{ engine: Engine }>();

/**
 * A player, which searches in a worker of its own and remembers what it learnt on earlier moves.
 * Its searches run in turn. Each is of the game as it was at the call.
 */
export class Engine {
  readonly #queue = newQueue();
  readonly #settings: { level: number; varied: boolean; memoryMb: number };

  constructor(options?: EngineOptions) {
    const [weakest, strongest] = ranges().levels;
    const schema = optionsOf({
      level: v.optional(whole(weakest, strongest), strongest),
      varied: v.optional(v.boolean(), false),
      memoryMb: MEMORY_MB,
      threads: v.optional(v.pipe(v.number(), v.value(1, "an engine has only one thread here"))),
    });
    this.#settings = checked("options", schema, options);
    forgotten.register(this, this.#queue);
  }

  get level(): number {
    return this.#settings.level;
  }

  /** Chooses a move for the side to move. It rejects with a RangeError if the game is over. */
  async search(game: Game, options?: SearchOptions): Promise<Report> {
    const chosen = checked("options", SEARCH_OPTIONS, options);
    return (await this.#search(game, chosen, ([best]) => chosen.onProgress?.(best)))[0];
  }

  /** The best moves. There may be fewer than `lines`, since mirror images count as one. */
  async analyse(game: Game, options?: AnalyseOptions): Promise<Reports> {
    const chosen = checked("options", ANALYSE_OPTIONS, options);
    return this.#search(game, chosen, (reports) => chosen.onProgress?.(reports));
  }

  /** Forgets all earlier searches. */
  async clear(): Promise<void> {
    await this.#keeping(run(this.#queue, { kind: "clear" }));
  }

  /** Ends the worker and frees its memory. Unfinished searches reject. A new one starts afresh. */
  close(): void {
    this.#queue.close("the engine was closed");
  }

  #search(game: Game, chosen: Omit<AnalyseOptions, "onProgress">, show: (found: Reports) => void) {
    const [{ lines, depth, nodes, signal }, { level, varied, memoryMb }] = [chosen, this.#settings];
    const allowance = { seconds: secondsFor(chosen.seconds, nodes, depth), nodes, memoryMb };
    const request = { line: stateOf(game).line, lines, depth, level, varied, allowance };
    return this.#keeping(run(this.#queue, { kind: "search", request }, signal, show));
  }

  /** An engine that only its search refers to must not be collected, and so closed, meanwhile. */
  #keeping<T>(job: Promise<T>): Promise<T> {
    const pending = { engine: this };
    busy.add(pending);
    return job.finally(() => busy.delete(pending));
  }
}
