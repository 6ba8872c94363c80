use super::{
    Cell, CellSet, Combination, Content, Pattern, Shape, Shapes, Threat, Window,
    foul::FoulJudge,
    lines::Lines,
    undo::{Spot, Tables, Undo},
    zobrist,
};
use crate::{
    game::{Colour, Direction, Position, Rule, Stone},
    platform::Cpu,
};

/// A position with the patterns of every empty cell, kept up to date move by move.
pub struct Board {
    rule: Rule,
    cpu: Cpu,
    tables: Tables,
    lines: Lines,
    spots: Box<[Spot; Cell::COUNT]>,
    /// By colour and [`Threat`]. The set for no threat only spares a branch, and means nothing.
    threats: [[CellSet; 7]; 2],
    suspects: CellSet,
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
            cpu: Cpu::chosen(),
            tables: Tables::of(rule),
            lines: Lines::ALL_WALL,
            spots: Box::new([Spot::default(); Cell::COUNT]),
            threats: Default::default(),
            suspects: CellSet::default(),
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
                let window = board.window(cell, direction);
                board.tables.reshape(&mut board.spots[cell], direction, window);
            }
            Colour::BOTH.into_iter().for_each(|c| board.reclass(cell, c, Combination::PLAIN));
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

        // Moving the records out lets the loop below write one while it reads the board.
        let mut records = std::mem::take(&mut self.records);
        if self.height == records.len() {
            records.push(Undo::blank());
        }
        let record = &mut records[self.height];
        record.write(cell, &self.lines, self.tables, &mut self.spots);
        self.reclass_all(record);
        self.records = records;
        self.height += 1;
    }

    #[inline(always)]
    fn undo_inline(&mut self) {
        self.height -= 1;
        let records = std::mem::take(&mut self.records);
        let record = &records[self.height];
        self.reclass_all(record);
        record.restore(&mut self.spots);
        let cell = record.played();
        self.records = records;

        self.lines.set(cell, Content::Empty);
        self.to_move = !self.to_move;
        self.key = self.key_after(cell);
        self.empty.toggle(cell);
        self.stones.toggle(cell);
    }

    /// Toggling is its own inverse, so this serves both to play a move and to take it back.
    #[inline(always)]
    fn reclass_all(&mut self, record: &Undo) {
        for (cell, before) in record.reclassed() {
            for colour in Colour::BOTH {
                self.reclass(cell, colour, before.combinations[colour]);
            }
        }
    }

    /// Moves a cell between the sets of its present combination and of `other`.
    #[inline(always)]
    fn reclass(&mut self, cell: Cell, colour: Colour, other: Combination) {
        let present = self.combination(cell, colour);
        self.threats[colour][other.threat() as usize].toggle(cell);
        self.threats[colour][present.threat() as usize].toggle(cell);
        if other.is_suspect() != present.is_suspect() {
            self.suspects.toggle(cell);
        }
    }

    /// The patterns before and after the last move, for each cell that it rewrote.
    #[inline]
    pub fn last_changes(&self) -> impl Iterator<Item = [&[Pattern; 4]; 2]> {
        let changes = self.records[self.height - 1].changes();
        changes.map(|(cell, before)| [&before.patterns, self.patterns(cell)])
    }

    #[inline]
    pub fn rule(&self) -> Rule {
        self.rule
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

    /// How many moves can be taken back.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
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
    #[inline]
    pub fn near_cells(&self) -> CellSet {
        self.empty.near(&self.stones)
    }

    /// Where `colour` would make exactly `threat`, which must not be [`Threat::None`].
    #[inline]
    pub fn cells(&self, colour: Colour, threat: Threat) -> &CellSet {
        debug_assert_ne!(threat, Threat::None);
        &self.threats[colour][threat as usize]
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
        &self.suspects
    }

    #[inline]
    pub fn shapes(&self, cell: Cell, colour: Colour) -> Shapes {
        self.spots[cell].shapes[colour]
    }

    #[inline]
    pub fn patterns(&self, cell: Cell) -> &[Pattern; 4] {
        &self.spots[cell].patterns
    }

    #[inline]
    pub fn combination(&self, cell: Cell, colour: Colour) -> Combination {
        self.spots[cell].combinations[colour]
    }

    #[inline]
    pub fn window(&self, cell: Cell, direction: Direction) -> Window {
        self.lines.window(cell, direction)
    }

    /// What `colour` would make in a window, which may be an imagined one.
    #[inline]
    pub fn shape_in(&self, window: Window, colour: Colour) -> Shape {
        self.tables.shapes.shapes(window)[colour]
    }

    /// What `colour` would make with these shapes, which may be imagined ones.
    #[inline]
    pub fn combine(&self, shapes: Shapes, colour: Colour) -> Combination {
        self.tables.combinations[colour].get(shapes)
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
