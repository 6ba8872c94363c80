//! Correction history: how far the network has been off in positions that arose in the same way.

use super::{gravity::nudged, histories::take_changes};
use crate::engine::{
    nnue::features::threats_in_hand,
    patterns::{Board, fibonacci_hash},
};

const BITS: u32 = 12;
/// An entry stays within this, and so many of its units are a score point.
const LIMIT: i32 = 4096;
const UNITS_PER_POINT: i32 = 32;
const MAX_ERROR: i32 = 200;
const MAX_CHANGE: i32 = 800;

/// By the side to move, then by the kind of key.
#[derive(Clone)]
pub struct Corrections([[[i16; 1 << BITS]; 2]; 2]);

impl Corrections {
    pub const EMPTY: Self = Self([[[0; 1 << BITS]; 2]; 2]);

    /// What to add to the network's value.
    #[inline]
    pub fn get(&self, board: &Board) -> i32 {
        let (tables, [moves, threats]) = (&self.0[board.to_move()], keys(board));
        (i32::from(tables[0][moves]) + i32::from(tables[1][threats])) / UNITS_PER_POINT
    }

    /// A search has scored the position `error` above its corrected value. A win or a loss counts as
    /// the largest error. `rate` is in hundredths of a unit for each point.
    pub fn learn(&mut self, board: &Board, rate: i32, error: i32) {
        let weighted = rate * error.clamp(-MAX_ERROR, MAX_ERROR) / 100;
        let change = weighted.clamp(-MAX_CHANGE, MAX_CHANGE);
        for (table, key) in self.0[board.to_move()].iter_mut().zip(keys(board)) {
            table[key] = nudged(table[key].into(), change, LIMIT);
        }
    }

    pub fn take_changes(&mut self, old: &Self, new: &Self) {
        let [old, new] = [old, new].map(|it| it.0.as_flattened().as_flattened());
        take_changes(self.0.as_flattened_mut().as_flattened_mut(), old, new);
    }
}

/// The last move together with the one before it, and together with the threats in hand.
#[inline]
fn keys(board: &Board) -> [usize; 2] {
    let [last, before] = board.last_moves();
    let hash = |other: usize| {
        let key = (last.index() << 10 | other) as u64;
        (fibonacci_hash(key) >> (u64::BITS - BITS)) as usize
    };
    [hash(before.index()), hash(threats_in_hand(board))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rule, parse_points};

    #[test]
    fn a_correction_follows_the_errors_after_the_same_moves_up_to_its_limit() {
        let board = |moves| {
            let mut position = Position::new(Rule::Freestyle, 15).unwrap();
            position.play_all(&parse_points(moves).unwrap()).unwrap();
            Board::new(&position)
        };
        let mut corrections = Corrections::EMPTY;
        for _ in 0..1000 {
            corrections.learn(&board("h8i9"), 3000, -5000);
        }
        assert_eq!(corrections.get(&board("a1o15h8i9")), -2 * LIMIT / UNITS_PER_POINT);
        assert_eq!(corrections.get(&board("h8i8")), 0);
    }
}
