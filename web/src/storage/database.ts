// The IndexedDB database that all tabs share.
//
// A study or a game has a `revision`, which each write replaces. A tab writes over only the revision
// that it has read, and otherwise stores a copy. So no tab can lose another's work.

import { signal } from "@preact/signals";
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import type { GameState, Line, ReviewedMove } from "../engine/types.ts";

/** Raise it with any change to the schema, and migrate in `upgrade`. Chunks have their own. */
const VERSION = 1;

/** Times are milliseconds since 1970. */
export interface StudyEntry {
  id: string;
  revision: string;
  name: string;
  modified: number;
  opened: number;
  /** Where the user stood. */
  node: number;
}

export interface Review {
  line: Line;
  moves: ReviewedMove[];
}

export interface GameRecord {
  id: string;
  revision: string;
  modified: number;
  state: GameState;
  /** It is not over, and the user has put something into it. */
  isUnfinished: boolean;
}

/** Chunks and reviews are only appended, under their study's id and their index. */
interface Schema extends DBSchema {
  studies: { key: string; value: StudyEntry };
  chunks: { key: [string, number]; value: Uint8Array };
  reviews: { key: [string, number]; value: Review };
  games: { key: string; value: GameRecord };
  solvedPuzzles: { key: string; value: true };
}

const STORES = ["studies", "chunks", "reviews", "games", "solvedPuzzles"] as const;

export type Transaction = IDBPTransaction<Schema, typeof STORES, "readwrite">;

let connection: Promise<IDBPDatabase<Schema>> | undefined;

export async function database(): Promise<IDBPDatabase<Schema>> {
  const disconnect = () => {
    connection?.then((it) => it.close()).catch(() => {});
    connection = undefined;
  };
  connection ??= openDB<Schema>("shisan", VERSION, {
    upgrade(created) {
      for (const name of STORES) created.createObjectStore(name);
    },
    blocking: disconnect,
    terminated: disconnect,
  });
  return connection.catch((error) => {
    disconnect();
    throw error;
  });
}

/** All of `work` is stored, or none. It may await nothing but the transaction's requests. */
export async function transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const working = work(transaction).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw transaction.error ?? error;
  });
  return (await Promise.all([working, transaction.done]))[0];
}

/** It counts the changes that this tab or another has announced. */
export const changeCount = signal(0);

const channel = new BroadcastChannel("shisan");
channel.onmessage = () => changeCount.value++;
// Some browsers carry no messages between pages that were opened from disk.
addEventListener("focus", () => changeCount.value++);

export function announceChange(): void {
  channel.postMessage(null);
  changeCount.value++;
}

/** Not `randomUUID`, which a page served over plain HTTP lacks. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1)).join("");
