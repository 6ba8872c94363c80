// The game that is being played: its state, the person's commands, and Shisan's turns.

import { batch, effect, signal } from "@preact/signals";
import { errorMessage, notify, notifyError, withdrawUndo } from "../app/notices.ts";
import { page } from "../app/pages.ts";
import { setting } from "../app/settings.ts";
import { restore, store } from "../app/storage.ts";
import { startJob } from "../engine/searchWorker.ts";
import type { Decision, GameState, Hint, PlayCommand, PlayView, Seat } from "../engine/types.ts";
import { call } from "../engine/uiWorker.ts";

const FIRST_GAME: GameState = { rule: "freestyle", size: 15, person: "opener", actions: [] };
/** An answer that comes at once is easy to miss. */
const PAUSE_MS = 250;

/** It is set before anything is rendered. */
export const game = signal(undefined as unknown as PlayView);
export const hint = signal<Hint | "wanted" | undefined>(undefined);
/** Why the last command was refused. */
export const commandError = signal<string | undefined>(undefined);

let changes = Promise.resolve();

/** Changes take turns, so that each starts from what the one before has left. */
function update(next: (view: PlayView) => Promise<PlayView> | undefined): void {
  changes = changes.then(async () => {
    try {
      const view = await next(game.value);
      if (!view) return;
      batch(() => ([game.value, hint.value, commandError.value] = [view, undefined, undefined]));
      store("game", view.played);
    } catch (error) {
      commandError.value = errorMessage(error);
    }
  });
}

const shown = (played: GameState) => call("play", played, { kind: "show" });

export function command(given: PlayCommand): void {
  update(async ({ played }) => {
    const view = await call("play", played, given);
    withdrawUndo();
    return view;
  });
}

export function newGame(options: Partial<GameState> = {}): void {
  update(async ({ played, turn }) => {
    const view = await shown({ ...played, ...options, actions: [], resigned: undefined });
    if (turn && played.actions.length > 1) {
      notify({ text: "A new game replaces the last.", undo: () => update(() => shown(played)) });
    }
    return view;
  });
}

/** The game goes on. Without a seat, two people play. */
export function takeSeat(person: Seat | undefined): void {
  update(({ played }) => shown({ ...played, person }));
}

const level = setting("level");

function letShisanMove() {
  const asked = game.value;
  if (!asked.isEnginesTurn || page.value !== "play") return undefined;
  const job = { kind: "decide", played: asked.played, level: level.value } as const;
  const answer = async ({ actions, announcement }: Decision) => {
    const view = await call("play", asked.played, { kind: "answer", actions });
    return announcement ? { ...view, engineAction: `${view.engineAction} ${announcement}` } : view;
  };
  const done = (decision: Decision) =>
    update((view) => (view === asked ? answer(decision) : undefined));
  let cancel = () => clearTimeout(timer);
  const timer = setTimeout(() => {
    cancel = startJob(job, { done, failed: (why) => notifyError("Shisan cannot move", why) });
  }, PAUSE_MS);
  return () => cancel();
}

function findHint() {
  if (hint.value !== "wanted") return undefined;
  return startJob(
    { kind: "hint", played: game.value.played },
    {
      done: (found) => (hint.value = found),
      failed: (why) => ([hint.value, commandError.value] = [undefined, errorMessage(why)]),
    },
  );
}

export async function startPlay(): Promise<void> {
  game.value =
    (await restore("game", (value) => shown(value as GameState))) ?? (await shown(FIRST_GAME));
  effect(letShisanMove);
  effect(findHint);
}
