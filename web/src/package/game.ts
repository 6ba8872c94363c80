import * as v from "valibot";
import * as wasm from "../../generated/shisan.js";
import { COLOUR, checked, FORMAT, optionsOf, ROWS, RULE, refusing } from "./arguments.ts";
import { nameOf, namesOf, sizeSchema } from "./points.ts";
import type { Colour, Format, GameOptions, Point, Rows, Rule } from "./types.ts";

// A game's state is never changed, only replaced. It holds no memory of the module, which
// the garbage collector could not free during a long loop. One referee follows the line in use.
let referee: wasm.Referee | undefined;
let refereed: wasm.Line | undefined;

function refereeOf(line: wasm.Line): wasm.Referee {
  if (referee && refereed === line) return referee;
  const next = new wasm.Referee(line);
  referee?.free();
  refereed = line;
  return (referee = next);
}

/** @internal */
export interface State {
  line: wasm.Line;
  rows: Rows;
  remarks: wasm.Remarks;
  notes: string[];
}

/** @internal For a game that is from no file. */
export const NO_REMARKS = { remarks: { facts: [], comments: [] }, notes: [] };

/** A file's result holds only for the file's moves. */
const withoutResult = (remarks: wasm.Remarks): wasm.Remarks => ({
  ...remarks,
  facts: remarks.facts.filter(([key]) => key !== "RE"),
});

/** @internal */
export function stateOf(game: unknown): State {
  if (!(game instanceof Game)) throw new TypeError("game: expected a Game");
  return game.state;
}

/** @internal */
export const gameOf = (state: State): Game =>
  Object.assign(Object.create(Game.prototype), { state: Object.freeze(state) });

/** A game of Gomoku or Renju, with its referee. A call that throws changes nothing. */
export class Game {
  /** @internal Frozen and not `#private`, so that a game works in a proxy, as in Vue's `ref`. */
  state: State;

  /** The default rule is `"freestyle"`. */
  constructor(rule: Rule = "freestyle", options?: GameOptions) {
    const points = v.optional(v.unknown(), []);
    const schema = optionsOf({
      size: v.optional(sizeSchema(), 15),
      rows: ROWS,
      black: points,
      white: points,
      toMove: v.optional(COLOUR),
      moves: points,
    });
    const { size, rows, toMove, ...lists } = checked("options", schema, options);
    const [black, white] = [namesOf(lists.black, size), namesOf(lists.white, size)];
    const setup = { rule: checked("rule", RULE, rule), size, black, white, toMove };
    this.state = Object.freeze({ line: refusing(() => wasm.setUp(setup)), rows, ...NO_REMARKS });
    for (const move of namesOf(lists.moves, size)) this.play(move);
  }

  /** @internal */
  private get referee(): wasm.Referee {
    return refereeOf(this.state.line);
  }

  get rule(): Rule {
    return this.state.line.rule;
  }

  get size(): number {
    return this.state.line.size;
  }

  get rows(): Rows {
    return this.state.rows;
  }

  /** The moves so far, oldest first. */
  get moves(): string[] {
    return this.state.line.moves.map(({ point }) => point ?? "pass");
  }

  get toMove(): Colour {
    return this.referee.status().toMove;
  }

  get isOver(): boolean {
    return this.outcome !== undefined;
  }

  /** There is none while the game goes on, or after a draw. */
  get winner(): Colour | undefined {
    return this.referee.status().winner;
  }

  /** How the game has ended, as a sentence. */
  get outcome(): string | undefined {
    return this.referee.status().outcome;
  }

  /** What its file has said about it, by SGF's keys: `PB` and `PW` are the players. It is a copy. */
  get facts(): Record<string, string> {
    return Object.fromEntries(this.state.remarks.facts);
  }

  /** What its file had that is left out, and what had to be assumed. */
  get notes(): string[] {
    return [...this.state.notes];
  }

  /**
   * Plays a point, or `"pass"`, for the side to move.
   * @throws RangeError if the point is off the board, occupied or forbidden, or the game is over.
   */
  play(point: Point): void {
    const name = point === "pass" ? undefined : nameOf(point, this.size);
    const played = refusing(() => this.referee.play(name));
    const { line, remarks } = this.state;
    refereed = { ...line, moves: [...line.moves, played] };
    this.state = Object.freeze({ ...this.state, line: refereed, remarks: withoutResult(remarks) });
  }

  /**
   * Takes the last move back, and returns it.
   * @throws RangeError if there is none.
   */
  undo(): string {
    refusing(() => this.referee.undo());
    const { line, remarks } = this.state;
    const kept = <T>(each: T[]) => each.slice(0, line.moves.length - 1);
    refereed = { ...line, moves: kept(line.moves), times: kept(line.times) };
    const comments = kept(remarks.comments);
    this.state = Object.freeze({
      ...this.state,
      line: refereed,
      remarks: { ...withoutResult(remarks), comments },
    });
    return line.moves.at(-1)?.point ?? "pass";
  }

  /** An independent game with the same moves. */
  copy(): Game {
    return gameOf(this.state);
  }

  /** The points that the side to move may play, row by row. A game that is over has none. */
  legalMoves(): string[] {
    return this.referee.legalMoves();
  }

  /** The points that Renju forbids the side to move, each with its reason. */
  forbidden(): Record<string, string> {
    return Object.fromEntries(this.referee.forbidden());
  }

  /** The stones of the rows that have won. */
  winningStones(): string[] {
    return this.referee.winningStones();
  }

  /** The column and the row of a point, from 0. */
  coordinates(point: Point): [x: number, y: number] {
    const name = nameOf(point, this.size);
    return [...refusing(() => wasm.pointCoordinates(name, this.size))] as [number, number];
  }

  /** The name of a point, such as `"h8"` for `[7, 7]`. */
  name(point: Point): string {
    return wasm.pointName(...this.coordinates(point));
  }

  /** The stone on `[x, y]` is at `board()[y][x]`. */
  board(): (Colour | undefined)[][] {
    return this.referee.board();
  }

  /**
   * The contents of a file, to be saved as UTF-8. The default format is `"sgf"`.
   * @throws RangeError if the format cannot hold a pass or a stone that is set up.
   */
  toText(format?: Format): string {
    const file = { ...this.state, format: checked("format", FORMAT, format) };
    return refusing(() => wasm.writeGame(file));
  }

  /** The board, with X for Black and O for White. */
  toString(): string {
    return this.referee.diagram(this.rows);
  }
}
