export interface Lesson {
  name: string;
  text: string;
  /** As `Diagram` reads them. */
  rows: string[];
}

export const SHAPES: Lesson[] = [
  {
    name: "Four",
    text: "One more stone makes five, so the opponent must block at once. It may have a gap.",
    rows: [".........", ".OXXXX*..", "........."],
  },
  {
    name: "Open four",
    text: "Four in a row with both ends free. One stone cannot block both, so it wins.",
    rows: [".........", ".*XXXX*..", "........."],
  },
  {
    name: "Open three",
    text: "One more stone makes an open four. The opponent must block it, or play fours of their own.",
    rows: [".........", "..XX*X...", "........."],
  },
  {
    name: "Four-three",
    text: "One stone makes a four and an open three. Blocking the four leaves the three. Shisan is named after it.",
    rows: [".........", ".OXXX#*..", ".....X...", ".....X...", "........."],
  },
  {
    name: "Double three",
    text: "One stone makes two open threes, and only one can be blocked. It wins unless the opponent has fours.",
    rows: [".........", "...XX#...", ".....X...", ".....X...", "........."],
  },
  {
    name: "Double four",
    text: "One stone makes two fours. Whichever is blocked, the other becomes five.",
    rows: [".....*...", ".OXXX#*..", ".....X...", ".....X...", ".....X...", ".....O..."],
  },
];

export const FOULS: Lesson[] = [
  {
    name: "No double three",
    text: "A three counts only if Black could legally make it an open four.",
    rows: [".........", "...XX!...", ".....X...", ".....X...", "........."],
  },
  {
    name: "No double four",
    text: "Also if both fours lie in one line, as here.",
    rows: [".........", ".........", ".X.X!X.X.", ".........", "........."],
  },
  {
    name: "No overline",
    text: "Six or more in a row. White can win by making a four whose block is forbidden.",
    rows: [".........", ".........", ".XXX!XX..", ".........", "........."],
  },
];

export const RULES = [
  ["Freestyle", "Five or more in a row win."],
  ["Exact Five", "Exactly five win. A longer row does nothing."],
  [
    "Renju",
    "Black starts on the centre, needs exactly five, and has forbidden points. White wins with five or more.",
  ],
  ["Caro", "Five do not win if the opponent's stones touch both ends. Six or more always do."],
  ["Caro Exact", "As Caro, but only exactly five win."],
];

export const OPENINGS = [
  ["Pro, Long Pro", "Black starts on the centre, and its second stone must keep away from there."],
  ["Swap", "One player lays three stones, and the other picks a colour."],
  ["Swap2", "The same, but the other may add two stones instead, and hand the choice back."],
  ["Swap1", "One player lays a single stone, and the other picks a colour."],
  [
    "RIF, Yamaguchi, Soosõrv",
    "After three stones and a chance to swap, Black offers several fifth moves, and White keeps one.",
  ],
  [
    "Tarannikov, Taraguchi",
    "The first five stones lie in growing squares, with a chance to swap after each.",
  ],
];

export const KEYS = [
  ["Arrows, Enter", "On the board: go from point to point, and play."],
  [
    "Left, Right, Home, End",
    "Elsewhere in the study: step through the moves. Page Up and Page Down do so on the board too.",
  ],
  ["Up, Down", "Go to another variation."],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo and redo a change to the study."],
  ["Escape", "Hide the line that is shown."],
];
