//! What the GNN has made of positions. Each iteration and each thread comes back to most of them, so
//! they are shared without locks, in a part of the transposition table's memory.

use std::{
    array::from_fn,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    picker::Ranked,
    searcher::{Searcher, ThreadData},
};
use crate::nnue::Forecast;

/// Two cache lines: a digest of the key and the other words, and then those. A slot that is torn
/// between two writers matches no key.
pub type Slot = [AtomicU64; 1 + WORDS];
const WORDS: usize = 15;
/// The forecast and each move take half a word.
const KEPT: usize = 2 * WORDS - 1;
/// What takes as long as making one, with AVX2.
const NODES: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refinement {
    pub forecast: Forecast,
    /// Filled up with [`Ranked::NONE`].
    moves: [Ranked; KEPT],
}

impl Refinement {
    fn new(forecast: Forecast, moves: &mut [Ranked]) -> Self {
        if moves.len() > KEPT {
            moves.select_nth_unstable_by(KEPT, |a, b| b.cmp(a));
        }
        Self { forecast, moves: from_fn(|at| moves.get(at).copied().unwrap_or(Ranked::NONE)) }
    }

    /// The likeliest, in no order.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Ranked> {
        self.moves.iter().copied().take_while(|&ranked| ranked != Ranked::NONE)
    }

    fn pack(&self) -> [u64; WORDS] {
        let half =
            |at: usize| self.moves.get(at).map_or(self.forecast.to_bits(), |it| it.to_bits());
        from_fn(|word| u64::from(half(2 * word)) | u64::from(half(2 * word + 1)) << 32)
    }

    fn unpack(words: &[u64; WORDS]) -> Self {
        let half = |at: usize| (words[at / 2] >> (at % 2 * 32)) as u32;
        let moves = from_fn(|at| Ranked::from_bits(half(at)));
        Self { forecast: Forecast::from_bits(half(KEPT)), moves }
    }
}

pub struct Refinements<'a> {
    pub slots: &'a [Slot],
    /// Goes into each digest, so that changing it empties all slots.
    pub salt: u32,
}

impl Refinements<'_> {
    fn get_or_insert(&self, key: u64, make: impl FnOnce() -> Refinement) -> Refinement {
        let index = ((u128::from(key) * self.slots.len() as u128) >> 64) as usize;
        let [digest, slot @ ..] = &self.slots[index];
        let found = slot.each_ref().map(|word| word.load(Relaxed));
        if digest.load(Relaxed) == self.digest(key, &found) {
            return Refinement::unpack(&found);
        }
        let made = make();
        let words = made.pack();
        digest.store(self.digest(key, &words), Relaxed);
        slot.iter().zip(words).for_each(|(stored, word)| stored.store(word, Relaxed));
        made
    }

    fn digest(&self, key: u64, words: &[u64; WORDS]) -> u64 {
        let mix = |sum: u64, word: &u64| (sum ^ word).wrapping_mul(GOLDEN_RATIO).rotate_left(32);
        words.iter().fold(mix(key, &self.salt.into()), mix)
    }
}

/// In parts of 2^64.
const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;

impl Searcher<'_> {
    /// Of the current position. Making one counts as several nodes, so that nodes still stand for time.
    pub(super) fn refinement(&mut self) -> Refinement {
        let Self { board, evaluator, gnn, data, table, tuning, .. } = self;
        table.refinements().get_or_insert(board.key(), || {
            let ThreadData { refiner, moves, .. } = data;
            let start = moves.len();
            let rated =
                |cell, score| moves.push(Ranked::new(cell, score * tuning.refined_policy / 100));
            let forecast = refiner.refine(gnn, board, evaluator, rated);
            let refinement = Refinement::new(forecast, &mut moves[start..]);
            moves.truncate(start);
            board.charge(NODES);
            refinement
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{patterns::Cell, search::Table};

    fn of_key(key: u64) -> Refinement {
        let (number, cell) = (key as i32, Cell::from_index(700));
        let mut moves = Vec::from_iter((0..4 * number).map(|at| Ranked::new(cell, at - number)));
        Refinement::new(Forecast::default().changed([-number, 4 * number, 1000]), &mut moves)
    }

    #[test]
    fn the_likeliest_moves_are_kept() {
        let best = (-5..24).map(|score| Ranked::new(Cell::from_index(700), score));
        assert_eq!(BTreeSet::from_iter(of_key(8).moves()), best.collect());
        assert_eq!(of_key(1).moves().count(), 4);
    }

    #[test]
    fn a_refinement_outlives_a_search_but_not_a_clearing() {
        let mut table = Table::new(4096);
        let get = |table: &Table, made| table.refinements().get_or_insert(77, || of_key(made));
        assert_eq!(get(&table, 8), of_key(8));
        table.age();
        assert_eq!(get(&table, 1), of_key(8));
        table.clear();
        assert_eq!(get(&table, 1), of_key(1));
    }

    #[test]
    fn racing_writers_never_give_one_key_the_moves_of_another() {
        let (table, all) = (Table::new(0), from_fn::<_, 9, _>(|key| of_key(key as u64)));
        std::thread::scope(|scope| {
            for seed in 0..4 {
                let (refinements, mut rng) = (table.refinements(), fastrand::Rng::with_seed(seed));
                scope.spawn(move || {
                    for key in std::iter::repeat_with(|| rng.usize(..all.len())).take(100_000) {
                        assert_eq!(refinements.get_or_insert(key as u64, || all[key]), all[key]);
                    }
                });
            }
        });
    }
}
