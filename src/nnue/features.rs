//! The layout of the weights, and which of them apply to a position or a move.
//!
//! The weights are rows of [`WIDTH`] numbers, one model after another. A model belongs to one
//! colour under one rule. "Own" means that colour, and "other" its opponent.

use crate::{
    game::{Colour, Rule},
    patterns::{Board, Cell, Threat, View},
    platform::simd::LANES,
};

/// The channels of a cell for one colour, and the size of each hidden layer.
pub const WIDTH: usize = LANES;
/// What stands for 1.0 in the weights, the channels and the hidden layers.
pub const ONE: i32 = 256;
/// A cell's channel stops here, so that all of one move's changes add up within an `i16`.
pub const CEILING: i16 = 3 * ONE as i16;
/// The channels are summed over the board, and divided by this.
pub const ACCUMULATOR_DIVISOR: i32 = 8;
/// Score points for each factor of e in the odds of winning.
pub const SCORE_PER_LOGIT: i32 = 200;
/// The same for a move's odds of being best. The search's gaps are in these units.
pub const POLICY_PER_LOGIT: i32 = 100;

/// Within a model: a row for each own and other shape, which is added to the window's.
pub const SHAPES: usize = 0;
/// The first layer's bias, by the kinds of threat that each side has in hand.
pub const THREATS: usize = SHAPES + 16 * 16;
/// The first layer: a row for each own channel, then for each other one.
pub const FIRST: usize = THREATS + (1 << 9);
/// The second layer: a row for each input.
pub const SECOND: usize = FIRST + 2 * WIDTH;
pub const SECOND_BIAS: usize = SECOND + WIDTH;
pub const OUTPUT: usize = SECOND_BIAS + 1;
/// How each unit of the first layer shifts the move weights: the own ones, then the other ones.
pub const CONTEXT: usize = OUTPUT + 1;
/// The move weights of a cell's own and other channels: for a free choice, then for a defence.
pub const POLICY: usize = CONTEXT + 2 * WIDTH;
/// A move's bonus by where it lies from the last move and from the one before, in the same order.
pub const PROXIMITY: usize = POLICY + 4;
/// One row for each unordered pair of halves.
pub const WINDOWS: usize = PROXIMITY + 4;
pub const MODEL_ROWS: usize = WINDOWS + View::HALVES * (View::HALVES + 1) / 2;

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

/// Within a model.
pub fn window_row([low, high]: [u8; 2]) -> usize {
    WINDOWS + usize::from(high) * (usize::from(high) + 1) / 2 + usize::from(low)
}

/// The two rows whose sum is a line's vector. If the view is bare, the vector is minus the sum's
/// absolute value: so a cell far from every stone has no channel on, whatever the board's size.
pub fn of_view(view: View, model: usize) -> [usize; 2] {
    let [own, other] = view.shapes.map(|shape| shape as usize);
    [model + window_row(view.halves), model + SHAPES + 16 * own + other]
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
