use super::{
    Cell, CellSet, Combination, Content, Cpu, Shape, Shapes, Threat, Window,
    combination::CombinationTable, foul::FoulJudge, lines::Lines, shape_table::ShapeTable, zobrist,
};
use crate::game::{Colour, Direction, Position, Rule, Stone};

/// What a stone of each colour would make on one cell. All zero where none can be played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
struct Spot {
    shapes: [Shapes; 2],
    combinations: [Combination; 2],
}

/// A move rewrites its own cell and at most ten more in each direction. This is the next power
/// of two, which spares bounds checks.
const RECORD_ROOM: usize = 64;

/// One move, and all that is needed to take it back.
#[derive(Clone)]
struct Record {
    /// The cells rewritten, starting with the one played, and what they were before.
    cells: [Cell; RECORD_ROOM],
    before: [Spot; RECORD_ROOM],
    len: usize,
    /// By colour: one bit for each of `cells` that moved from one threat set to another.
    reclassed: [u64; 2],
}

/// A position with the patterns of every empty cell, kept up to date move by move.
pub struct Board {
    rule: Rule,
    cpu: Cpu,
    shape_table: &'static ShapeTable,
    combination_tables: [&'static CombinationTable; 2],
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
    records: Vec<Record>,
    height: usize,
    nodes: u64,
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let rule = position.rule();
        let mut newest = position.occupied().iter().rev().map(|&point| Cell::from(point));
        let mut board = Self {
            rule,
            cpu: Cpu::detect(),
            shape_table: ShapeTable::of(rule),
            combination_tables: Colour::BOTH.map(|colour| CombinationTable::of(rule, colour)),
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
            let mut spot = Spot::default();
            for direction in Direction::ALL {
                spot = board.reshaped(spot, direction, board.window(cell, direction));
            }
            board.spots[cell] = spot;
            Colour::BOTH.into_iter().for_each(|c| board.reclass(cell, c, Combination::DEAD));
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
            records.push(Record::BLANK);
        }
        let record = &mut records[self.height];
        (record.len, record.reclassed) = (0, [0; 2]);
        self.rewrite(record, cell, Spot::default());
        // Spelt out, so that each direction's shifts and strides are constants.
        self.rewrite_line(record, cell, Direction::Across);
        self.rewrite_line(record, cell, Direction::Down);
        self.rewrite_line(record, cell, Direction::Falling);
        self.rewrite_line(record, cell, Direction::Rising);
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
        for (&cell, &before) in record.cells.iter().zip(&record.before).take(record.len) {
            self.spots[cell] = before;
        }
        let cell = record.cells[0];
        self.records = records;

        self.lines.set(cell, Content::Empty);
        self.to_move = !self.to_move;
        self.key = self.key_after(cell);
        self.empty.toggle(cell);
        self.stones.toggle(cell);
    }

    #[inline(always)]
    fn rewrite_line(&mut self, record: &mut Record, cell: Cell, direction: Direction) {
        let line = self.lines.through(cell, direction);
        for offset in self.shape_table.in_sight(line.window(0)) {
            let neighbour = cell.step(direction, offset);
            let spot = self.reshaped(self.spots[neighbour], direction, line.window(offset));
            self.rewrite(record, neighbour, spot);
        }
    }

    /// Has no branch on what changed, since none could be predicted.
    #[inline(always)]
    fn rewrite(&mut self, record: &mut Record, cell: Cell, spot: Spot) {
        let at = record.len % RECORD_ROOM;
        let before = std::mem::replace(&mut self.spots[cell], spot);
        (record.cells[at], record.before[at]) = (cell, before);
        for colour in Colour::BOTH {
            let same = before.combinations[colour].same_class(spot.combinations[colour]);
            record.reclassed[colour] |= u64::from(!same) << at;
        }
        record.len = at + 1;
    }

    #[inline(always)]
    fn reshaped(&self, spot: Spot, direction: Direction, window: Window) -> Spot {
        let seen = self.shape_table.packed(window);
        let shapes = [
            spot.shapes[0].with_bits(direction, seen & 15),
            spot.shapes[1].with_bits(direction, seen >> 4),
        ];
        Spot {
            shapes,
            combinations: Colour::BOTH.map(|colour| self.combine(shapes[colour], colour)),
        }
    }

    /// Toggling is its own inverse, so this serves both to play a move and to take it back.
    #[inline(always)]
    fn reclass_all(&mut self, record: &Record) {
        for colour in Colour::BOTH {
            let mut left = record.reclassed[colour];
            while left != 0 {
                let at = left.trailing_zeros() as usize;
                left &= left - 1;
                self.reclass(record.cells[at], colour, record.before[at].combinations[colour]);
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

    /// Both colours' combinations before and after the last move, for each cell that it rewrote.
    #[inline]
    pub fn last_changes(&self) -> impl Iterator<Item = ([Combination; 2], [Combination; 2])> {
        let record = &self.records[self.height - 1];
        let changes = record.cells.iter().zip(&record.before).take(record.len);
        changes.map(|(&cell, before)| (before.combinations, self.spots[cell].combinations))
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
            Some(at) => self.records[at].cells[0],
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

    /// Whether Renju would forbid Black the empty `cell` once White has played `white`.
    pub fn is_forbidden_after(&self, white: Cell, cell: Cell) -> bool {
        let mut lines = self.lines.clone();
        lines.set(white, Colour::White);
        FoulJudge::new(lines).forbids(cell)
    }
}

impl Record {
    const BLANK: Self = Self {
        cells: [Cell::NOWHERE; RECORD_ROOM],
        before: [Spot { shapes: [Shapes(0); 2], combinations: [Combination::DEAD; 2] };
            RECORD_ROOM],
        len: 0,
        reclassed: [0; 2],
    };
}
