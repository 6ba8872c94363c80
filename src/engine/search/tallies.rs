//! What recent searches have shown, for more keys than a table could have room for.

use super::{gravity::nudged, histories::take_changes};
use crate::engine::patterns::fibonacci_hash;

/// A tally stays within this.
const LIMIT: i32 = i16::MAX as i32 >> TAG_BITS;
/// An entry's low bits tell its key from most others that share it. Without them, a long search would
/// leave a stranger's tally for every new key.
const TAG_BITS: u32 = 5;
const TAG: i16 = (1 << TAG_BITS) - 1;
/// Few enough to stay in the cache.
const INDEX_BITS: u32 = 15;

/// A number for each key. It is 0 at first, and again once another key has taken its entry.
#[derive(Clone)]
pub struct Tallies([i16; 1 << INDEX_BITS]);

impl Tallies {
    pub const EMPTY: Self = Self([0; _]);

    #[inline]
    pub fn get(&self, key: u64) -> i32 {
        let (at, tag) = locate(key);
        i32::from(self.0[at] >> TAG_BITS) * i32::from(self.0[at] & TAG == tag)
    }

    #[inline]
    pub fn nudge(&mut self, key: u64, change: i32) {
        let (at, tag) = locate(key);
        self.0[at] = nudged(self.get(key), change, LIMIT) << TAG_BITS | tag;
    }

    pub fn take_changes(&mut self, old: &Self, new: &Self) {
        take_changes(&mut self.0, &old.0, &new.0);
    }
}

/// The index and the tag of a key.
#[inline]
fn locate(key: u64) -> (usize, i16) {
    let hash = fibonacci_hash(key) >> (u64::BITS - INDEX_BITS - TAG_BITS);
    ((hash >> TAG_BITS) as usize, hash as i16 & TAG)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::patterns::scramble;

    #[test]
    fn a_tally_follows_its_changes_up_to_the_limit_and_back() {
        let mut tallies = Tallies::EMPTY;
        for change in [1, -3, 200, -5000] {
            (0..5000).for_each(|_| tallies.nudge(7, change));
            assert_eq!(tallies.get(7), LIMIT * change.signum());
        }
        assert_eq!([6, 8, 7 | 1 << 56].map(|key| tallies.get(key)), [0; 3]);
    }

    #[test]
    fn a_full_table_still_knows_little_of_new_keys_and_learns_them_afresh() {
        let mut tallies = Tallies::EMPTY;
        (0..1 << 20).for_each(|key| tallies.nudge(key, LIMIT));
        let unknown = Vec::from_iter((0..1000).map(scramble).filter(|&key| tallies.get(key) == 0));
        assert!(unknown.len() > 900, "{}", unknown.len());
        tallies.nudge(unknown[0], -100);
        assert_eq!(tallies.get(unknown[0]), -100);
    }
}
