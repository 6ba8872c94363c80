//! What the formats that are read line by line have in common.

use anyhow::{Result, ensure};

use super::{
    properties::MAX_MOVES,
    tree::{GameTree, Property, TreeNode},
};
use crate::game::{Colour, Move, Point};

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

/// A game whose moves alternate from Black on.
pub struct Alternating(Vec<TreeNode>);

impl Alternating {
    pub fn new(properties: Vec<Property>) -> Self {
        Self(vec![TreeNode { properties, line: 1, ..TreeNode::default() }])
    }

    pub fn push(&mut self, line: u32, point: Point, ms: u64) -> Result<()> {
        let count = self.0.len() - 1;
        ensure!(count < MAX_MOVES, "line {line}: the game has over {MAX_MOVES} moves");
        let played = Some(Move { colour: Colour::BOTH[count % 2], point: Some(point) });
        self.0.push(TreeNode { played, ms, line, ..TreeNode::default() });
        Ok(())
    }

    pub fn into_tree(self) -> GameTree {
        GameTree::of_line(self.0)
    }
}
