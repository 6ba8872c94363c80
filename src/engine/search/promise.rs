//! Delivering a win that was announced, within the distance that was given.
//!
//! Its proof lies in the table, in the prover's graph, or in a run of fours that takes next to no
//! search. If a piece has been overwritten, the search goes on until it has found it again.

use super::{Choice, Score, searcher::Searcher};
use crate::engine::patterns::Cell;

/// The first look for the fours of a promised win. Later ones grow with the search.
const FOURS_NODES: u64 = 5000;
/// A win that is for the prover gives it these nodes first, and then this many for each of the search.
const PROVER_HEAD_START: u64 = 10_000;
const PROVER_RATIO: u64 = 3;

/// A win that the side to move is known to have.
#[derive(Clone, Debug)]
pub struct Promise {
    pub plies: u32,
    /// The winner's moves in the line that was expected.
    pub hints: Vec<Cell>,
    /// The win is known to be one by threats, and nothing of its proof is at hand.
    pub is_for_the_prover: bool,
}

impl Searcher<'_> {
    /// Whether `score` would keep the promise, if there is one.
    pub(super) fn honours(&self, score: Score) -> bool {
        self.focus.promise.as_ref().is_none_or(|it| score >= Score::win_in(it.plies as usize))
    }

    /// Adds what is left of the promised win's proof to the findings, with `nodes` to rebuild it.
    pub(super) fn recall(&mut self, nodes: u64) {
        let Some(promise) = &self.focus.promise else { return };
        if let Some(entry) = self.table.probe(self.board.key(), 0)
            && entry.is_proof()
            && entry.score.is_win()
            && self.board.empty_cells().contains(entry.best)
        {
            self.found_win(entry.score, vec![entry.best]);
        }
        let used = self.prover_nodes.attack;
        self.attack_within(match promise.is_for_the_prover {
            true => {
                (PROVER_HEAD_START + PROVER_RATIO * nodes.saturating_sub(used)).saturating_sub(used)
            }
            false => nodes / 4,
        });
        if !self.proofs.findings().win.as_ref().is_some_and(|&(score, _)| self.honours(score)) {
            self.look_for_fours_within(promise.plies, &promise.hints, FOURS_NODES.max(nodes));
        }
    }

    /// Whether the move can be played at once. More search might only overwrite its proof.
    pub(super) fn delivers(&self, choice: &Choice) -> bool {
        self.focus.promise.is_some() && self.focus.is_playing() && self.honours(choice.score)
    }
}
