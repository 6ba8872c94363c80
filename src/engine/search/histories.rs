//! What a thread learns as it searches, and how threads pass that on to each other.
//!
//! Each thread has tables of its own, since writes to shared ones would keep taking cache lines from
//! the other cores. Between iterations it exchanges its changes for those of the others.

use std::sync::{Arc, Mutex, PoisonError};

use super::{correction::Corrections, history::History};

#[derive(Clone)]
pub struct Histories {
    pub moves: History,
    pub corrections: Corrections,
}

impl Histories {
    pub const EMPTY: Self = Self { moves: History::EMPTY, corrections: Corrections::EMPTY };
}

/// One thread's access to the histories that all have in common. A clone is for another thread.
#[derive(Clone)]
pub struct Exchange {
    common: Arc<Mutex<Histories>>,
    /// What this thread's histories were after its last exchange.
    last: Box<Histories>,
}

impl Exchange {
    pub fn new() -> Self {
        Self { common: Arc::new(Mutex::new(Histories::EMPTY)), last: Box::new(Histories::EMPTY) }
    }

    pub fn clear(&mut self) {
        *self.common.lock().unwrap_or_else(PoisonError::into_inner) = Histories::EMPTY;
        *self.last = Histories::EMPTY;
    }

    /// Hands in the entries that have changed in `own`, and takes all others from the common ones.
    /// It never waits: if another thread is at it, the changes keep until the next time.
    pub fn exchange(&mut self, own: &mut Histories) {
        let Ok(mut common) = self.common.try_lock() else { return };
        common.moves.take_changes(&self.last.moves, &own.moves);
        common.corrections.take_changes(&self.last.corrections, &own.corrections);
        own.clone_from(&common);
        (*self.last).clone_from(&common);
    }
}

/// Overwrites the entries in which `new` differs from `old`. Adding up the differences would count an
/// error once for each thread that has corrected it.
pub fn take_changes<T: Copy + PartialEq>(entries: &mut [T], old: &[T], new: &[T]) {
    for (entry, (&old, &new)) in entries.iter_mut().zip(old.iter().zip(new)) {
        *entry = if new == old { *entry } else { new };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::{
            patterns::{Board, Cell},
            search::{Tuning, depth::Depth, history::Outcome},
        },
        game::{Position, Rule, parse_points},
    };

    /// Each has its own last moves, and the second its own lines through [`reply`].
    fn boards() -> [Board; 2] {
        ["h8i9", "c3h10k11"].map(|moves| {
            let mut board = Board::new(&Position::new(Rule::Freestyle, 15).unwrap());
            parse_points(moves).unwrap().into_iter().for_each(|point| board.play(point.into()));
            board
        })
    }

    fn reply() -> Cell {
        parse_points("h9").unwrap()[0].into()
    }

    fn learn(histories: &mut Histories, board: &Board, error: i32) {
        let (depth, best) = (Depth::plies(5), reply());
        let outcome = Outcome { depth, best, is_cut_off: true, gain: 0, failed: &[] };
        histories.moves.learn(board, false, &Tuning::default(), &outcome);
        histories.corrections.learn(board, 300, error);
    }

    fn known(histories: &Histories) -> [(i32, i32); 2] {
        boards().map(|board| {
            let bonus = histories.moves.bonus(&board, false, &Tuning::default())(reply());
            (bonus, histories.corrections.get(&board))
        })
    }

    #[test]
    fn two_threads_come_to_know_what_one_would_have_learnt_from_both_searches() {
        let (mut alone, mut own) = (Histories::EMPTY, [Histories::EMPTY; 2]);
        let exchange = Exchange::new();
        let mut exchanges = [exchange.clone(), exchange];
        for error in [150, -40] {
            for (board, own) in boards().iter().zip(&mut own) {
                learn(own, board, error);
                learn(&mut alone, board, error);
            }
            assert_ne!(known(&own[0]), known(&alone));
            [0, 1, 0].into_iter().for_each(|thread| exchanges[thread].exchange(&mut own[thread]));
            assert_eq!([known(&own[0]), known(&own[1])], [known(&alone); 2]);
        }

        let mut cleared = Histories::EMPTY;
        exchanges[0].clear();
        exchanges[0].exchange(&mut cleared);
        assert_eq!(known(&cleared), [(0, 0); 2]);
    }
}
