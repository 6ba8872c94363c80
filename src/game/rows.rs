//! Which way rows are counted.
//!
//! Turning a board upside down changes no answer. So for someone who counts from the bottom, a game
//! is turned as it leaves its file and turned back as it enters one, and boards are drawn from their
//! last row. Everything between names points as it always does, and no message can forget to.

use std::fmt;

use super::{Move, Point, Position};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "internals",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Rows {
    /// As Gomocup's tools count.
    #[default]
    Top,
    /// As Renju players count.
    Bottom,
}

impl Rows {
    /// From the count from the top to this one, or back. A point off the board stays off it.
    pub fn turn(self, point: Point, size: u8) -> Point {
        match self {
            Self::Bottom if point.y < size => Point::new(point.x, size - 1 - point.y),
            _ => point,
        }
    }

    /// The same turn.
    pub fn symmetry(self) -> super::Symmetry {
        if self == Self::Top { super::Symmetry::IDENTITY } else { super::Symmetry::UPSIDE_DOWN }
    }

    pub fn turn_move(self, played: Move, size: u8) -> Move {
        Move { point: played.point.map(|point| self.turn(point, size)), ..played }
    }

    pub fn turn_position(self, position: &Position) -> Position {
        let size = position.size();
        let mut turned = Position::new(position.rule(), size.into()).expect("the size is in use");
        for &point in position.occupied() {
            let colour = position.colour_at(point).expect("the point is occupied");
            turned.place(self.turn(point, size), colour).expect("no two stones meet");
        }
        turned.set_to_move(position.to_move());
        turned
    }

    /// The rows in the order in which they are drawn.
    pub fn downwards(self, size: u8) -> impl Iterator<Item = u8> {
        (0..size).map(move |y| self.turn(Point::new(0, y), size).y)
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Top { "top" } else { "bottom" })
    }
}
