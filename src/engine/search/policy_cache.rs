//! The policy's top moves in the latest positions. Each iteration comes back to most of the
//! positions of the one before, and scoring their moves costs more than anything else there.
//!
//! The policy also sees the last two moves. Those of the first visit stand for every later one.

use std::{array::from_fn, sync::atomic::Ordering::Relaxed};

use super::moves::Ranked;
use crate::{
    engine::patterns::scramble,
    platform::{Pages, prefetch},
};

/// What fits into a cache line beside the key. A shallow search tries fewer.
const KEPT: usize = 14;

type Words = [u64; KEPT / 2];

/// Best first, and filled up with [`Ranked::NONE`].
#[derive(Clone, Copy)]
pub struct TopMoves([Ranked; KEPT]);

impl TopMoves {
    pub const EMPTY: Self = Self([Ranked::NONE; KEPT]);

    /// An insertion without a branch: each place takes the median of itself, the place before it and
    /// the newcomer.
    #[inline(always)]
    pub fn offer(&mut self, new: Ranked) {
        let old = self.0;
        self.0[0] = old[0].max(new);
        for at in 1..KEPT {
            self.0[at] = old[at].max(old[at - 1].min(new));
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Ranked> {
        self.0.iter().copied().take_while(|&ranked| ranked != Ranked::NONE)
    }

    #[inline]
    fn to_words(self) -> Words {
        let half = |at: usize| u64::from(self.0[at].to_bits());
        from_fn(|at| half(2 * at) | half(2 * at + 1) << 32)
    }

    #[inline]
    fn from_words(words: Words) -> Self {
        Self(from_fn(|at| Ranked::from_bits((words[at / 2] >> (at % 2 * 32)) as u32)))
    }
}

/// A line holds the moves two to a word, and then the XOR of those words, the key and the salt. The moves
/// are played without a check, so the whole key counts, and a line torn between two writers matches none.
pub struct PolicyCache {
    pub(super) pages: Pages,
    /// A new one makes every line stale, so clearing touches no memory.
    salt: u64,
}

impl PolicyCache {
    pub fn new(bytes: usize) -> Self {
        Self { pages: Pages::new(bytes), salt: 1 }
    }

    pub fn clear(&mut self) {
        self.salt = scramble(self.salt);
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.pages.line(key));
    }

    #[inline]
    pub fn get_or_insert(&self, key: u64, make: impl FnOnce() -> TopMoves) -> TopMoves {
        let [slots @ .., check] = self.pages.line(key);
        let checksum =
            |words: Words| words.into_iter().fold(key ^ self.salt, |all, word| all ^ word);
        let known = from_fn(|at| slots[at].load(Relaxed));
        if checksum(known) == check.load(Relaxed) {
            return TopMoves::from_words(known);
        }
        let moves = make();
        let words = moves.to_words();
        slots.iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
        check.store(checksum(words), Relaxed);
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::patterns::Cell;

    #[test]
    fn the_best_of_what_was_offered_are_kept_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [0, 1, KEPT, 3 * KEPT] {
            let mut offered: Vec<_> =
                (0..count).map(|at| Ranked::new(Cell::from_index(at), rng.i32(-9..9))).collect();
            let mut top_moves = TopMoves::EMPTY;
            offered.iter().for_each(|&ranked| top_moves.offer(ranked));
            offered.sort_by(|a, b| b.cmp(a));
            assert!(top_moves.iter().eq(offered.into_iter().take(KEPT)));
        }
    }

    fn moves_of(key: u64) -> TopMoves {
        let ranked =
            |at| Ranked::new(Cell::from_index(at), scramble(key + at as u64) as i16 as i32);
        TopMoves(from_fn(ranked))
    }

    #[test]
    fn moves_are_remembered_until_a_clearing() {
        let mut cache = PolicyCache::new(0);
        cache.get_or_insert(7, || moves_of(7));
        assert!(cache.get_or_insert(7, || TopMoves::EMPTY).0 == moves_of(7).0);
        cache.clear();
        assert!(cache.get_or_insert(7, || TopMoves::EMPTY).0 == TopMoves::EMPTY.0);
    }

    #[test]
    fn racing_writers_never_give_one_key_the_moves_of_another() {
        let cache = &PolicyCache::new(0);
        std::thread::scope(|scope| {
            for seed in 0..4 {
                scope.spawn(move || {
                    let mut rng = fastrand::Rng::with_seed(seed);
                    for _ in 0..50_000 {
                        let key = scramble(rng.u64(1..4));
                        assert!(cache.get_or_insert(key, || moves_of(key)).0 == moves_of(key).0);
                    }
                });
            }
        });
    }
}
