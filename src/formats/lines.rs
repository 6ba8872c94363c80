//! What the formats that are read line by line have in common.

use anyhow::{Result, ensure};

use super::{builder::TreeBuilder, properties::MAX_MOVES};
use crate::game::{Colour, Move, Point, Rows};

/// No board has as many points.
const MAX_LINES: usize = 10_000;

/// A line that is not blank, with its number.
pub type NumberedLine<'a> = (u32, &'a str);

pub fn numbered_lines(text: &str) -> Result<Vec<NumberedLine<'_>>> {
    let lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let lines = Vec::from_iter(lines.take(MAX_LINES + 1));
    ensure!(lines.len() <= MAX_LINES, "it has over {MAX_LINES} lines");
    Ok(lines)
}

/// A point of the board, in the notation of Renju players.
pub fn from_the_bottom(word: &str, size: u8) -> Option<Point> {
    let point = word.parse().ok().filter(|point: &Point| point.x < size && point.y < size)?;
    Some(Rows::Bottom.turn(point, size))
}

/// A game whose moves alternate from Black on.
pub struct Alternating {
    pub tree: TreeBuilder,
    pub points: Vec<Point>,
}

impl Alternating {
    pub fn new(mut tree: TreeBuilder) -> Result<Self> {
        tree.open()?;
        tree.root(1)?;
        Ok(Self { tree, points: Vec::new() })
    }

    pub fn push(&mut self, line: u32, point: Point) -> Result<()> {
        let count = self.points.len();
        ensure!(count < MAX_MOVES, "the game has over {MAX_MOVES} moves");
        self.points.push(point);
        self.tree.node(line, Some(Move { colour: Colour::BOTH[count % 2], point: Some(point) }))
    }
}
