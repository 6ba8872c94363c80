//! What a search has found at the root.

use super::{Label, Score, depth::Depth};
use crate::engine::patterns::Cell;

/// The move to play, and why.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Never empty.
    pub line: Vec<Cell>,
    pub score: Score,
    /// The last iteration that was completed.
    pub depth: u32,
    /// That of the iteration which gave the line and the score. It may be one that was cut short.
    pub(super) line_depth: Depth,
    pub deepest_ply: usize,
    /// The next best lines, if they were asked for.
    pub others: Vec<Choice>,
    /// The moves that are proved to lose.
    pub lost: Vec<Cell>,
    /// For training, if they were asked for.
    pub labels: Vec<Label>,
    /// It comes from earlier work, and not from this search.
    pub is_known: bool,
}

impl Choice {
    pub fn cell(&self) -> Cell {
        self.line[0]
    }

    pub(super) fn unsearched(cell: Cell, score: Score) -> Self {
        Self {
            line: vec![cell],
            score,
            depth: 1,
            line_depth: Depth::ZERO,
            deepest_ply: 1,
            others: Vec::new(),
            lost: Vec::new(),
            labels: Vec::new(),
            is_known: false,
        }
    }
}
