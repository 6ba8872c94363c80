//! The policy's top moves in the latest positions. Each iteration comes back to most of the
//! positions of the one before, and scoring their moves costs more than anything else there.
//!
//! The policy also sees the last two moves. Those of the first visit stand for every later one.

use super::moves::Ranked;
use crate::platform::prefetch;

const SLOTS: usize = 1 << 13;
/// What fits into a cache line beside the key. A shallow search tries fewer.
const KEPT: usize = 14;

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
}

/// It holds the whole key, because its moves are played without a check.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Slot {
    key: u64,
    moves: TopMoves,
}

impl Slot {
    const EMPTY: Self = Self { key: 0, moves: TopMoves::EMPTY };
}

pub struct PolicyCache(Box<[Slot]>);

impl PolicyCache {
    pub fn new() -> Self {
        Self(vec![Slot::EMPTY; SLOTS].into())
    }

    pub fn clear(&mut self) {
        self.0.fill(Slot::EMPTY);
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % SLOTS]);
    }

    #[inline]
    pub fn get_or_insert(&mut self, key: u64, make: impl FnOnce() -> TopMoves) -> &TopMoves {
        let slot = &mut self.0[key as usize % SLOTS];
        if slot.key != key {
            *slot = Slot { key, moves: make() };
        }
        &slot.moves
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
}
