// Moves what version 1 kept in local storage to the database. An item goes only once it is stored.

import * as v from "valibot";
import type { GameState } from "../engine/types.ts";
import { call } from "../engine/uiWorker.ts";
import { adoptGame, viewOf } from "../play/game.ts";
import { chooseById } from "../puzzles/puzzle.ts";
import { markSolved } from "../puzzles/solved.ts";
import { remove, restore } from "../storage/local.ts";
import { addStudy } from "../study/study.ts";

const OldStudy = v.object({ sgf: v.string(), node: v.number() });
const OldPuzzles = v.object({ solved: v.array(v.string()), current: v.optional(v.string()) });

export async function migrate(): Promise<void> {
  const game = await restore("game", (value) => viewOf(value as GameState));
  if (game && (await adoptGame(game))) remove("game");

  const study = await restore("study", (value) =>
    call("create", { kind: "sgf", ...v.parse(OldStudy, value) }),
  );
  if (study && (study.isBlank || (await addStudy("My study", study)))) remove("study");

  const puzzles = await restore("puzzles", v.parser(OldPuzzles));
  if (puzzles?.current) await chooseById(puzzles.current);
  if (puzzles && (await markSolved(puzzles.solved))) remove("puzzles");
}
