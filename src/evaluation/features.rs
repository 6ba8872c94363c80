//! Which weights of a model apply to a position or a move.
//!
//! A model belongs to the side to move: "own" means its stones, and "other" the opponent's.

use crate::patterns::{Board, Cell, Combination, Threat};

/// The value of each empty cell, by the combination that we would make there.
pub const OWN_VALUE: usize = 0;
/// The same, by the opponent's combination.
pub const OTHER_VALUE: usize = OWN_VALUE + Combination::LIMIT;
/// One more value, by the kinds of threat that each side has in hand.
pub const THREAT_VALUE: usize = OTHER_VALUE + Combination::LIMIT;
/// Two blocks of move weights: for a free choice, and for a defence against a threat.
pub const POLICY: usize = THREAT_VALUE + (1 << 9);

/// Within a policy block: by the combination that the move makes.
pub const ATTACK: usize = 0;
/// By the combination that it denies the opponent.
pub const DEFENCE: usize = ATTACK + Combination::LIMIT;
/// By where it lies from the last move, and from the one before.
pub const PROXIMITY: usize = DEFENCE + Combination::LIMIT;
pub const POLICY_BLOCK: usize = PROXIMITY + 2 * OFFSET_CLASSES;

pub const COUNT: usize = POLICY + 2 * POLICY_BLOCK;

/// Offsets are told apart up to five steps each way, under the board's symmetries.
const OFFSET_CLASSES: usize = 32;

/// The class of each difference between two cells' indices. 0 stands for far apart.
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

/// The index from [`THREAT_VALUE`] on. Fives, and our own open fours, never reach the evaluation.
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

/// Every weight in the position's value, the slow way. The engine keeps the sum incrementally.
#[cfg(any(test, feature = "internals"))]
pub fn of_position(board: &Board) -> impl Iterator<Item = usize> {
    let us = board.to_move();
    let cells = board.empty_cells().iter().flat_map(move |cell| {
        let number = |colour| board.combination(cell, colour).number();
        [OWN_VALUE + number(us), OTHER_VALUE + number(!us)]
    });
    cells.chain([THREAT_VALUE + threats_in_hand(board)])
}

/// Gives the weights in the score of each move of this position.
#[inline]
pub fn of_moves(board: &Board, defending: bool) -> impl Fn(Cell) -> [usize; 4] {
    let us = board.to_move();
    let block = POLICY + usize::from(defending) * POLICY_BLOCK;
    let [last, before_last] = board.last_moves();
    move |cell| {
        let class = |other: Cell| {
            usize::from(OFFSET_CLASS[Cell::COUNT + cell.index() - other.index()]) % OFFSET_CLASSES
        };
        [
            block + ATTACK + board.combination(cell, us).number(),
            block + DEFENCE + board.combination(cell, !us).number(),
            block + PROXIMITY + class(last),
            block + PROXIMITY + OFFSET_CLASSES + class(before_last),
        ]
    }
}
