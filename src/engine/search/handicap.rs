//! Ways to play worse that still look like play: no random points, and no four left unblocked.

use super::{Choice, searcher::Searcher};
use crate::engine::{patterns::scramble, threats, threats::Outlook};

/// A glance chooses among this many of the most promising moves.
const GLANCED_MOVES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handicap {
    None,
    /// Every position's value is off by up to `blur`.
    Blurred {
        blur: u32,
        seed: u64,
    },
    /// No search: the best-looking move, with each score off by up to `blur`. Unless it
    /// `sees_forks`, it knows threes and fours but not the double threats that make them.
    Glance {
        blur: u32,
        sees_forks: bool,
        seed: u64,
    },
}

impl Handicap {
    /// How far this position is misjudged. It is the same on every path to the position.
    #[inline]
    pub(super) fn error(self, key: u64) -> i32 {
        match self {
            Self::None => 0,
            Self::Blurred { blur, seed } | Self::Glance { blur, seed, .. } => {
                (scramble(key ^ seed) % (2 * u64::from(blur) + 1)) as i32 - blur as i32
            }
        }
    }
}

impl Searcher<'_> {
    /// The move of a [`Handicap::Glance`]. `None` leaves the choice to the search, which has no
    /// doubt about it: a five or an open four, a block, or a lost position.
    pub(super) fn glance(&mut self) -> Option<Choice> {
        let Handicap::Glance { sees_forks, .. } = self.handicap else { return None };
        match threats::outlook(&self.board) {
            Outlook::Open => {}
            Outlook::Win(win) if win.plies > 3 && !sees_forks => {}
            _ => return None,
        }
        let defences =
            threats::defences(&self.board).filter(|d| sees_forks || d.plies_otherwise == 4);
        let picks = self.all_picks(defences.as_ref());
        let best = picks
            .iter()
            .take(GLANCED_MOVES)
            .max_by_key(|pick| self.handicap.error(self.board.key_after(pick.cell)) - pick.gap)?;
        Some(Choice::unsearched(best.cell, self.evaluate()))
    }
}
