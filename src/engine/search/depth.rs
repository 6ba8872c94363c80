use std::ops::{Add, Sub};

/// What is left to search, in hundredths of a ply. Integers keep the search reproducible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub i32);

impl Depth {
    pub const ZERO: Self = Self(0);
    pub const PLY: Self = Self::plies(1);

    pub const fn plies(plies: i32) -> Self {
        Self(100 * plies)
    }

    /// `amount` for each ply.
    #[inline]
    pub fn times(self, amount: i32) -> i32 {
        self.0 * amount / Self::PLY.0
    }
}

impl Add for Depth {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}
