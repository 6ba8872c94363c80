//! What recent searches have shown, for more kinds of key than a table could have room for.

use crate::engine::patterns::scramble;

/// A tally stays within this.
const LIMIT: i32 = i16::MAX as i32 >> TAG_BITS;
/// An entry's low bits tell its key from most others that share it. Without them, a long search would
/// leave a stranger's tally for every new key.
const TAG_BITS: u32 = 5;
const TAG: i16 = (1 << TAG_BITS) - 1;
/// Few enough to stay in the cache.
const INDEX_BITS: u32 = 15;

/// The part that many keys have in common.
#[derive(Clone, Copy)]
pub struct Context(u64);

impl Context {
    /// Contexts of different kinds have nothing to do with each other, even if their `key` is the same.
    #[inline]
    pub fn new(kind: u8, key: u64) -> Self {
        Self(scramble(key ^ u64::from(kind) << 56))
    }

    /// The index and the tag of an `item` in this context.
    #[inline]
    fn locate(self, item: u64) -> (usize, i16) {
        let hash =
            (self.0 ^ item).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - INDEX_BITS - TAG_BITS);
        ((hash >> TAG_BITS) as usize, hash as i16 & TAG)
    }
}

/// A number for each item in each context. It is 0 at first, and again once another has taken its entry.
pub struct Tallies([i16; 1 << INDEX_BITS]);

impl Tallies {
    pub const EMPTY: Self = Self([0; _]);

    #[inline]
    pub fn get(&self, context: Context, item: u64) -> i32 {
        let (at, tag) = context.locate(item);
        i32::from(self.0[at] >> TAG_BITS) * i32::from(self.0[at] & TAG == tag)
    }

    #[inline]
    pub fn nudge(&mut self, context: Context, item: u64, change: i32) {
        let (at, tag) = context.locate(item);
        self.0[at] = nudged(self.get(context, item), change, LIMIT) << TAG_BITS | tag;
    }
}

/// Adds `change`, with a pull towards zero that grows with the entry. That keeps it within `limit`, and
/// lets it forget.
#[inline]
pub fn nudged(entry: i32, change: i32, limit: i32) -> i16 {
    let change = change.clamp(-limit, limit);
    (entry + change - entry * change.abs() / limit) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tally_follows_its_changes_up_to_the_limit_and_back() {
        let (mut tallies, context) = (Tallies::EMPTY, Context::new(0, 7));
        for change in [1, -3, 200, -5000] {
            (0..5000).for_each(|_| tallies.nudge(context, 1, change));
            assert_eq!(tallies.get(context, 1), LIMIT * change.signum());
        }
        let others = [(context, 2), (Context::new(1, 7), 1), (Context::new(0, 8), 1)];
        assert_eq!(others.map(|(context, item)| tallies.get(context, item)), [0; 3]);
    }

    #[test]
    fn a_full_table_still_knows_little_of_new_keys_and_learns_them_afresh() {
        let (mut tallies, [old, new]) = (Tallies::EMPTY, [0, 1].map(|key| Context::new(0, key)));
        (0..1 << 20).for_each(|item| tallies.nudge(old, item, LIMIT));
        let unknown = Vec::from_iter((0..1000).filter(|&item| tallies.get(new, item) == 0));
        assert!(unknown.len() > 900, "{}", unknown.len());
        tallies.nudge(new, unknown[0], -100);
        assert_eq!(tallies.get(new, unknown[0]), -100);
    }
}
