//! A move with its place in the order.

use crate::engine::patterns::Cell;

/// A move and its score in one integer that compares by score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked(i32);

impl Ranked {
    /// Below every move.
    pub const NONE: Self = Self(i32::MIN);

    #[inline]
    pub fn new(cell: Cell, score: i32) -> Self {
        Self(score << Cell::BITS | cell.index() as i32)
    }

    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0.cast_unsigned()
    }

    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits.cast_signed())
    }

    #[inline]
    pub fn cell(self) -> Cell {
        Cell::from_index(self.0 as usize)
    }

    #[inline]
    pub fn score(self) -> i32 {
        self.0 >> Cell::BITS
    }
}

/// A move to try.
#[derive(Clone, Copy)]
pub struct Pick {
    pub cell: Cell,
    /// How far its score trails the best one.
    pub gap: i32,
}
