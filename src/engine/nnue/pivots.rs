//! Lets the value see how threats lead on to each other.
//!
//! A point that makes a three or a four becomes a fork once a second line through it is strong
//! enough. Such a point with such a line is a *pivot*. What decides an attack is whether that line can
//! be built up with tempo, or is spoilt by the opponent's threats. So each pivot adds up its own shapes
//! and its *partners*, the forcing points on that line, and passes a clip before all are pooled. There
//! are about twelve, so they are found afresh for each evaluation.

use std::hint::select_unpredictable;

use super::features::{self, LINES, PIVOT_CEILING, PIVOT_ROWS, WIDTH};
use crate::{
    engine::patterns::{Board, Cell, CellSet, Shape, Threat},
    game::{Colour, Direction},
    platform::simd::{Simd, Vector},
};

/// The most pivots that count, so that their units add up within an `i16`.
const MAX_PIVOTS: usize = (i16::MAX / PIVOT_CEILING) as usize;
/// The other cells of a five lie within this many steps.
const REACH: usize = 4;
const WITHIN_REACH: u32 = 0b1_1110_1111;
/// The threats that make a point forcing. Fives never reach the evaluation.
const FORCING: [Threat; 5] =
    [Threat::Three, Threat::DoubleThree, Threat::Four, Threat::FourThree, Threat::OpenFour];
/// By shape: a partner's effect if its stone raises the pivot's line to that. 0 is for none.
const EFFECTS: [u8; 16] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 5];
/// In place of an effect, for the pivot's own mark.
const ITSELF: usize = features::EFFECTS - 1;
/// A point has a bit for each colour and direction, and a word holds those of this many points.
const POINTS_PER_WORD: usize = u128::BITS as usize / 8;

/// Finds a position's pivots.
pub struct Pivots {
    /// The forcing points, the defences and the suspects, each with its [`shapes_by_colour`].
    points: Vec<(Cell, [u32; 2])>,
    /// Their marks. Those of other cells are stale.
    marks: [u8; Cell::COUNT],
    /// By line: their places. It has room for any `u8`, which spares bounds checks.
    places: [u32; 256],
}

/// One pivot of a position.
pub struct Pivot<'a> {
    found: &'a Pivots,
    board: &'a Board,
    cell: Cell,
    colour: Colour,
    direction: Direction,
    /// The byte of the pivot's line comes first.
    shapes: [u8; 4],
}

impl Pivots {
    pub const EMPTY: Self = Self { points: Vec::new(), marks: [0; _], places: [0; _] };

    #[inline(always)]
    pub fn for_each(&mut self, board: &Board, defences: &CellSet, mut visit: impl FnMut(Pivot)) {
        self.mark(board, defences);
        let mut room = MAX_PIVOTS;
        for points in self.points.chunks(POINTS_PER_WORD) {
            // One loop for all points, since the end of each point's own could not be predicted.
            let mut bits = 0_u128;
            for &(_, shapes) in points.iter().rev() {
                bits = bits << 8 | u128::from(pivot_lines(shapes));
            }
            while bits != 0 && room > 0 {
                let bit = bits.trailing_zeros() as usize;
                (bits, room) = (bits & (bits - 1), room - 1);
                let ((cell, shapes), colour) = (points[bit / 8], bit / 4 % 2);
                let shapes = shapes[colour].rotate_right(8 * bit as u32).to_le_bytes();
                let (colour, direction) = (Colour::BOTH[colour], Direction::ALL[bit % 4]);
                visit(Pivot { found: self, board, cell, colour, direction, shapes });
            }
        }
    }

    #[inline(always)]
    fn mark(&mut self, board: &Board, defences: &CellSet) {
        let mut cells = defences.union(board.suspects());
        for colour in Colour::BOTH {
            for threat in FORCING {
                cells = cells.union(board.cells(colour, threat));
            }
        }
        self.points.clear();
        self.places[..LINES].fill(0);
        let us = board.to_move();
        while let Some(cell) = cells.pop() {
            let classes = [class(board, cell, us), class(board, cell, !us)];
            self.marks[cell] = features::mark(classes, defences.contains(cell)) as u8;
            self.points.push((cell, shapes_by_colour(board, cell)));
            for direction in Direction::ALL {
                let (line, place) = locate(cell, direction);
                self.places[line] |= 1 << place;
            }
        }
    }
}

impl Pivot<'_> {
    /// Passes on the rows that it adds up, counted from [`features::PIVOTS`].
    #[inline(always)]
    pub fn for_rows(&self, mut visit: impl FnMut(usize)) {
        let Self { found, board, cell, colour, direction, shapes } = *self;
        let side = usize::from(colour != board.to_move());
        for (turn, shapes) in shapes.into_iter().enumerate() {
            visit(features::pivot_shapes_row(side, turn == 0, shapes.into()));
        }
        visit(features::partner_row(side, ITSELF, found.marks[cell].into()));

        let (line, place) = locate(cell, direction);
        let mut partners = found.places[line] >> (place - REACH) & WITHIN_REACH;
        let (window, before) =
            (board.window(cell, direction), EFFECTS[usize::from(shapes[0] / 16)]);
        while partners != 0 {
            let steps = partners.trailing_zeros() as i32 - REACH as i32;
            partners &= partners - 1;
            let after = EFFECTS[board.shape_in(window.with(steps, colour), colour) as usize];
            let effect = select_unpredictable(after > before, after, 0);
            let mark = found.marks[cell.step(direction, steps)];
            visit(features::partner_row(side, effect.into(), mark.into()));
        }
    }
}

/// A cell's line, and its place there. A step forward adds one to that.
#[inline(always)]
fn locate(cell: Cell, direction: Direction) -> (usize, usize) {
    let place = select_unpredictable(direction == Direction::Down, cell.row(), cell.column());
    (features::lines(cell)[direction as usize].into(), place)
}

/// One of [`features::CLASSES`].
#[inline(always)]
fn class(board: &Board, cell: Cell, colour: Colour) -> usize {
    const BY_BITS: [u8; 16] = [0, 1, 3, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4];
    let combination = board.combination(cell, colour);
    BY_BITS[combination.rank() + 8 * usize::from(combination.is_suspect())].into()
}

/// For each colour, a byte for each direction: 16 times its shape plus the other one.
#[inline(always)]
fn shapes_by_colour(board: &Board, cell: Cell) -> [u32; 2] {
    const LOW: u32 = 0x0F0F_0F0F;
    let white = u32::from_le_bytes(board.shapes_of_both(cell));
    [(white & LOW) << 4 | white >> 4 & LOW, white]
}

/// A bit for each colour and direction that has at least a two, and at least a three across it.
#[inline(always)]
fn pivot_lines([black, white]: [u32; 2]) -> u8 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    /// Multiplying by this brings the low bit of each byte to the top.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    /// By one colour's lines: those that one of them crosses.
    const CROSSED: [u8; 16] = [0, 14, 13, 15, 11, 15, 15, 15, 7, 15, 15, 15, 15, 15, 15, 15];
    let own = (u64::from(white) << 32 | u64::from(black)) >> 4 & (15 * EACH);
    let at_least = |least: Shape| {
        let carries = (own + (16 - least as u64) * EACH) >> 4 & EACH;
        (carries.wrapping_mul(GATHER) >> 56) as usize
    };
    let threes = at_least(Shape::SplitThree);
    at_least(Shape::BlockedTwo) as u8 & (CROSSED[threes / 16] << 4 | CROSSED[threes % 16])
}

/// The rows of one side to move.
pub struct PivotLayer(Box<[Vector; PIVOT_ROWS]>);

impl PivotLayer {
    pub fn new(row: impl Fn(usize) -> [i16; WIDTH]) -> Self {
        let rows = Vec::from_iter((0..PIVOT_ROWS).map(|at| Vector(row(features::PIVOTS + at))));
        Self(rows.try_into().ok().expect("it has just been given that length"))
    }

    /// The sum of all pivots' units.
    #[inline(always)]
    pub fn pool<S: Simd>(
        &self,
        simd: S,
        pivots: &mut Pivots,
        board: &Board,
        defences: &CellSet,
    ) -> Vector {
        let mut pooled = simd.load(&Vector::ZERO);
        pivots.for_each(
            board,
            defences,
            #[inline(always)]
            |pivot| {
                let mut sum = simd.load(&Vector::ZERO);
                pivot.for_rows(
                    #[inline(always)]
                    |row| sum = simd.add(sum, simd.load(&self.0[row])),
                );
                pooled = simd.add(pooled, simd.clip(sum, PIVOT_CEILING));
            },
        );
        simd.store(pooled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::threats::legal_defences,
        game::{Position, Rule, parse_points},
        testing::random_position,
    };

    /// Each pivot's point, colour and line, and how many partners it has.
    fn found(pivots: &mut Pivots, board: &Board) -> Vec<(Cell, Colour, Direction, usize)> {
        let mut all = Vec::new();
        pivots.for_each(board, &legal_defences(board), |pivot| {
            let mut rows = 0;
            pivot.for_rows(|_| rows += 1);
            all.push((pivot.cell, pivot.colour, pivot.direction, rows - 5));
        });
        all
    }

    #[test]
    fn they_are_the_lines_with_a_two_that_a_three_crosses() {
        let (mut rng, mut pivots, mut partners) = (fastrand::Rng::with_seed(1), Pivots::EMPTY, 0);
        for (rule, stones) in Rule::ALL.into_iter().flat_map(|r| (8..50).map(move |n| (r, n))) {
            let board = Board::new(&random_position(&mut rng, rule, 15, stones));
            let defences = legal_defences(&board);
            let is_marked = |cell: Cell| {
                let forces = |colour| FORCING.contains(&board.combination(cell, colour).threat());
                Colour::BOTH.into_iter().any(forces)
                    || board.suspects().contains(cell)
                    || defences.contains(cell)
            };
            let mut expected = Vec::new();
            for cell in board.empty_cells().iter().filter(|&cell| is_marked(cell)) {
                for (colour, line) in Colour::BOTH.map(|c| Direction::ALL.map(|d| (c, d))).concat()
                {
                    let shapes = board.shapes(cell, colour);
                    if shapes.along(line) >= Shape::BlockedTwo
                        && shapes.with(line, Shape::Dead).count_at_least(Shape::SplitThree) > 0
                    {
                        let others = (-4..=4).filter(|&n| n != 0 && is_marked(cell.step(line, n)));
                        expected.push((cell, colour, line, others.count()));
                    }
                }
            }
            expected.truncate(MAX_PIVOTS);
            assert_eq!(found(&mut pivots, &board), expected);
            partners += expected.iter().map(|pivot| pivot.3).sum::<usize>();
        }
        assert!(partners > 500, "{partners}");
    }

    #[test]
    fn a_partner_counts_by_what_its_stone_does_to_the_line() {
        // Black has blocked threes in the columns d and h, and a stone on the row where they make fours.
        let moves = parse_points("d5d4d6h4d7a15h5o15h6a1h7o1f8l15").unwrap();
        let mut position = Position::new(Rule::Freestyle, 15).unwrap();
        position.play_all(&moves).unwrap();
        let (board, h8) = (Board::new(&position), Cell::from(parse_points("h8").unwrap()[0]));
        let (mut pivots, mut rows) = (Pivots::EMPTY, Vec::new());
        pivots.for_each(&board, &CellSet::default(), |pivot| {
            if (pivot.cell, pivot.direction) == (h8, Direction::Across) {
                pivot.for_rows(|row| rows.push(row));
            }
        });
        let (four, three) = (features::mark([2, 0], false), EFFECTS[Shape::SplitThree as usize]);
        let blocked_three = EFFECTS[Shape::BlockedThree as usize].into();
        assert_eq!(rows[4], features::partner_row(0, ITSELF, four));
        assert!(rows[5..].contains(&features::partner_row(0, blocked_three, four)), "{rows:?}");
        assert!(!rows.contains(&features::partner_row(0, three.into(), four)), "d8 is too far");
    }
}
