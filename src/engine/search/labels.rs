//! What a search gives the trainer.

use super::{Score, depth::Depth, table::Bound};
use crate::engine::patterns::Cell;

/// Asks a search for [`Label`]s.
#[derive(Clone, Copy, Debug)]
pub struct DatagenOptions {
    /// No iteration starts after this many nodes, so that none is left unfinished.
    pub soft_nodes: u64,
    /// Root moves this close to the best get an exact score.
    pub margin: i32,
    /// How many positions from below the root's moves are drawn.
    pub tree_positions: usize,
}

/// A position that a search has met.
#[derive(Clone, Debug)]
pub struct Label {
    /// The moves that lead to it from the root.
    pub path: Vec<Cell>,
    /// For its side to move. A tree position has only the network's value.
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// [`Cell::NOWHERE`] if no move stood out.
    pub best: Cell,
}

/// The tree positions with the lowest random keys so far, lowest first. A key depends on the position, so
/// each has the same chance however often it is met.
#[derive(Default)]
pub struct TreeSample(pub(super) Vec<(u64, Label)>);
