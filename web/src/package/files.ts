import * as v from "valibot";
import * as wasm from "../../generated/shisan.js";
import { checked, fileBytes, optionsOf, ROWS, RULE, refusing, whole } from "./arguments.ts";
import { type Game, gameOf } from "./game.ts";
import { sizeSchema } from "./points.ts";
import type { ParseOptions } from "./types.ts";

const NUMBER = v.optional(whole(1, 2 ** 32 - 1));

/**
 * Reads one line of play from the contents of a game file in any format, or from a link.
 * @throws RangeError if the contents are damaged.
 */
export function parseGame(contents: string | Uint8Array, options?: ParseOptions): Game {
  const schema = optionsOf({
    rule: v.optional(RULE),
    size: v.optional(sizeSchema()),
    rows: ROWS,
    game: NUMBER,
    variation: NUMBER,
    encoding: v.optional(v.string()),
  });
  const chosen = checked("options", schema, options);
  const bytes = fileBytes(contents, wasm.ranges().maxFileMb);
  // A string is decoded already, whatever encoding it declares.
  const encoding = typeof contents === "string" ? "utf-8" : chosen.encoding;
  const parsed = refusing(() => wasm.parseGame(bytes, { ...chosen, encoding }));
  return gameOf({ ...parsed, rows: chosen.rows });
}
