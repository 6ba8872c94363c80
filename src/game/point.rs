pub const MIN_SIZE: usize = 5;
pub const MAX_SIZE: usize = 22;
pub const SIZES: std::ops::RangeInclusive<u8> = MIN_SIZE as u8..=MAX_SIZE as u8;

/// An intersection, counted from 0 at the top left.
///
/// It prints and parses as `h8`: the letter is `x` and the number is `y + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Point {
    /// In steps along rows, columns and diagonals.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// The point in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The point `count` steps away. Past the top or left edge it wraps to far off any board.
    pub(crate) fn step(self, direction: Direction, count: i8) -> Self {
        let (dx, dy) = direction.vector();
        Self::new(self.x.wrapping_add_signed(dx * count), self.y.wrapping_add_signed(dy * count))
    }
}

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Across,
    Down,
    Falling,
    Rising,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Across, Self::Down, Self::Falling, Self::Rising];

    pub const fn vector(self) -> (i8, i8) {
        match self {
            Self::Across => (1, 0),
            Self::Down => (0, 1),
            Self::Falling => (1, 1),
            Self::Rising => (1, -1),
        }
    }
}
