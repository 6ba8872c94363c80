use super::{Error, Point, Position, Rule};

/// A rule and the side of a square board: what is settled before any stone is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "internals", derive(serde::Serialize, serde::Deserialize))]
pub struct Variant {
    pub rule: Rule,
    pub size: u8,
}

impl Variant {
    pub const DEFAULT: Self = Self { rule: Rule::Freestyle, size: 15 };

    pub fn of(position: &Position) -> Self {
        Self { rule: position.rule(), size: position.size() }
    }

    pub fn empty(self) -> Result<Position, Error> {
        Position::new(self.rule, self.size.into())
    }

    /// The point with these coordinates, if it is on the board.
    pub fn point(self, x: i64, y: i64) -> Option<Point> {
        let inside = |at: i64| u8::try_from(at).ok().filter(|&at| at < self.size);
        Some(Point::new(inside(x)?, inside(y)?))
    }

    pub fn centre(self) -> Point {
        Point::new(self.size / 2, self.size / 2)
    }
}
