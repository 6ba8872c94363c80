use super::{
    Cell, CellSet, Combination, Content, Pattern, Shape, Shapes, Threat, Window,
    classes::Classes,
    combination::CombinationTable,
    foul::FoulJudge,
    lines::Lines,
    shape_table::ShapeTable,
    spots::{LineSlot, Spots, local_key},
    undo::Undo,
    zobrist,
};
use crate::{
    game::{Colour, Direction, Position, Rule, Stone},
    platform::Cpu,
};

/// A position with the patterns of every empty cell, kept up to date move by move.
pub struct Board {
    rule: Rule,
    dimensions: (u8, u8),
    cpu: Cpu,
    shape_table: &'static ShapeTable,
    combination_tables: [&'static CombinationTable; 2],
    lines: Lines,
    spots: Box<Spots>,
    classes: Classes,
    empty: CellSet,
    stones: CellSet,
    to_move: Colour,
    key: u64,
    /// The last two stones of the position that was loaded, newest first.
    loaded_last: [Cell; 2],
    /// The first `height` records are the moves played since. The rest is kept for reuse.
    records: Vec<Undo>,
    height: usize,
    nodes: u64,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let rule = position.rule();
        let mut newest = position.occupied().iter().rev().map(|&point| Cell::from(point));
        let mut board = Self {
            rule,
            dimensions: position.dimensions(),
            cpu: Cpu::chosen(),
            shape_table: ShapeTable::of(rule),
            combination_tables: Colour::BOTH.map(|colour| CombinationTable::of(rule, colour)),
            lines: Lines::ALL_WALL,
            spots: Spots::new(),
            classes: Classes::new(),
            empty: CellSet::default(),
            stones: CellSet::default(),
            to_move: position.to_move(),
            key: zobrist::empty_board(position),
            loaded_last: std::array::from_fn(|_| newest.next().unwrap_or(Cell::NOWHERE)),
            records: Vec::with_capacity(position.empty_points().count()),
            height: 0,
            nodes: 0,
        };
        if board.to_move == Colour::White {
            board.key ^= zobrist::WHITE_TO_MOVE;
        }
        for point in position.points() {
            board.set_up(point.into(), position.stone_at(point));
        }
        for cell in &board.empty.clone() {
            for direction in Direction::ALL {
                let entry = board.shape_table.entry(board.window(cell, direction));
                board.spots[LineSlot::new(cell, direction)] = entry;
            }
            for colour in Colour::BOTH {
                let combination = board.combine(board.shapes(cell, colour), colour);
                board.classes.apply(board.classes.change(cell, colour, combination));
            }
        }
        board
    }

    fn set_up(&mut self, cell: Cell, stone: Option<Stone>) {
        match stone {
            None => {
                self.lines.set(cell, Content::Empty);
                self.empty.insert(cell);
            }
            Some(Stone::Live(colour)) => {
                self.lines.set(cell, colour);
                self.stones.insert(cell);
                self.key ^= zobrist::stone(cell, colour);
            }
            Some(Stone::Dead) => self.key ^= zobrist::dead_stone(cell),
        }
    }

    /// Plays the empty `cell` for the side to move.
    pub fn play(&mut self, cell: Cell) {
        self.cpu.run(
            #[inline(always)]
            || self.play_inline(cell),
        );
    }

    /// Takes back the last move played.
    pub fn undo(&mut self) {
        self.cpu.run(
            #[inline(always)]
            || self.undo_inline(),
        );
    }

    /// Hands the move to the other side. A second pass takes it back.
    #[inline]
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
        self.key ^= zobrist::WHITE_TO_MOVE;
    }

    #[inline(always)]
    fn play_inline(&mut self, cell: Cell) {
        debug_assert!(self.empty.contains(cell));
        self.lines.set(cell, self.to_move);
        self.key = self.key_after(cell);
        self.to_move = !self.to_move;
        self.empty.toggle(cell);
        self.stones.toggle(cell);
        self.nodes += 1;

        let Self { records, spots, classes, combination_tables, .. } = self;
        if self.height == records.len() {
            records.push(Undo::blank());
        }
        let record = &mut records[self.height];
        let touched = record.write(cell, &self.lines, self.shape_table, spots);
        record.reclass(
            touched,
            #[inline(always)]
            |cell, colour| {
                let new = combination_tables[colour].get(spots.threatening_shapes(cell, colour));
                classes.change(cell, colour, new)
            },
        );
        for &change in record.class_changes() {
            classes.apply(change);
        }
        self.height += 1;
    }

    #[inline(always)]
    fn undo_inline(&mut self) {
        self.height -= 1;
        let record = &self.records[self.height];
        record.restore(&mut self.spots);
        for change in record.class_changes() {
            self.classes.apply(change.reversed());
        }
        let cell = record.played();

        self.lines.set(cell, Content::Empty);
        self.to_move = !self.to_move;
        self.key = self.key_after(cell);
        self.empty.toggle(cell);
        self.stones.toggle(cell);
    }

    /// The patterns that the cell of the last move had.
    #[inline]
    pub fn last_covered(&self) -> [Pattern; 4] {
        self.records[self.height - 1].covered()
    }

    /// Each slot that the last move changed on another cell, and the pattern that it had. No two
    /// are of one cell.
    #[inline]
    pub fn last_changes(&self) -> impl Iterator<Item = (LineSlot, Pattern)> {
        self.records[self.height - 1].changes()
    }

    #[inline]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The width and the height.
    pub fn dimensions(&self) -> (u8, u8) {
        self.dimensions
    }

    #[inline]
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// Identifies the rule, the board, the stones and the side to move.
    #[inline]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    pub fn key_after(&self, cell: Cell) -> u64 {
        self.key ^ zobrist::stone(cell, self.to_move) ^ zobrist::WHITE_TO_MOVE
    }

    #[inline]
    pub fn key_after_both(&self, cell: Cell, reply: Cell) -> u64 {
        self.key ^ zobrist::stone(cell, self.to_move) ^ zobrist::stone(reply, !self.to_move)
    }

    /// Identifies an empty cell together with its four patterns.
    #[inline]
    pub fn local_key(&self, cell: Cell) -> u64 {
        local_key(cell, self.spots.of(cell))
    }

    /// What that was for the cell of the last move, or 0 if no move can be taken back.
    #[inline]
    pub fn last_local_key(&self) -> u64 {
        self.height.checked_sub(1).map_or(0, |at| self.records[at].covered_key())
    }

    /// How many moves can be taken back.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// Those moves, oldest first.
    pub fn path(&self) -> impl Iterator<Item = Cell> {
        self.records[..self.height].iter().map(Undo::played)
    }

    /// How many moves were ever played here. This is the engine's only node count.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The last two moves, newest first, with [`Cell::NOWHERE`] for those never made.
    #[inline]
    pub fn last_moves(&self) -> [Cell; 2] {
        [0, 1].map(|age| match self.height.checked_sub(age + 1) {
            Some(at) => self.records[at].played(),
            None => self.loaded_last[age - self.height],
        })
    }

    #[inline]
    pub fn empty_cells(&self) -> &CellSet {
        &self.empty
    }

    /// The empty cells close to a stone, where nearly every good move is.
    #[inline(always)]
    pub fn near_cells(&self) -> CellSet {
        self.empty.near(&self.stones)
    }

    /// Where `colour` would make exactly `threat`, which must not be [`Threat::None`].
    #[inline]
    pub fn cells(&self, colour: Colour, threat: Threat) -> &CellSet {
        self.classes.with_threat(colour, threat)
    }

    /// Where `colour` would make any threat.
    #[inline]
    pub fn forcing_cells(&self, colour: Colour) -> &CellSet {
        self.classes.with_any_threat(colour)
    }

    /// Where `colour` would make a four of any kind, strongest kind first. Some may be suspect.
    #[inline]
    pub fn fours(&self, colour: Colour) -> impl Iterator<Item = Cell> {
        let cells = |threat| self.cells(colour, threat).iter();
        cells(Threat::OpenFour).chain(cells(Threat::FourThree)).chain(cells(Threat::Four))
    }

    /// The cells that Renju may forbid to Black.
    #[inline]
    pub fn suspects(&self) -> &CellSet {
        self.classes.suspects()
    }

    #[inline]
    pub fn shapes(&self, cell: Cell, colour: Colour) -> Shapes {
        self.spots.shapes(cell, colour)
    }

    /// By direction: Black's shape in the low four bits, and White's in the high ones.
    #[inline]
    pub fn shapes_of_both(&self, cell: Cell) -> [u8; 4] {
        let [a, b, c, d] = self.spots.of(cell);
        [a.shapes(), b.shapes(), c.shapes(), d.shapes()]
    }

    /// The same for one slot, and then for its cell's others.
    #[inline]
    pub fn shapes_from(&self, slot: LineSlot) -> [u8; 4] {
        let [a, b, c, d] = self.spots.starting_with(slot);
        [a.shapes(), b.shapes(), c.shapes(), d.shapes()]
    }

    #[inline]
    pub fn patterns(&self, cell: Cell) -> [Pattern; 4] {
        let [a, b, c, d] = self.spots.of(cell);
        [a.pattern(), b.pattern(), c.pattern(), d.pattern()]
    }

    /// The pattern of one slot, and then those of its cell's others.
    #[inline]
    pub fn patterns_from(&self, slot: LineSlot) -> [Pattern; 4] {
        let [a, b, c, d] = self.spots.starting_with(slot);
        [a.pattern(), b.pattern(), c.pattern(), d.pattern()]
    }

    #[inline]
    pub fn combination(&self, cell: Cell, colour: Colour) -> Combination {
        self.classes.combination(cell, colour)
    }

    #[inline]
    pub fn window(&self, cell: Cell, direction: Direction) -> Window {
        self.window_of(LineSlot::new(cell, direction))
    }

    #[inline]
    pub fn window_of(&self, slot: LineSlot) -> Window {
        self.lines.window_of(slot)
    }

    /// What `colour` would make in a window, which may be an imagined one.
    #[inline]
    pub fn shape_in(&self, window: Window, colour: Colour) -> Shape {
        self.shape_table.shapes(window)[colour]
    }

    /// What `colour` would make with these shapes, which may be imagined ones.
    #[inline]
    pub fn combine(&self, shapes: Shapes, colour: Colour) -> Combination {
        self.combination_tables[colour].get(shapes)
    }

    /// Whether the side to move may not play the empty `cell`.
    #[inline]
    pub fn is_forbidden(&self, cell: Cell) -> bool {
        self.combination(cell, self.to_move).is_suspect()
            && FoulJudge::new(self.lines.clone()).forbids(cell)
    }

    /// The empty cells where a stone of `colour` changes whether Renju forbids Black the empty `cell`.
    pub fn foul_changers(&self, cell: Cell, colour: Colour) -> CellSet {
        FoulJudge::new(self.lines.clone()).changers(cell, colour)
    }

    /// Whether Renju would forbid Black the empty `cell` once White has played `white`.
    pub fn is_forbidden_after(&self, white: Cell, cell: Cell) -> bool {
        let mut lines = self.lines.clone();
        lines.set(white, Colour::White);
        FoulJudge::new(lines).forbids(cell)
    }
}
