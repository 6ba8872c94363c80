//! What all threads remember of the positions that they have seen.

use super::{eval_cache::EvalCache, policy_cache::PolicyCache, table::TranspositionTable};
use crate::platform::Pages;

/// The caches only save work that is soon asked for again. Past this much, they grow more slowly.
const AMPLE_BYTES: usize = 256 << 20;

/// Three tables that share one amount of memory.
pub struct Tables {
    pub(super) transpositions: TranspositionTable,
    pub(super) evaluations: EvalCache,
    pub(super) top_moves: PolicyCache,
    bytes: usize,
}

impl Tables {
    /// The memory is not touched here, so this is quick. See [`Self::prefault_step`].
    pub fn new(bytes: usize) -> Self {
        let share = bytes.min(AMPLE_BYTES).max(bytes / 4) / 8;
        Self {
            transpositions: TranspositionTable::new(bytes - 3 * share),
            evaluations: EvalCache::new(share),
            top_moves: PolicyCache::new(2 * share),
            bytes,
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Makes what is stored one search older.
    pub fn age(&mut self) {
        self.transpositions.age();
    }

    /// An evaluation depends on nothing but its position, so those can stay.
    pub fn clear(&mut self) {
        self.transpositions.clear();
        self.top_moves.clear();
    }

    /// See [`Pages::ask_for_huge_pages`].
    pub fn ask_for_huge_pages(&self, wanted: bool) {
        self.pages().into_iter().for_each(|pages| pages.ask_for_huge_pages(wanted));
    }

    /// See [`Pages::prefault_step`].
    pub(super) fn prefault_step(&self) -> bool {
        self.pages().into_iter().any(Pages::prefault_step)
    }

    /// The most used come first.
    fn pages(&self) -> [&Pages; 3] {
        [&self.evaluations.pages, &self.top_moves.pages, &self.transpositions.pages]
    }
}
