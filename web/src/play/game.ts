// The game that is being played: its state, the person's commands, and Shisan's turns.

import { batch, effect, signal } from "@preact/signals";
import { errorMessage, notifyError } from "../app/notices.ts";
import { page } from "../app/pages.ts";
import { newQueue } from "../app/queue.ts";
import { setting } from "../app/settings.ts";
import { startJob } from "../engine/searchWorker.ts";
import type { Decision, GameState, Hint, PlayCommand, PlayView, Seat } from "../engine/types.ts";
import { call } from "../engine/uiWorker.ts";
import type { GameRecord } from "../storage/database.ts";
import { openInTab } from "../storage/local.ts";
import { enqueue as inStudyQueue, saveStudy } from "../study/records.ts";
import { openStudy } from "../study/study.ts";
import { listGames, newGameRecord, removeGame, saveGame, studyOf } from "./records.ts";

const FIRST_GAME: GameState = { rule: "freestyle", size: 15, person: "opener", actions: [] };
/** An answer that comes at once is easy to miss. */
const PAUSE_MS = 250;

/** It is set before anything is rendered. */
export const game = signal(undefined as unknown as PlayView);
export const hint = signal<Hint | "wanted" | undefined>(undefined);
/** Why the last command was refused. */
export const commandError = signal<string | undefined>(undefined);

export const gameId = signal("");

const enqueue = newQueue();
let record: GameRecord;

export const viewOf = (state: GameState) => call("play", state, { kind: "show" });

function display(view: PlayView): void {
  openInTab.set("game", record.id);
  batch(() => {
    [game.value, gameId.value] = [view, record.id];
    [hint.value, commandError.value] = [undefined, undefined];
  });
}

/** A move is stored before it is shown. Returns whether the browser has taken it. */
async function saveAndDisplay(view: PlayView): Promise<boolean> {
  const { played: state, turn, canUndo } = view;
  const isUnfinished = Boolean(turn) && canUndo && state.actions.length > 1;
  Object.assign(record, { state, isUnfinished, modified: Date.now() });
  const isStored = await saveGame(record);
  const finished = turn || !canUndo ? undefined : await studyOf(record);
  if (finished?.entry.revision === "") await inStudyQueue(() => saveStudy(finished));
  display(view);
  return isStored;
}

/** The game that is left stays listed if it is unfinished. A finished one is a study by now. */
function switchTo(next: GameRecord): void {
  if (!record.isUnfinished) removeGame(record).catch(() => {});
  record = next;
}

function update(change: (view: PlayView) => Promise<unknown>): void {
  enqueue(() => change(game.value)).catch((error) => (commandError.value = errorMessage(error)));
}

/** As a new game. Returns whether it is stored. */
export function adoptGame(view: PlayView): Promise<boolean> {
  switchTo(newGameRecord(view.played));
  return saveAndDisplay(view);
}

const startAfresh = async (state: GameState) =>
  adoptGame(await viewOf({ ...state, actions: [], resigned: undefined }));

export function command(given: PlayCommand): void {
  update(async ({ played }) => saveAndDisplay(await call("play", played, given)));
}

export function newGame(options: Partial<GameState> = {}): void {
  update(({ played }) => startAfresh({ ...played, ...options }));
}

export function continueGame(next: GameRecord): void {
  update(async () => {
    const view = await viewOf(next.state);
    switchTo(next);
    display(view);
  });
}

/** The game goes on, unless it is over: a result never changes. Without a seat, two people play. */
export function takeSeat(person: Seat | undefined): void {
  update(async ({ played, turn }) =>
    turn ? saveAndDisplay(await viewOf({ ...played, person })) : startAfresh({ ...played, person }),
  );
}

export const openGameAsStudy = () => enqueue(async () => openStudy(await studyOf(record)));

const level = setting("level");

function letShisanMove() {
  const asked = game.value;
  if (!asked.isEnginesTurn || page.value !== "play") return undefined;
  const job = { kind: "decide", played: asked.played, level: level.value } as const;
  const answer = async ({ actions, announcement }: Decision) => {
    const view = await call("play", asked.played, { kind: "answer", actions });
    // After a swap it is Shisan's turn again, and the user has yet to learn of the swap.
    const actionsSince = [asked.engineAction, view.engineAction, announcement].filter(Boolean);
    await saveAndDisplay({ ...view, engineAction: actionsSince.join(" ") });
  };
  const done = (decision: Decision) => update(async (view) => view === asked && answer(decision));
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

/** This tab's game, or else the latest of any. */
async function openLastGame(): Promise<void> {
  const games = await listGames();
  record =
    games.find(({ id }) => id === openInTab.get("game")) ?? games[0] ?? newGameRecord(FIRST_GAME);
  try {
    display(await viewOf(record.state));
  } catch (error) {
    notifyError("The stored game could not be read", error);
    record = newGameRecord(FIRST_GAME);
    display(await viewOf(FIRST_GAME));
  }
}

export async function startPlay(): Promise<void> {
  await openLastGame();
  effect(letShisanMove);
  effect(findHint);
}
