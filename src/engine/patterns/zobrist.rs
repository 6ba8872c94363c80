//! The random numbers whose exclusive-or identifies a position.

use super::{Cell, scramble};
use crate::game::{Colour, Position};

pub const WHITE_TO_MOVE: u64 = scramble(0);

static STONES: [[u64; Cell::COUNT]; 2] = {
    let mut keys = [[0; Cell::COUNT]; 2];
    let mut index = 0;
    while index < 2 * Cell::COUNT {
        keys[index / Cell::COUNT][index % Cell::COUNT] = scramble(1 + index as u64);
        index += 1;
    }
    keys
};

#[inline]
pub fn stone(cell: Cell, colour: Colour) -> u64 {
    STONES[colour][cell]
}

pub fn dead_stone(cell: Cell) -> u64 {
    scramble(1 << 16 | cell.index() as u64)
}

/// Keeps the same stones apart under other rules and on other boards.
pub fn empty_board(position: &Position) -> u64 {
    let (width, height) = position.dimensions();
    scramble(u32::from_be_bytes([1, position.rule() as u8, width, height]).into())
}
