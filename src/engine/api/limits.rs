//! What a search may spend, and time management: how the clocks are shared out.

use std::time::Duration;

use crate::{
    engine::search::Budget,
    game::Position,
    platform::{Instant, fresh_seed, threads},
};

/// Deeper iterations could not be told from this one.
pub const MAX_DEPTH: u32 = 100;
/// Games are decided early, so each move gets this share of what is left, not an equal one.
const MOVES_TO_PLAN_FOR: usize = 18;
/// A hard move may take this many times the usual time.
const MAX_OVER_USUAL: u32 = 4;
/// What is set aside for each move that the game may still have, beside the manager's lag. A quarter
/// of it may be searched, and the rest is for the pipes.
const RESERVE_PER_MOVE: Duration = Duration::from_millis(2);
/// A turn of no time at all asks for a move as soon as possible, and is no reason to give up a win.
const HURRIED_DELIVERY: Duration = Duration::from_millis(200);

/// When a search ends. The first limit reached counts. With none, it goes on until it is stopped
/// or the move is clear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The move is returned within this time. Zero asks for it as soon as possible.
    pub turn_time: Option<Duration>,
    /// What is left for the rest of the game. One move takes less than half of it.
    pub time_left: Option<Duration>,
    /// What is added to `time_left` after each move.
    pub increment: Duration,
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// About how many positions to search. One thread with no time limit is then reproducible.
    pub nodes: Option<u64>,
    /// What the manager has been seen to charge for a move, beyond the time that it took here.
    pub(crate) lag: Duration,
}

impl Limits {
    /// For a search of `position` that starts now.
    pub(crate) fn budget_for(&self, position: &Position) -> Budget {
        self.budget(Instant::now(), position.empty_points().count())
    }

    pub(crate) fn budget(&self, started: Instant, empty_points: usize) -> Budget {
        let shares = self.time_left.map(|left| self.shares(left, empty_points));
        let usual_time = shares.map(|(usual, _)| usual);
        let by_clock =
            [self.time_left.map(|left| less_reserve(left / 2)), shares.map(|(_, most)| most)];
        let within = |turn: Option<Duration>| by_clock.into_iter().chain([turn]).flatten().min();
        let max_time = within(self.turn_time.map(less_reserve));
        let is_hurried = self.turn_time == Some(Duration::ZERO);
        Budget {
            started,
            max_time,
            time_to_deliver: within(Some(HURRIED_DELIVERY)).filter(|_| is_hurried),
            // With a clock so ample that the turn limit binds, saved time is of no use.
            usual_time: usual_time.filter(|&usual| Some(usual) < max_time),
            usual_nodes: None,
            nodes: self.nodes.unwrap_or(u64::MAX),
            depth: self.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH)),
        }
    }

    /// What a usual move gets of the match clock, and what a hard one may.
    fn shares(&self, left: Duration, empty_points: usize) -> (Duration, Duration) {
        let moves = empty_points.div_ceil(2).max(1) as u32;
        let planned = moves.min(MOVES_TO_PLAN_FOR as u32);
        let cost = RESERVE_PER_MOVE + self.lag;
        let spare = left.saturating_sub(cost.saturating_sub(self.increment) * moves);
        let income = self.increment.saturating_sub(cost) / planned * (planned - 1);
        let usual = (spare / planned).saturating_add(income);
        let least = (left / moves).min(RESERVE_PER_MOVE) / 4;
        (usual.max(least), usual.saturating_mul(MAX_OVER_USUAL).max(least))
    }
}

/// 0 asks for one thread on each core.
pub fn threads_for(asked: usize) -> usize {
    match asked {
        0 => threads::cores(),
        1 => 1,
        _ => asked.min(threads::cores()),
    }
}

/// Chance varies from game to game, except where a node or depth limit asks for repeatable play.
pub fn seed(budget: &Budget) -> u64 {
    if is_repeatable(budget) { 0 } else { fresh_seed() }
}

pub fn is_repeatable(budget: &Budget) -> bool {
    budget.nodes < u64::MAX || budget.depth < MAX_DEPTH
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
    fn only_a_turn_of_zero_may_be_passed_to_deliver_a_win_and_never_the_clock() {
        let ms = Duration::from_millis;
        let time = |turn, left: Option<u64>| budget(ms(turn), left.map(ms), 200).time_to_deliver;
        assert_eq!(
            [time(0, None), time(1, None), time(0, Some(30))],
            [Some(ms(200)), None, Some(ms(0))]
        );
    }

    #[test]
    fn without_a_match_clock_the_whole_turn_is_used() {
        let budget = budget(Duration::from_millis(200), None, 200);
        assert_eq!((budget.max_time, budget.usual_time), (Some(Duration::from_millis(175)), None));
    }

    #[test]
    fn a_short_clock_on_a_large_board_still_gives_a_search() {
        let times = |left| budget(Duration::MAX, Some(Duration::from_millis(left)), 397);
        assert!((20..50).contains(&times(900).usual_time.unwrap().as_millis()));
        assert!(times(200).max_time.unwrap() >= Duration::from_micros(250));
    }

    #[test]
    fn an_increment_is_spent_but_never_before_it_comes() {
        let limits =
            |left, increment| Limits { time_left: Some(left), increment, ..Limits::default() };
        let second = Duration::from_secs(1);
        let short = limits(3 * second, 3 * second).budget(Instant::now(), 220);
        assert!(
            short.usual_time.is_none()
                && (second..3 * second / 2).contains(&short.max_time.unwrap())
        );
        let long = limits(18 * second, second).budget(Instant::now(), 220);
        assert_eq!(long.usual_time.unwrap().as_millis(), 1942);
        assert!(
            limits(Duration::MAX, Duration::MAX).budget(Instant::now(), 220).max_time.is_some()
        );
    }
}
