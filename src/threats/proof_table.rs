//! The prover's memory.

use ahash::{AHashMap, RandomState};

/// How far a position is from being settled, seen by the attacker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// About how many more positions must be won to prove the win. 0 when proved.
    pub to_prove: u32,
    /// About how many more must fail to show that threats do not win. 0 when shown.
    pub to_refute: u32,
    /// When proved: the length of the win.
    pub plies: u16,
}

impl Effort {
    /// Sums stop just short of this, so that only a settled position ever reaches it.
    pub const INFINITE: u32 = u32::MAX / 4;
    pub const REFUTED: Self = Self { to_prove: Self::INFINITE, to_refute: 0, plies: 0 };

    pub const fn proved(plies: u16) -> Self {
        Self { to_prove: 0, to_refute: Self::INFINITE, plies }
    }

    pub fn is_proved(self) -> bool {
        self.to_prove == 0
    }
}

/// A map of bounded size. When the young half is full, the old half is forgotten and they swap,
/// so nothing is ever rehashed or reallocated on the clock.
pub struct ProofTable {
    young: AHashMap<u64, Effort>,
    old: AHashMap<u64, Effort>,
    capacity: usize,
}

impl ProofTable {
    /// A table that takes at most `bytes`.
    pub fn new(bytes: usize) -> Self {
        // A map has a power of two of slots, one control byte each, and fills seven in eight.
        let slot = size_of::<(u64, Effort)>() + 1;
        let capacity = (1 << (bytes / 2 / slot).max(16).ilog2()) / 8 * 7;
        let map = || AHashMap::with_capacity_and_hasher(capacity, RandomState::with_seed(0));
        Self { young: map(), old: map(), capacity }
    }

    pub fn get(&self, key: u64) -> Option<Effort> {
        self.young.get(&key).or_else(|| self.old.get(&key)).copied()
    }

    pub fn insert(&mut self, key: u64, effort: Effort) {
        if self.young.len() >= self.capacity {
            std::mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
        }
        self.young.insert(key, effort);
    }

    pub fn clear(&mut self) {
        self.young.clear();
        self.old.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_newest_entries_and_never_grows() {
        let mut table = ProofTable::new(10_000);
        let room = table.young.capacity() + table.old.capacity();
        for key in 0..100_000 {
            table.insert(key, Effort::proved(key as u16));
        }
        assert_eq!(table.young.capacity() + table.old.capacity(), room);
        assert!(room * size_of::<(u64, Effort)>() <= 10_000);
        assert_eq!(table.get(99_900), Some(Effort::proved(99_900_u32 as u16)));
        assert_eq!(table.get(0), None);
    }
}
