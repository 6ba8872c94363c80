// The npm package. `docs/javascript.md` is its manual.

import init from "../../generated/shisan.js";
import { loadEngine } from "../engine/module.ts";

export { Engine } from "./engine.ts";
export { parseGame } from "./files.ts";
export { Game } from "./game.ts";
export { type ProvedWin, solve, verifyProof } from "./solver.ts";
export type * from "./types.ts";

/** The bundler puts the packed module here. */
declare const PACKED_ENGINE: string;

await init({ module_or_path: await loadEngine(PACKED_ENGINE) });
