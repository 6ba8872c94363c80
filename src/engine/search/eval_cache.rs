//! The network's latest evaluations. Many leaves come again, in the next iteration or by another order
//! of the moves, and the transposition table is too far from the processor to be worth asking.

use crate::{engine::nnue::Evaluation, platform::prefetch};

const SLOTS: usize = 1 << 15;

/// A key's low bits choose the slot, which holds its high ones.
pub struct EvalCache(Box<[(u32, Evaluation); SLOTS]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(vec![Default::default(); SLOTS].try_into().expect("it has that length"))
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % SLOTS]);
    }

    #[inline]
    pub fn get_or_insert(&mut self, key: u64, make: impl FnOnce() -> Evaluation) -> Evaluation {
        let (slot, check) = (&mut self.0[key as usize % SLOTS], (key >> 32) as u32);
        if slot.0 != check {
            *slot = (check, make());
        }
        slot.1
    }
}
