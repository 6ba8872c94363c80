use crate::game::{Colour, Row};

/// What a cell holds, in two bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Off the board, or a dead stone.
    Wall,
    Black,
    White,
    Empty,
}

impl From<Colour> for Content {
    #[inline]
    fn from(colour: Colour) -> Self {
        match colour {
            Colour::Black => Self::Black,
            Colour::White => Self::White,
        }
    }
}

/// The stretch of a line that decides what a stone on its centre makes: every five through the
/// centre, and the cells just beyond. What the centre itself holds is ignored.
#[derive(Clone, Copy, Debug)]
pub struct Window(u32);

impl Window {
    pub const REACH: i32 = 5;
    /// How many values a half of a window can have.
    pub const HALVES: usize = 1 << (2 * Self::REACH);
    const AFTER_CENTRE: i32 = 2 * (Self::REACH + 1);

    /// `bits` holds two bits a cell, starting [`Self::REACH`] cells before the centre.
    #[inline]
    pub fn new(bits: u64) -> Self {
        Self(bits as u32)
    }

    pub fn from_halves([before, after]: [usize; 2]) -> Self {
        Self((before | after << Self::AFTER_CENTRE) as u32)
    }

    /// The raw bits before and after the centre.
    #[inline]
    pub fn halves(self) -> [usize; 2] {
        [self.0, self.0 >> Self::AFTER_CENTRE].map(|bits| bits as usize % Self::HALVES)
    }

    #[inline]
    pub fn at(self, offset: i32) -> Content {
        match self.0 >> Self::shift(offset) & 3 {
            0 => Content::Wall,
            1 => Content::Black,
            2 => Content::White,
            _ => Content::Empty,
        }
    }

    #[inline]
    pub fn with(self, offset: i32, content: impl Into<Content>) -> Self {
        let shift = Self::shift(offset);
        Self(self.0 & !(3 << shift) | (content.into() as u32) << shift)
    }

    /// The offsets of the empty cells around the centre.
    #[inline]
    pub fn gaps(self) -> Offsets {
        const LOW_BITS_BUT_CENTRE: u32 = 0b01_0101_0101_0001_0101_0101;
        Offsets(self.0 & self.0 >> 1 & LOW_BITS_BUT_CENTRE)
    }

    /// The row that a stone of `colour` on the centre is part of, as far as the window shows it.
    pub fn row(self, colour: Colour) -> Row {
        let mut row = Row { length: 1, boxed_in: true };
        for sign in [-1, 1] {
            let mut outwards = (1..=Self::REACH).map(|steps| self.at(sign * steps)).peekable();
            while outwards.next_if_eq(&colour.into()).is_some() {
                row.length += 1;
            }
            row.boxed_in &= outwards.next() == Some((!colour).into());
        }
        row
    }

    #[inline]
    fn shift(offset: i32) -> i32 {
        2 * (offset + Self::REACH)
    }
}

/// A set of offsets from a window's centre, with the same bit positions as the window.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offsets(u32);

impl Offsets {
    /// Unlike a filter, it does not branch on the test.
    #[inline]
    pub fn keep(self, test: impl Fn(i32) -> bool) -> Self {
        Self(self.fold(0, |kept, offset| kept | u32::from(test(offset)) << Window::shift(offset)))
    }
}

impl Iterator for Offsets {
    type Item = i32;

    #[inline]
    fn next(&mut self) -> Option<i32> {
        (self.0 != 0).then(|| {
            let bit = self.0.trailing_zeros() as i32;
            self.0 &= self.0 - 1;
            bit / 2 - Window::REACH
        })
    }
}
