//! What a search may spend, and time management: how the clocks are shared out.

use std::time::Duration;

use crate::{platform::Instant, search::Budget};

/// Deeper iterations could not be told from this one.
pub const MAX_DEPTH: u32 = 100;
/// Games are decided early, so each move gets this share of what is left, not an equal one.
const MOVES_TO_PLAN_FOR: usize = 18;
/// A hard move may take this many times the usual time.
const MAX_OVER_USUAL: u32 = 4;

/// When a search ends. The first limit reached counts. With none, it goes on until it is stopped
/// or the move is clear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The move is returned within this time.
    pub turn_time: Option<Duration>,
    /// What is left for the rest of the game. One move takes less than half of it.
    pub time_left: Option<Duration>,
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// About how many positions to search. One thread with no time limit is then reproducible.
    pub nodes: Option<u64>,
}

impl Limits {
    pub(crate) fn budget(&self, started: Instant, empty_points: usize) -> Budget {
        let moves_to_go = empty_points.div_ceil(2).clamp(1, MOVES_TO_PLAN_FOR) as u32;
        // Every move costs a little outside the search, which a long game must be able to pay.
        let overheads = Duration::from_millis(5) * empty_points.div_ceil(2) as u32;
        let usual_time = self.time_left.map(|left| left.saturating_sub(overheads) / moves_to_go);
        let caps = [
            self.turn_time.map(less_reserve),
            self.time_left.map(|left| less_reserve(left / 2)),
            usual_time.map(|usual| usual.saturating_mul(MAX_OVER_USUAL)),
        ];
        let max_time = caps.into_iter().flatten().min();
        Budget {
            started,
            max_time,
            // With a clock so ample that the turn limit binds, saved time is of no use.
            usual_time: usual_time.filter(|&usual| Some(usual) < max_time),
            nodes: self.nodes.unwrap_or(u64::MAX),
            depth: self.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH)),
        }
    }
}

/// Leaves time for the pipes, and for the system to run something else for a moment.
fn less_reserve(limit: Duration) -> Duration {
    let reserve = (Duration::from_millis(20) + limit / 40).min(Duration::from_millis(250));
    limit.saturating_sub(reserve)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(turn: Duration, left: Option<Duration>, empty_points: usize) -> Budget {
        Limits { turn_time: Some(turn), time_left: left, ..Limits::default() }
            .budget(Instant::now(), empty_points)
    }

    #[test]
    fn a_move_stays_inside_the_turn_and_half_the_clock() {
        let times = [0, 1, 30, 60, 200, 5000, 180_000, u64::MAX].map(Duration::from_millis);
        for turn in times {
            for left in times {
                for empty_points in [1, 30, 400] {
                    let most = budget(turn, Some(left), empty_points).max_time.unwrap();
                    let limit = turn.min(left / 2);
                    assert!(
                        most <= limit.saturating_sub(Duration::from_millis(20)),
                        "{turn:?} {left:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn without_a_match_clock_the_whole_turn_is_used() {
        let budget = budget(Duration::from_millis(200), None, 200);
        assert_eq!((budget.max_time, budget.usual_time), (Some(Duration::from_millis(175)), None));
    }

    #[test]
    fn the_fastgame_clock_lasts_a_full_board_of_the_hardest_moves() {
        let mut left = Duration::from_secs(120);
        for empty_points in (1..=400).rev().step_by(2) {
            let most = budget(Duration::from_secs(5), Some(left), empty_points).max_time.unwrap();
            left = left.checked_sub(most + Duration::from_millis(4)).expect("time is left");
        }
        assert!(left < Duration::from_secs(1), "{left:?} went unused");
    }
}
