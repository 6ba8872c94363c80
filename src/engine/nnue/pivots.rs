//! Lets the value see how threats lead on to each other.
//!
//! A point that makes a three or a four becomes a fork once a second line through it is strong
//! enough. Such a point with such a line is a *pivot*. What decides an attack is whether that line can
//! be built up with tempo, or is spoilt by the opponent's threats. So each pivot adds up its own shapes
//! and its *partners*, the forcing points on that line, and passes a clip before all are pooled. There
//! are about twelve, so they are found afresh for each evaluation.

use once_cell::sync::OnceCell;

use super::features::{self, MARKS, PIVOT_CEILING, WIDTH};
use crate::{
    engine::patterns::{Board, Cell, CellSet, Combination, FollowUps, LineSlot, Shape},
    game::{Colour, Direction, Rule},
    platform::{
        bit_places,
        simd::{Simd, Vector},
    },
};

/// The most pivots that count, so that their units add up within an `i16`.
const MAX_PIVOTS: usize = (i16::MAX / PIVOT_CEILING) as usize;
/// By shape: a partner's effect if its stone raises the pivot's line to that. 0 is for none.
const EFFECTS: [u8; 16] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 5];
/// In place of an effect, for the pivot's own mark.
const ITSELF: usize = features::EFFECTS - 1;

/// Something that a pivot adds up, numbered so that the board gives it in few steps.
///
/// Every pivot has the same number of terms, since the end of a loop over its partners could not be
/// predicted. So each cell within reach is a term, and adds nothing unless it is marked.
#[derive(Clone, Copy)]
struct Term(usize);

impl Term {
    /// The shapes across come first, then the shapes along, and then the marks of each effect.
    const ALONG: usize = 256;
    const PARTNERS: usize = 512;
    const PER_EFFECT: usize = 1 + MARKS;
    /// Any two bytes can be added to [`Self::PARTNERS`], which spares bounds checks.
    const COUNT: usize = 1024;
    const UNMARKED: u8 = 0;

    /// Its row among the weights, counted from [`features::PIVOTS`], for the mover's pivot if `side` is 0.
    fn row(self, side: usize) -> Option<usize> {
        let Some(at) = self.0.checked_sub(Self::PARTNERS) else {
            return Some(features::pivot_shapes_row(side, self.0 >= Self::ALONG, self.0 % 256));
        };
        let (effect, mark) = (at / Self::PER_EFFECT, (at % Self::PER_EFFECT).checked_sub(1)?);
        (effect < features::EFFECTS).then(|| features::partner_row(side, effect, mark))
    }
}

/// By colour: where the terms of each partner's effect start, counted from [`Term::PARTNERS`].
fn effect_terms(rule: Rule) -> &'static [FollowUps; 2] {
    static TABLES: [OnceCell<Box<[FollowUps; 2]>>; Rule::ALL.len()] =
        [const { OnceCell::new() }; _];
    let judge = |before: Shape, after: Shape| {
        let [before, after] = [before, after].map(|shape| EFFECTS[shape as usize]);
        if after > before { after * Term::PER_EFFECT as u8 } else { 0 }
    };
    TABLES[rule as usize]
        .get_or_init(|| Box::new(Colour::BOTH.map(|colour| FollowUps::new(rule, colour, judge))))
}

/// The marks lie between margins that no step can pass, which spares bounds checks.
const MARGIN: usize = 4 * (1 << i8::BITS) / 2;

/// Finds a position's pivots.
pub struct Pivots {
    /// For the forcing points, the defences and the suspects: one more than their mark.
    marks: [u8; Cell::COUNT + 2 * MARGIN],
    /// Each is eight times its cell's index, plus its bit of [`pivot_lines`]. Eight are written at once.
    found: [u16; MAX_PIVOTS + 8],
}

/// One pivot of a position.
pub struct Pivot<'a> {
    marks: &'a [u8; Cell::COUNT + 2 * MARGIN],
    effects: &'a FollowUps,
    board: &'a Board,
    slot: LineSlot,
    colour: Colour,
}

impl Pivots {
    pub const EMPTY: Self = Self { marks: [Term::UNMARKED; _], found: [0; _] };

    #[inline(always)]
    pub fn for_each(&mut self, board: &Board, defences: &CellSet, mut visit: impl FnMut(Pivot)) {
        let (count, effects) = (self.find(board, defences), effect_terms(board.rule()));
        for &found in &self.found[..count] {
            let found = usize::from(found);
            let colour = if found & 4 == 0 { Colour::Black } else { Colour::White };
            let slot = LineSlot::from_index(found / 8 * 4 + found % 4);
            visit(Pivot { marks: &self.marks, effects: &effects[colour], board, slot, colour });
        }
    }

    /// Marks the points, lists the pivots among them, and returns how many those are.
    #[inline(always)]
    fn find(&mut self, board: &Board, defences: &CellSet) -> usize {
        let forcing = board.forcing_cells(Colour::Black).union(board.forcing_cells(Colour::White));
        let (points, mut count) = (forcing.union(defences).union(board.suspects()), 0);
        let marks = &mut self.marks[MARGIN..][..Cell::COUNT];
        marks.fill(Term::UNMARKED);
        for cell in &points {
            marks[cell.index()] = mark(board, cell) + u8::from(defences.contains(cell));
            let (lines, new) = bit_places(pivot_lines(board.shapes_of_both(cell)));
            self.found[count..][..8]
                .copy_from_slice(&lines.map(|line| 8 * cell.index() as u16 + line));
            count = (count + new).min(MAX_PIVOTS);
        }
        count
    }
}

impl Pivot<'_> {
    /// Passes on the rows that it adds up, counted from [`features::PIVOTS`].
    pub fn for_rows(&self, mut visit: impl FnMut(usize)) {
        self.for_terms(|term| term.row(self.side()).into_iter().for_each(&mut visit));
    }

    /// 0 if it is the mover's, and else 1.
    #[inline(always)]
    fn side(&self) -> usize {
        usize::from(self.colour != self.board.to_move())
    }

    #[inline(always)]
    fn for_terms(&self, mut visit: impl FnMut(Term)) {
        let Self { marks, effects, board, slot, colour } = *self;
        let [along, across @ ..] = board.shapes_from(slot);
        let own_first = |shapes: u8| usize::from(shapes.rotate_left(4 * !colour as u32));
        visit(Term(Term::ALONG + own_first(along)));
        for shapes in across {
            visit(Term(own_first(shapes)));
        }
        let (centre, stride) = (MARGIN + slot.cell().index(), STRIDES[slot.index() % 4]);
        visit(Term(Term::PARTNERS + ITSELF * Term::PER_EFFECT + usize::from(marks[centre] % 64)));
        for (&effect, offset) in effects.get(board.window_of(slot)).iter().zip(FollowUps::OFFSETS) {
            let mark = marks[centre.wrapping_add_signed(offset as isize * isize::from(stride))];
            visit(Term(Term::PARTNERS + usize::from(effect) + usize::from(mark)));
        }
    }
}

/// By direction: what a step adds to a cell's index.
static STRIDES: [i8; 4] = {
    const fn stride(direction: usize) -> i8 {
        let (dx, dy) = Direction::ALL[direction].vector();
        dx + dy * Cell::STRIDE as i8
    }
    [stride(0), stride(1), stride(2), stride(3)]
};

/// What [`Pivots::marks`] holds for a point that is no defence.
#[inline(always)]
fn mark(board: &Board, cell: Cell) -> u8 {
    /// By [`Combination::bits`]: one of [`features::CLASSES`].
    const CLASS: [usize; 16] = [0, 1, 3, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4];
    static BY_BOTH: [u8; 256] = {
        let mut table = [0; 256];
        let mut both = 0;
        while both < table.len() {
            table[both] = 1 + features::mark([CLASS[both % 16], CLASS[both / 16]], false) as u8;
            both += 1;
        }
        table
    };
    let bits = |colour| Combination::bits(board.combination(cell, colour));
    BY_BOTH[usize::from(bits(board.to_move()) | bits(!board.to_move()) << 4)]
}

/// A bit for each colour and direction that has at least a two, and at least a three across it.
#[inline(always)]
fn pivot_lines(shapes_of_both: [u8; 4]) -> u8 {
    /// By both shapes of the first direction: its bits of the twos, and above them those of the threes.
    static STRENGTHS: [u16; 256] = {
        const fn strength(shape: usize) -> u16 {
            (shape >= Shape::BlockedTwo as usize) as u16
                | ((shape >= Shape::SplitThree as usize) as u16) << 8
        }
        let mut table = [0; 256];
        let mut both = 0;
        while both < table.len() {
            table[both] = strength(both % 16) | strength(both / 16) << 4;
            both += 1;
        }
        table
    };
    /// By both colours' lines: those that one of the same colour crosses.
    static CROSSED: [u8; 256] = {
        const ONE: [u8; 16] = [0, 14, 13, 15, 11, 15, 15, 15, 7, 15, 15, 15, 15, 15, 15, 15];
        let mut table = [0; 256];
        let mut both = 0;
        while both < table.len() {
            table[both] = ONE[both % 16] | ONE[both / 16] << 4;
            both += 1;
        }
        table
    };
    let [a, b, c, d] = shapes_of_both.map(|both| usize::from(STRENGTHS[usize::from(both)]));
    let [twos, threes, ..] = (a + 2 * b + 4 * (c + 2 * d)).to_le_bytes();
    twos & CROSSED[usize::from(threes)]
}

/// The weights of one model, by the pivot's side and by [`Term`].
pub struct PivotLayer([Box<[Vector; Term::COUNT]>; 2]);

impl PivotLayer {
    pub fn new(row: impl Fn(usize) -> [i16; WIDTH]) -> Self {
        let weights =
            |at: Option<usize>| at.map_or(Vector::ZERO, |at| Vector(row(features::PIVOTS + at)));
        Self([0, 1].map(|side| {
            let terms = (0..Term::COUNT).map(|at| weights(Term(at).row(side)));
            Vec::from_iter(terms).try_into().ok().expect("it has just been given that length")
        }))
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
                let (mut sum, weights) = (simd.load(&Vector::ZERO), &*self.0[pivot.side()]);
                pivot.for_terms(
                    #[inline(always)]
                    |term| sum = simd.add(sum, simd.load(&weights[term.0])),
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
        engine::{patterns::Threat, threats::legal_defences},
        game::{Position, Rule, parse_points},
        testing::random_position,
    };

    /// Each pivot's point, colour and line, and how many partners it has.
    fn found(pivots: &mut Pivots, board: &Board) -> Vec<(Cell, Colour, Direction, usize)> {
        let mut all = Vec::new();
        pivots.for_each(board, &legal_defences(board), |pivot| {
            let mut rows = 0;
            pivot.for_rows(|_| rows += 1);
            all.push((pivot.slot.cell(), pivot.colour, pivot.slot.direction(), rows - 5));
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
                let forces = |colour| board.combination(cell, colour).threat() != Threat::None;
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
            if (pivot.slot.cell(), pivot.slot.direction()) == (h8, Direction::Across) {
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
