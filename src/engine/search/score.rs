use std::ops::{Add, Neg, Sub};

/// How good a position is for the side to move: an estimate, or a proved win or loss.
///
/// The distance of a win counts from the root, except in the table, where it counts from the
/// position itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(Self::FIVE + 1);
    const FIVE: i32 = 30_000;
    /// No game has this many plies.
    const SLOWEST_WIN: i32 = Self::FIVE - 1000;
    const MAX_ESTIMATED: i32 = 6000;

    #[inline]
    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_ESTIMATED, Self::MAX_ESTIMATED))
    }

    #[inline]
    pub fn win_in(plies: usize) -> Self {
        Self(Self::FIVE - plies as i32)
    }

    #[inline]
    pub fn loss_in(plies: usize) -> Self {
        -Self::win_in(plies)
    }

    #[inline]
    pub fn is_win(self) -> bool {
        self.0 >= Self::SLOWEST_WIN
    }

    #[inline]
    pub fn is_loss(self) -> bool {
        self.0 <= -Self::SLOWEST_WIN
    }

    #[inline]
    pub fn is_decided(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The distance of a decided score.
    pub fn plies(self) -> u32 {
        (Self::FIVE - self.0.abs()).unsigned_abs()
    }

    /// Moves a decided score's five further away, or nearer for negative `plies`.
    #[inline]
    pub fn delayed(self, plies: i32) -> Self {
        if self.is_decided() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    /// Adds to an estimate, and leaves a decided score as it is.
    pub fn nudged(self, amount: i32) -> Self {
        if self.is_decided() { self } else { self + amount }
    }

    #[inline]
    pub fn to_raw(self) -> i16 {
        self.0 as i16
    }

    #[inline]
    pub fn from_raw(raw: i16) -> Self {
        Self(raw.into())
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}
