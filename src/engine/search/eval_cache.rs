//! The network's latest evaluations. Many positions come again: in the next iteration, by another order
//! of the moves, or on another thread. Even from main memory, one is fetched faster than it is made.

use std::sync::atomic::Ordering::Relaxed;

use crate::{
    engine::nnue::Evaluation,
    platform::{Pages, prefetch},
};

/// A key's high bits choose a line, and its lowest a word there. That holds the key's next 32 bits
/// above the evaluation, so threads cannot tear it.
pub struct EvalCache {
    pub(super) pages: Pages,
}

impl EvalCache {
    pub fn new(bytes: usize) -> Self {
        Self { pages: Pages::new(bytes) }
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.pages.line(key));
    }

    #[inline]
    pub fn get_or_insert(&self, key: u64, make: impl FnOnce() -> Evaluation) -> Evaluation {
        let line = self.pages.line(key);
        let (slot, check) = (&line[key as usize % line.len()], (key >> 3) as u32);
        let known = slot.load(Relaxed);
        if (known >> 32) as u32 == check {
            return Evaluation::from_bits(known as u32);
        }
        let evaluation = make();
        slot.store(u64::from(check) << 32 | u64::from(evaluation.to_bits()), Relaxed);
        evaluation
    }
}
