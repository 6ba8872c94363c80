//! The transposition table, shared by all threads without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Score, depth::Depth};
use crate::{
    engine::patterns::Cell,
    platform::{Pages, prefetch},
};

/// How the stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    /// [`Cell::NOWHERE`] if no move stood out.
    pub best: Cell,
    pub score: Score,
    pub depth: Depth,
    pub bound: Bound,
}

impl TtEntry {
    /// Whether it holds a win or a loss, which is true at any depth.
    #[inline]
    pub fn is_proof(&self) -> bool {
        (self.score.is_win() && self.bound != Bound::Upper)
            || (self.score.is_loss() && self.bound != Bound::Lower)
    }

    /// Whether the score lies outside the window on the side that its bound vouches for.
    #[inline]
    pub fn cuts(&self, alpha: Score, beta: Score) -> bool {
        (self.score >= beta && self.bound != Bound::Upper)
            || (self.score <= alpha && self.bound != Bound::Lower)
    }

    #[inline]
    fn pack(self, stamp: u32) -> u64 {
        u64::from(self.score.to_raw() as u16)
            | u64::from(self.depth.0 as u16) << 16
            | (self.best.index() as u64) << 32
            | (self.bound as u64) << 42
            | u64::from(stamp) << STAMP_SHIFT
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        Self {
            score: Score::from_raw(data as i16),
            depth: Depth((data >> 16) as i16 as i32),
            best: Cell::from_index((data >> 32) as usize),
            bound: match data >> 42 & 3 {
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
        }
    }
}

/// The top bits of an entry number the search that stored it.
const STAMP_SHIFT: u32 = 44;
const STAMP_LIMIT: u32 = 1 << (64 - STAMP_SHIFT);

/// The data, and the data XOR the key. A slot torn between two writers matches no key.
type Slot = [AtomicU64; 2];

pub struct TranspositionTable {
    /// Each cache line is a bucket of slots.
    pub(super) pages: Pages,
    stamp: u32,
    /// Slots stamped earlier count as empty, so clearing touches no memory.
    oldest_stamp: u32,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> Self {
        Self { pages: Pages::new(bytes), stamp: 1, oldest_stamp: 1 }
    }

    /// Makes what is stored one search older.
    pub fn age(&mut self) {
        self.stamp += 1;
        if self.stamp == STAMP_LIMIT {
            *self = Self::new(self.pages.bytes());
        }
    }

    pub fn clear(&mut self) {
        self.age();
        self.oldest_stamp = self.stamp;
    }

    /// Starts loading the key's bucket, so that it arrives while the move is being played.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.pages.line(key));
    }

    /// The entry of a position `ply` moves from the root.
    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let data = self.bucket(key).iter().find_map(|slot| self.read(slot, key))?;
        let entry = TtEntry::unpack(data);
        Some(TtEntry { score: entry.score.delayed(ply as i32), ..entry })
    }

    pub fn store(&self, key: u64, ply: usize, mut entry: TtEntry) {
        entry.score = entry.score.delayed(-(ply as i32));
        let bucket = self.bucket(key);
        let same = bucket.iter().find_map(|slot| Some((slot, self.read(slot, key)?)));
        let slot = match same {
            Some((slot, data)) => {
                let old = TtEntry::unpack(data);
                let much_deeper = old.depth > entry.depth + Depth::plies(3);
                if !entry.is_proof()
                    && (old.is_proof() || much_deeper && entry.bound != Bound::Exact)
                {
                    entry = old;
                } else if entry.best == Cell::NOWHERE {
                    entry.best = old.best;
                }
                slot
            }
            None => bucket.iter().min_by_key(|slot| self.worth(slot)).expect("buckets have slots"),
        };
        let data = entry.pack(self.stamp);
        slot[0].store(data, Relaxed);
        slot[1].store(data ^ key, Relaxed);
    }

    #[inline]
    fn read(&self, slot: &Slot, key: u64) -> Option<u64> {
        let data = slot[0].load(Relaxed);
        (data ^ slot[1].load(Relaxed) == key && self.age_of(data).is_some()).then_some(data)
    }

    /// The least worthy slot is replaced: empty first, then by depth less four plies a search.
    #[inline]
    fn worth(&self, slot: &Slot) -> i32 {
        let data = slot[0].load(Relaxed);
        let worth = |age| (TtEntry::unpack(data).depth - Depth::plies(4 * age as i32)).0;
        self.age_of(data).map_or(i32::MIN, worth)
    }

    #[inline]
    fn age_of(&self, data: u64) -> Option<u32> {
        let stamp = (data >> STAMP_SHIFT) as u32;
        (stamp >= self.oldest_stamp).then(|| self.stamp - stamp)
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot] {
        self.pages.line(key).as_chunks().0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(score: Score, plies: i32) -> TtEntry {
        TtEntry {
            best: Cell::from_index(700),
            score,
            depth: Depth::plies(plies),
            bound: Bound::Lower,
        }
    }

    #[test]
    fn a_win_keeps_its_distance_from_the_position() {
        let table = TranspositionTable::new(4096);
        table.store(77, 4, entry(Score::win_in(9), 3));
        assert_eq!(table.probe(77, 2), Some(entry(Score::win_in(7), 3)));
        assert_eq!(table.probe(78, 2), None);
    }

    #[test]
    fn an_estimate_never_replaces_a_proof() {
        let table = TranspositionTable::new(4096);
        table.store(77, 0, entry(Score::win_in(9), 1));
        table.store(77, 0, entry(Score::estimate(-50), 20));
        assert_eq!(table.probe(77, 0).unwrap().score, Score::win_in(9));
    }

    #[test]
    fn entries_outlive_a_search_but_not_a_clearing() {
        let mut table = TranspositionTable::new(4096);
        table.store(77, 0, entry(Score::estimate(-50), 2));
        table.age();
        assert_eq!(table.probe(77, 0), Some(entry(Score::estimate(-50), 2)));
        table.clear();
        assert_eq!(table.probe(77, 0), None);
    }

    #[test]
    fn racing_writers_never_give_one_key_the_data_of_another() {
        let table = TranspositionTable::new(0);
        let of_key = |key: u64| entry(Score::estimate(key as i32), 1);
        std::thread::scope(|scope| {
            for seed in 0..4 {
                let table = &table;
                scope.spawn(move || {
                    let mut rng = fastrand::Rng::with_seed(seed);
                    for _ in 0..200_000 {
                        let [written, read] = [(); 2].map(|()| rng.u64(1..9));
                        table.store(written.reverse_bits(), 0, of_key(written));
                        let found = table.probe(read.reverse_bits(), 0);
                        assert!(found.is_none_or(|found| found == of_key(read)));
                    }
                });
            }
        });
    }
}
