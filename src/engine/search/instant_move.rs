//! The moves that take no search.

use super::{Choice, Handicap, Score, searcher::Searcher};
use crate::engine::threats::{self, StaticTactics};

/// The lowest levels choose among this many of the most promising moves.
const POLICY_MOVES: usize = 10;

impl Searcher<'_> {
    /// The policy's move or a static win, unless that is blocked or slower than was announced.
    pub(super) fn instant_move(&mut self) -> Option<Choice> {
        let policy_move = self.policy_move();
        let win = match threats::static_tactics(&self.board) {
            StaticTactics::Win(win) if self.options.job.is_playing() => {
                Some(Choice::unsearched(win.first, Score::win_in(win.plies.into())))
            }
            _ => None,
        };
        let will_do = |it: &Choice| {
            !self.options.blocked.contains(it.cell()) && self.meets_distance(it.score)
        };
        policy_move.filter(will_do).or(win.filter(will_do))
    }

    /// The move of a [`Handicap::PolicyOnly`]. `None` leaves the choice to the search, which has no
    /// doubt about it: a five or an open four, a block, or a lost position.
    fn policy_move(&mut self) -> Option<Choice> {
        let Handicap::PolicyOnly { sees_forks, .. } = self.handicap else { return None };
        match threats::static_tactics(&self.board) {
            StaticTactics::Open => {}
            StaticTactics::Win(win) if win.plies > 3 && !sees_forks => {}
            _ => return None,
        }
        let defences =
            threats::defences(&self.board).filter(|d| sees_forks || d.plies_otherwise == 4);
        let picks = self.all_picks(defences.as_ref());
        let best = picks
            .iter()
            .take(POLICY_MOVES)
            .max_by_key(|pick| self.handicap.error(self.board.key_after(pick.cell)) - pick.gap)?;
        Some(Choice::unsearched(best.cell, self.raw_eval()))
    }
}
