//! The layout of the weights, and which of them apply to a position or a move.
//!
//! The weights are rows of [`WIDTH`] numbers, one model after another. A model belongs to one
//! colour under one rule. "Own" means that colour, and "other" its opponent.

use crate::{
    engine::patterns::{Board, Cell, Threat, View},
    game::{Colour, MAX_SIZE, Point, Rule},
    platform::simd::LANES,
};

/// The numbers in a row, which is one vector.
pub const WIDTH: usize = LANES;
/// The channels of a cell for one colour.
pub const CHANNELS: usize = 32;
/// The units of each hidden layer, and those of a region and of a pivot.
pub const UNITS: usize = 32;
const _: () = assert!(CHANNELS == WIDTH && UNITS == WIDTH, "the kernels hold each in one vector");
/// The channels of the sum along a row, a column or a diagonal. Two such vectors share a row.
pub const LINE_CHANNELS: usize = WIDTH / 2;
/// The first channels of each colour, which are also summed by tile. Both colours' share a row.
pub const TILE_CHANNELS: usize = WIDTH / 2;
/// What stands for 1.0 in the weights, the channels and the hidden layers.
pub const ONE: i32 = 256;
/// The top of a cell's clipped ReLU. It is so that all of one move's changes add up within an `i16`.
pub const CEILING: i16 = 3 * ONE as i16;
/// What one cell can add to a channel of a line.
pub const LINE_CEILING: i16 = 3 * ONE as i16 / 2;
/// The channels are summed over the board, and divided by this.
pub const ACCUMULATOR_DIVISOR: i32 = 8;
/// A region's sums are rounded to this many steps for 1.0, and held in a byte.
pub const REGION_STEPS: i32 = 4;
/// The regions' units are summed, and divided by this.
pub const REGION_DIVISOR: i32 = 4;
/// A pivot's unit stops here.
pub const PIVOT_CEILING: i16 = 2 * ONE as i16;
/// The sums over the pivots and over the defences are divided by this.
pub const FORCING_DIVISOR: i32 = 4;
/// Score points for each factor of e in the odds of winning.
pub const SCORE_PER_LOGIT: i32 = 200;
/// The same for a move's odds of being best. The search's gaps are in these units.
pub const POLICY_PER_LOGIT: i32 = 100;
/// In score points: about the middle of the uncertainties that a search meets.
pub const USUAL_UNCERTAINTY: i32 = 150;

/// Within a model: a row for each own and other shape, which is added to the window's.
pub const SHAPES: usize = 0;
pub const SHAPE_ROWS: usize = 16 * 16;
/// The first layer's bias, by the kinds of threat that each side has in hand.
pub const THREATS: usize = SHAPES + SHAPE_ROWS;
/// The first layer: a row for each own channel, then for each other one.
pub const FIRST: usize = THREATS + (1 << 9);
/// The second layer: a row for each input.
pub const SECOND: usize = FIRST + 2 * CHANNELS;
pub const SECOND_BIAS: usize = SECOND + UNITS;
pub const OUTPUT: usize = SECOND_BIAS + 1;
/// How each unit of the first layer shifts the move weights: the own ones, then the other ones.
pub const CONTEXT: usize = OUTPUT + 1;
/// The move weights of a cell's own and other channels: for a free choice, then for a defence.
pub const POLICY: usize = CONTEXT + 2 * UNITS;
/// A move's bonus by where it lies from the last move and from the one before, in the same order.
pub const PROXIMITY: usize = POLICY + 4;
/// One row for each unordered pair of halves.
pub const WINDOWS: usize = PROXIMITY + 4;
const WINDOW_ROWS: usize = View::HALVES * (View::HALVES + 1) / 2;
/// The shapes and then the windows of [`Embedding::Sources`], and the same of [`Embedding::Queries`].
pub const LINE_TABLES: usize = WINDOWS + WINDOW_ROWS;
/// How each unit of the first layer shifts the weights of the line channels.
pub const LINE_CONTEXT: usize = LINE_TABLES + 2 * (SHAPE_ROWS + WINDOW_ROWS);
/// Those weights: for a free choice, then for a defence.
pub const LINE_POLICY: usize = LINE_CONTEXT + UNITS;
/// The regions' layer: a row for each own tile channel, then for each other one. Its numbers must
/// fit an `i8`.
pub const REGION: usize = LINE_POLICY + 1;
pub const REGION_BIAS: usize = REGION + 2 * TILE_CHANNELS;
/// The first layer's rows for the regions' units.
pub const REGION_FIRST: usize = REGION_BIAS + 1;
/// The outputs for an evaluation's downside, then for its upside: a row for each hidden layer's units.
pub const UNCERTAINTY: usize = REGION_FIRST + UNITS;
/// Only its first two numbers are used.
pub const UNCERTAINTY_BIAS: usize = UNCERTAINTY + 4;
/// The rows of [`pivot_shapes_row`], then those of [`partner_row`].
pub const PIVOTS: usize = UNCERTAINTY_BIAS + 1;
pub const PIVOT_ROWS: usize = PARTNERS + 2 * EFFECTS * MARKS;
const PARTNERS: usize = 4 * SHAPE_ROWS;
/// What a partner's stone may do to its pivot's line. The last stands for the pivot itself.
pub const EFFECTS: usize = 7;
/// What a stone makes: nothing, a three, a four, a fork, or what Renju may forbid.
pub const CLASSES: usize = 5;
/// A point's class for the mover and for the opponent, and whether it is a defence.
pub const MARKS: usize = 2 * CLASSES * CLASSES;
/// The first layer's rows for the pivots' units.
pub const PIVOT_FIRST: usize = PIVOTS + PIVOT_ROWS;
/// Those for the defences' own channels, then for their other ones.
pub const DEFENCE_FIRST: usize = PIVOT_FIRST + UNITS;
pub const MODEL_ROWS: usize = DEFENCE_FIRST + 2 * CHANNELS;

pub const MODELS: usize = 5;
pub const ROWS: usize = MODELS * MODEL_ROWS;

/// The first row of the model for `colour`. Only Renju treats the colours differently.
pub fn model(rule: Rule, colour: Colour) -> usize {
    let number = match rule {
        Rule::Freestyle => 0,
        Rule::ExactFive => 1,
        Rule::Renju => 2 + colour as usize,
        Rule::Caro | Rule::CaroExact => 4,
    };
    number * MODEL_ROWS
}

/// One of the three vectors that a pattern has. Each is the sum of a window's row and a row for the
/// shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Embedding {
    Channels,
    /// What a cell adds to all four of its lines, then what it adds to this pattern's alone.
    Sources,
    /// What a move looks for along this pattern's line: as a free choice, then as a defence.
    Queries,
}

impl Embedding {
    /// Within a model. `shapes` is 16 times the own shape plus the other one.
    pub fn shapes_row(self, shapes: usize) -> usize {
        match self {
            Self::Channels => SHAPES + shapes,
            Self::Sources => LINE_TABLES + shapes,
            Self::Queries => LINE_TABLES + SHAPE_ROWS + WINDOW_ROWS + shapes,
        }
    }

    /// Within a model.
    pub fn window_row(self, [low, high]: [u8; 2]) -> usize {
        let first = if self == Self::Channels { WINDOWS } else { self.shapes_row(SHAPE_ROWS) };
        first + usize::from(high) * (usize::from(high) + 1) / 2 + usize::from(low)
    }

    /// The two rows whose sum is a view's vector.
    pub fn rows(self, view: View, model: usize) -> [usize; 2] {
        let [own, other] = view.shapes.map(|shape| shape as usize);
        [model + self.window_row(view.halves), model + self.shapes_row(16 * own + other)]
    }

    /// Whether the vector is minus that sum's absolute value. So a cell far from every stone has
    /// no channel on, whatever the board's size.
    pub fn is_negated(self, view: View) -> bool {
        self == Self::Channels && view.bare
    }
}

/// From [`PIVOTS`] on. `side` is 0 for the mover's pivot, and `shapes` is 16 times the shape of the
/// pivot's colour plus the other one, along the pivot's line or across it.
#[inline]
pub fn pivot_shapes_row(side: usize, is_along: bool, shapes: usize) -> usize {
    (2 * side + usize::from(is_along)) * SHAPE_ROWS + shapes
}

#[inline]
pub const fn mark([own, other]: [usize; 2], is_defence: bool) -> usize {
    2 * (CLASSES * own + other) + is_defence as usize
}

/// From [`PIVOTS`] on.
#[inline]
pub fn partner_row(side: usize, effect: usize, mark: usize) -> usize {
    PARTNERS + (side * EFFECTS + effect) * MARKS + mark
}

/// How many rows, columns and diagonals the largest board has.
pub const LINES: usize = 6 * MAX_SIZE - 2;

/// The numbers of the four lines through a cell, in the order of its patterns.
#[inline]
pub fn lines(cell: Cell) -> [u8; 4] {
    static NUMBERS: [[u8; 4]; Cell::COUNT] = {
        const SIZE: u8 = MAX_SIZE as u8;
        let mut numbers = [[0; 4]; Cell::COUNT];
        let mut at = 0;
        while at < Cell::COUNT {
            let Point { x, y } = Cell::from_index(at).point();
            if x < SIZE && y < SIZE {
                numbers[at] = [y, SIZE + x, 3 * SIZE - 1 + x - y, 4 * SIZE - 1 + x + y];
            }
            at += 1;
        }
        numbers
    };
    NUMBERS[cell]
}

/// The class of each difference between two cells' indices. Offsets are told apart up to five steps
/// each way, under the board's symmetries, and 0 stands for further.
static OFFSET_CLASS: [u8; 2 * Cell::COUNT] = {
    let mut classes = [0; 2 * Cell::COUNT];
    let mut at = 0;
    while at < 11 * 11 {
        let (dx, dy): (i32, i32) = (at % 11 - 5, at / 11 - 5);
        let (x, y) = (dx.abs(), dy.abs());
        let (long, short) = if x > y { (x, y) } else { (y, x) };
        let difference = dx + dy * Cell::STRIDE as i32;
        classes[(Cell::COUNT as i32 + difference) as usize] = (long * (long + 1) / 2 + short) as u8;
        at += 1;
    }
    classes
};

/// The index from [`THREATS`] on. Fives, and our own open fours, never reach the evaluation.
#[inline]
pub fn threats_in_hand(board: &Board) -> usize {
    use Threat::{DoubleThree, Four, FourThree, OpenFour, Three};
    let us = board.to_move();
    let held = |colour, threats: &[Threat]| {
        let bit = |&threat| usize::from(!board.cells(colour, threat).is_empty());
        threats.iter().map(bit).fold(0, |bits, bit| bits << 1 | bit)
    };
    held(!us, &[OpenFour, FourThree, Four, DoubleThree, Three]) << 4
        | held(us, &[FourThree, Four, DoubleThree, Three])
}

/// Gives a move's places in the two rows of [`PROXIMITY`].
#[inline]
pub fn proximity(board: &Board) -> impl Fn(Cell) -> [usize; 2] {
    let last_moves = board.last_moves();
    move |cell| {
        last_moves.map(|last| {
            usize::from(OFFSET_CLASS[Cell::COUNT + cell.index() - last.index()]) % WIDTH
        })
    }
}
