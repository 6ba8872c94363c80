//! Training labels: the root moves' scores, and a sample of the positions below them.

use super::{Score, depth::Depth, root_moves::RootMoves, searcher::Searcher, table::Bound};
use crate::engine::patterns::{Cell, scramble};

/// A value this lopsided, or this far from beta, can be well off without changing the search.
const MAX_LEAD: i32 = 800;
const MAX_FROM_BETA: i32 = 500;

/// Asks a search for [`Label`]s.
#[derive(Clone, Copy, Debug)]
pub struct Harvest {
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

/// The tree positions with the lowest lots so far, lowest first. A lot depends on the position, so
/// each has the same chance however often it is met.
#[derive(Default)]
pub struct TreeSample(Vec<(u64, Label)>);

impl Searcher<'_> {
    /// Offers the current position, which the network is about to judge against `beta`.
    #[cold]
    pub(super) fn offer_to_sample(&mut self, harvest: Harvest, beta: Score) {
        // The next move's search meets many of the same positions, and should draw others.
        let lot = scramble(self.board.key() ^ self.position.occupied().len() as u64);
        let Err(at) = self.sample.0.binary_search_by_key(&lot, |drawn| drawn.0) else { return };
        if at >= harvest.tree_positions || self.ply() < 2 {
            return;
        }
        let score = self.evaluate();
        if (score - Score::DRAW).abs() < MAX_LEAD && (score - beta).abs() < MAX_FROM_BETA {
            let (path, best) = (self.board.path().collect(), Cell::NOWHERE);
            let label = Label { path, score, bound: Bound::Exact, depth: Depth::ZERO, best };
            self.sample.0.insert(at, (lot, label));
            self.sample.0.truncate(harvest.tree_positions);
        }
    }

    /// The root moves of the last iteration, then the tree positions.
    pub(super) fn harvest(&mut self, root: &RootMoves) -> Vec<Label> {
        let mut labels = Vec::new();
        for candidate in &root.moves {
            let Some((score, exact)) = candidate.result else { continue };
            // The prover may have refuted it since.
            let (score, exact) = candidate.loss.map_or((score, exact), |loss| (loss, false));
            let bound = if exact { Bound::Exact } else { Bound::Lower };
            let cell = candidate.pick.cell;
            let entry = self.table.probe(self.board.key_after(cell), 1);
            let (depth, best) = entry.map_or((Depth::ZERO, Cell::NOWHERE), |e| (e.depth, e.best));
            labels.push(Label { path: vec![cell], score: -score, bound, depth, best });
        }
        labels.extend(self.sample.0.drain(..).map(|(_, label)| label));
        labels
    }
}
