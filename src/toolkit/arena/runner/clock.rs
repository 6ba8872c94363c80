//! One brain's time in one game.

use std::time::Duration;

use crate::toolkit::arena::Plan;

/// The `time_left` that stands for no limit.
const ENDLESS_MS: u128 = i32::MAX as u128;

pub struct MatchClock {
    pub turn: Duration,
    pub left: Option<Duration>,
    pub increment: Duration,
    /// What the match clock has not yet used up of it.
    tolerance: Duration,
}

impl MatchClock {
    pub fn new(plan: &Plan, time_odds: f64) -> Self {
        let with_odds = |ms| Duration::from_millis(ms).mul_f64(time_odds);
        Self {
            turn: with_odds(plan.turn_ms),
            left: plan.match_ms.map(with_odds),
            increment: with_odds(plan.increment_ms),
            tolerance: Duration::from_millis(plan.tolerance_ms),
        }
    }

    /// For `INFO time_left`.
    pub fn left_ms(&self) -> u128 {
        self.left.map_or(ENDLESS_MS, |left| left.as_millis().min(ENDLESS_MS))
    }

    /// A reply that takes longer loses.
    pub fn allowed(&self) -> Duration {
        self.left.map_or(self.turn, |left| left.min(self.turn)) + self.tolerance
    }

    pub fn charge(&mut self, time: Duration) {
        if let Some(left) = &mut self.left {
            self.tolerance = self.tolerance.saturating_sub(time.saturating_sub(*left));
            *left = left.saturating_sub(time) + self.increment;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_increment_follows_each_move_and_does_not_restore_the_tolerance() {
        let ms = Duration::from_millis;
        let mut clock = MatchClock {
            turn: ms(900),
            left: Some(ms(1000)),
            increment: ms(50),
            tolerance: ms(100),
        };
        let after = [0, 700, 430].map(|time| {
            clock.charge(ms(time));
            (clock.left_ms(), clock.allowed().as_millis())
        });
        assert_eq!(after, [(1050, 1000), (400, 500), (50, 120)]);
    }
}
