//! What earlier searches say about a move.
//!
//! The policy cannot see why a move works. But the reason mostly lies along the move's own lines, or in
//! the move that it answers. So a move is likely to fare as it did when those were the same.

use super::{Tuning, depth::Depth, gravity::nudged, histories::take_changes, tallies::Tallies};
use crate::engine::patterns::{Board, Cell, fibonacci_hash};

#[derive(Clone)]
pub struct History {
    /// By colour, then by whether the move was a defence. Within ±[`Self::LIMIT`].
    success: [[[i16; Cell::COUNT]; 2]; 2],
    /// By colour, then by the opponent's last move: the move that last refuted it.
    counters: [[Cell; Cell::COUNT]; 2],
    /// The local history and the reply history, by [`keys`].
    tallies: Tallies,
}

/// How the search of a position went.
pub struct Outcome<'a> {
    pub depth: Depth,
    /// [`Cell::NOWHERE`] if no move beat alpha.
    pub best: Cell,
    pub is_cut_off: bool,
    /// How far the score came out above the position's value.
    pub gain: i32,
    /// The first few moves that were tried and did not cut off.
    pub failed: &'a [Cell],
}

/// The most that counts of an outcome's gain, either way, and of its depth.
const MAX_GAIN: i32 = 200;
const MAX_DEPTH: Depth = Depth::plies(10);

impl History {
    pub const EMPTY: Self = Self {
        success: [[[0; Cell::COUNT]; 2]; 2],
        counters: [[Cell::NOWHERE; Cell::COUNT]; 2],
        tallies: Tallies::EMPTY,
    };
    const LIMIT: i32 = 8192;

    /// Gives what to add to a move's policy score.
    #[inline]
    pub fn bonus(&self, board: &Board, defending: bool, tuning: &Tuning) -> impl Fn(Cell) -> i32 {
        let (us, keys) = (board.to_move(), keys(board, defending));
        let success = &self.success[us][usize::from(defending)];
        let counter = self.counters[us][board.last_moves()[0]];
        move |cell| {
            let [local, reply] = keys(cell).map(|key| self.tallies.get(key));
            let tallied = local * tuning.local_weight + reply * tuning.reply_weight;
            ((i32::from(success[cell]) * tuning.history_weight + tallied) >> 10)
                + if cell == counter { tuning.counter_bonus } else { 0 }
        }
    }

    /// Credits the best move, at the expense of the others that were tried.
    pub fn learn(&mut self, board: &Board, defending: bool, tuning: &Tuning, outcome: &Outcome) {
        let &Outcome { depth, best, is_cut_off, gain, failed } = outcome;
        let failed = failed.iter().copied().filter(|&cell| cell != best);
        if is_cut_off {
            let us = board.to_move();
            let success = &mut self.success[us][usize::from(defending)];
            let bonus = depth.times(tuning.history_per_ply).clamp(0, Self::LIMIT / 4);
            for (cell, change) in failed.clone().map(|cell| (cell, -bonus)).chain([(best, bonus)]) {
                success[cell] = nudged(success[cell].into(), change, Self::LIMIT);
            }
            self.counters[us][board.last_moves()[0]] = best;
        }

        let keys = keys(board, defending);
        let percent = 100 + depth.clamp(Depth::ZERO, MAX_DEPTH).times(tuning.tally_per_ply);
        let mut nudge = |cell, change: i32| {
            for key in keys(cell) {
                self.tallies.nudge(key, change * percent / 100);
            }
        };
        if best == Cell::NOWHERE {
            failed.for_each(|cell| nudge(cell, -tuning.tally_fail_low));
        } else {
            failed.for_each(|cell| nudge(cell, -tuning.tally_malus));
            let for_gain = gain.clamp(-MAX_GAIN, MAX_GAIN) * tuning.tally_gain / 100;
            nudge(best, tuning.tally_bonus + for_gain);
        }
    }

    pub fn take_changes(&mut self, old: &Self, new: &Self) {
        for us in 0..2 {
            let [was, is] = [old, new].map(|it| it.success[us].as_flattened());
            take_changes(self.success[us].as_flattened_mut(), was, is);
            take_changes(&mut self.counters[us], &old.counters[us], &new.counters[us]);
        }
        self.tallies.take_changes(&old.tallies, &new.tallies);
    }
}

/// Gives a move's two keys: with its own patterns, and as a reply to the last move. That one counts
/// together with the patterns that it was played on.
#[inline]
fn keys(board: &Board, defending: bool) -> impl Fn(Cell) -> [u64; 2] {
    let kind = fibonacci_hash(1 + board.to_move() as u64 + 2 * u64::from(defending));
    let reply = fibonacci_hash(kind ^ board.last_local_key()).rotate_left(32);
    move |cell| [kind ^ board.local_key(cell), reply ^ cell.index() as u64]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rule, parse_points};

    fn cell(name: &str) -> Cell {
        parse_points(name).unwrap()[0].into()
    }

    /// The moves are played as in a search.
    fn board(moves: &str) -> Board {
        let mut board = Board::new(&Position::new(Rule::Freestyle, 15).unwrap());
        parse_points(moves).unwrap().into_iter().for_each(|point| board.play(point.into()));
        board
    }

    /// After a search of `h8i9` in which `j10` has failed.
    fn history(best: Cell) -> History {
        let (mut history, is_cut_off) = (History::EMPTY, best != Cell::NOWHERE);
        let outcome =
            Outcome { depth: Depth::plies(3), best, is_cut_off, gain: 0, failed: &[cell("j10")] };
        history.learn(&board("h8i9"), false, &Tuning::default(), &outcome);
        history
    }

    #[test]
    fn a_cut_off_counts_for_more_where_the_lines_or_the_last_move_are_the_same() {
        let (history, tuning) = (history(cell("h9")), Tuning::default());
        let bonus = |moves, name| history.bonus(&board(moves), false, &tuning)(cell(name));
        let (same, other_last_move) = (bonus("a1o15h8i9", "h9"), bonus("h8i9a1o15", "h9"));
        let (other_lines, neither) = (bonus("h11o15h8i9", "h9"), bonus("h8i9h11o15", "h9"));
        assert!(same > other_last_move && other_last_move > neither && neither > 0);
        assert!(same > other_lines && other_lines > neither + tuning.counter_bonus);
        assert!(bonus("h8i9", "j10") < 0);
        assert_eq!(history.bonus(&board("h8i9"), true, &tuning)(cell("j10")), 0);
    }

    #[test]
    fn a_move_loses_less_if_no_other_did_better() {
        let bonus =
            |best| history(best).bonus(&board("h8i9"), false, &Tuning::default())(cell("j10"));
        assert!(bonus(cell("h9")) < bonus(Cell::NOWHERE) && bonus(Cell::NOWHERE) < 0);
    }
}
