//! Naming a position of a game file for a user, with rows counted as that user counts them.

use super::{Book, history};
use crate::game::{Colour, Point, Position, Rows, Symmetry, move_name};

impl Book {
    /// Yixin-Board, whose view is transposed, counts from the bottom too.
    pub fn rows(&self) -> Rows {
        if self.view == Symmetry::IDENTITY { Rows::Top } else { Rows::Bottom }
    }

    /// The position by its moves or else by its stones, and a point in it if there is one.
    pub(super) fn place(&self, position: &Position, point: Option<Point>) -> String {
        let name = |points: &mut dyn Iterator<Item = &Point>| {
            self.line_name(&Vec::from_iter(points.copied().map(Some)), position.size())
        };
        let stones = |colour| {
            let mut own = position
                .occupied()
                .iter()
                .filter(|&&it| position.colour_at(it) == Some(colour))
                .peekable();
            own.peek().is_some().then(|| format!("{colour} {}, ", name(&mut own)))
        };
        let place = match history(position) {
            [] => {
                let stones = String::from_iter(Colour::BOTH.into_iter().filter_map(stones));
                let stones = if stones.is_empty() { "the empty board, " } else { &stones };
                format!("{stones}{} to move", position.to_move())
            }
            moves => name(&mut moves.iter()),
        };
        point.map_or(place.clone(), |it| format!("{place}, on {}", name(&mut [it].iter())))
    }

    pub(super) fn line_name(&self, line: &[Option<Point>], size: u8) -> String {
        line_name(line, self.rows(), size)
    }
}

pub(super) fn line_name(line: &[Option<Point>], rows: Rows, size: u8) -> String {
    let name = |point: &Option<Point>| move_name(point.map(|it| rows.turn(it, size)));
    if line.is_empty() {
        "the start".into()
    } else {
        Vec::from_iter(line.iter().map(name)).join(" ")
    }
}
