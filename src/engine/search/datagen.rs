//! Gathers training labels: the root moves' scores, and a sample of the positions below them.

use super::{
    DatagenOptions, Label, Score, depth::Depth, root_moves::RootMoves, searcher::Searcher,
    table::Bound,
};
use crate::engine::patterns::{Cell, scramble};

/// A value this lopsided, or this far from beta, can be well off without changing the search.
const MAX_LEAD: i32 = 800;
const MAX_FROM_BETA: i32 = 500;

impl Searcher<'_> {
    /// Offers the current position, which the network is about to judge against `beta`.
    #[cold]
    pub(super) fn offer_to_sample(&mut self, options: DatagenOptions, beta: Score) {
        // The next move's search meets many of the same positions, and should draw others.
        let random_key = scramble(self.board.key() ^ self.position.occupied().len() as u64);
        let Err(at) = self.sample.0.binary_search_by_key(&random_key, |drawn| drawn.0) else {
            return;
        };
        if at >= options.tree_positions || self.ply() < 2 {
            return;
        }
        let score = self.raw_eval();
        if (score - Score::DRAW).abs() < MAX_LEAD && (score - beta).abs() < MAX_FROM_BETA {
            let (path, best) = (self.board.path().collect(), Cell::NOWHERE);
            let label = Label { path, score, bound: Bound::Exact, depth: Depth::ZERO, best };
            self.sample.0.insert(at, (random_key, label));
            self.sample.0.truncate(options.tree_positions);
        }
    }

    /// The root moves of the last iteration, then the tree positions.
    pub(super) fn labels(&mut self, root: &RootMoves) -> Vec<Label> {
        let mut labels = Vec::new();
        for candidate in &root.moves {
            let Some((score, exact)) = candidate.result else { continue };
            // The prover may have refuted it since.
            let (score, exact) = candidate.loss.map_or((score, exact), |loss| (loss, false));
            let bound = if exact { Bound::Exact } else { Bound::Lower };
            let cell = candidate.pick.cell;
            let entry = self.tables.transpositions.probe(self.board.key_after(cell), 1);
            let (depth, best) = entry.map_or((Depth::ZERO, Cell::NOWHERE), |e| (e.depth, e.best));
            labels.push(Label { path: vec![cell], score: -score, bound, depth, best });
        }
        labels.extend(self.sample.0.drain(..).map(|(_, label)| label));
        labels
    }
}
