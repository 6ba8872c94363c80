//! Delivering a win that was announced, within the distance that was given.
//!
//! Its proof lies in the table, in the prover's graph, or in a run of fours that takes next to no
//! search. If a piece has been overwritten, the search goes on until it has found it again.

use super::{Choice, ProofSource, Score, searcher::Searcher};

/// The least nodes for a search by fours. Each later try gets as many as the main search has had.
const FOURS_NODES: u64 = 5000;
/// A win from the strategy or a book has no proof in memory, so the prover gets most of the nodes:
/// `PROVER_HEAD_START + PROVER_RATIO * (the main search's nodes)` in all.
const PROVER_HEAD_START: u64 = 10_000;
const PROVER_RATIO: u64 = 3;

impl Searcher<'_> {
    /// Whether `score` is a win within the announced distance, or no win was announced.
    pub(super) fn meets_distance(&self, score: Score) -> bool {
        self.options.announced.as_ref().is_none_or(|it| score >= Score::win_in(it.plies as usize))
    }

    /// Adds what is left of the announced win's proof to the root's proofs. `nodes` is the search so far.
    pub(super) fn rebuild_proof(&mut self, nodes: u64) {
        let Some(announced) = &self.options.announced else { return };
        let used = self.prover_nodes.attack;
        let (prover_nodes, hints) = match &announced.source {
            ProofSource::Line(line) => {
                return self.found_win(Score::win_in(announced.plies as usize), line.clone());
            }
            ProofSource::Memory { hints } => (nodes / 4, &hints[..]),
            ProofSource::Prover => {
                let in_all = PROVER_HEAD_START + PROVER_RATIO * nodes.saturating_sub(used);
                (in_all.saturating_sub(used), &[][..])
            }
        };
        if let Some(entry) = self.tables.transpositions.probe(self.board.key(), 0)
            && entry.is_proof()
            && entry.score.is_win()
            && self.board.empty_cells().contains(entry.best)
        {
            self.found_win(entry.score, vec![entry.best]);
        }
        self.attack_within(prover_nodes);
        let found = self.shared_prover.root_proofs().win.as_ref().map(|&(score, _)| score);
        if !found.is_some_and(|score| self.meets_distance(score)) {
            self.look_for_fours_within(announced.plies, hints, FOURS_NODES.max(nodes));
        }
    }

    /// Whether the move can be played at once. More search might only overwrite its proof.
    pub(super) fn delivers(&self, choice: &Choice) -> bool {
        self.options.is_delivering() && self.meets_distance(choice.score)
    }
}
