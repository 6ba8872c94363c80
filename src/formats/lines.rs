//! What the readers of text have in common.

use anyhow::{Result, ensure};

use super::{builder::TreeBuilder, properties::MAX_MOVES};
use crate::game::{Colour, Move, Point, Rows};

/// No board has as many points.
const MAX_LINES: usize = 10_000;

/// A line that is not blank, with its number.
pub type NumberedLine<'a> = (u32, &'a str);

pub fn filled_lines(text: &str) -> impl Iterator<Item = NumberedLine<'_>> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// For a format that holds one game.
pub fn numbered_lines(text: &str) -> Result<Vec<NumberedLine<'_>>> {
    let lines = Vec::from_iter(filled_lines(text).take(MAX_LINES + 1));
    ensure!(lines.len() <= MAX_LINES, "it has over {MAX_LINES} lines");
    Ok(lines)
}

/// The text that is still to be read, and the line on which it starts.
pub struct Cursor<'a> {
    pub rest: &'a str,
    pub line: u32,
}

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        let lines = taken.bytes().filter(|&byte| byte == b'\n').count();
        self.line = self.line.saturating_add(lines as u32);
        taken
    }

    /// Returns the rest.
    pub fn skip_space(&mut self) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_start().len());
        self.rest
    }

    /// Says whether one of `signs` came next.
    pub fn take_sign<const N: usize>(&mut self, signs: [char; N]) -> bool {
        self.rest.strip_prefix(signs).map(|rest| self.take(self.rest.len() - rest.len())).is_some()
    }

    /// Up to the first of `signs`, and with it.
    pub fn take_through<const N: usize>(&mut self, signs: [char; N]) -> Option<&'a str> {
        let (_, rest) = self.rest.split_once(signs)?;
        Some(self.take(self.rest.len() - rest.len()))
    }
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
    pub fn new(tree: TreeBuilder) -> Result<Self> {
        let mut game = Self { tree, points: Vec::new() };
        game.start(1).map(|()| game)
    }

    /// The tree must have no open game.
    pub fn start(&mut self, line: u32) -> Result<()> {
        self.points.clear();
        self.tree.open()?;
        self.tree.root(line)
    }

    pub fn push(&mut self, line: u32, point: Point) -> Result<()> {
        let count = self.points.len();
        ensure!(count < MAX_MOVES, "the game has over {MAX_MOVES} moves");
        self.points.push(point);
        self.tree.node(line, Some(Move { colour: Colour::BOTH[count % 2], point: Some(point) }))
    }
}
