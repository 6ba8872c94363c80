//! When to stop deepening before the time is up.

use super::{Budget, Choice, Score};
use crate::patterns::Cell;

/// Once the result is proved, this many more iterations look for a quicker win or a slower loss.
const ITERATIONS_AFTER_PROOF: u32 = 5;

/// Judges from the iterations so far whether another one is worth its time.
pub struct TimeManager {
    cell: Cell,
    score: Score,
    /// The share of the usual time to spend, in percent. It rises with doubt, then settles.
    percent: u32,
    iterations_since_proof: u32,
}

impl TimeManager {
    pub fn new(choice: &Choice) -> Self {
        Self { cell: choice.cell(), score: choice.score, percent: 100, iterations_since_proof: 0 }
    }

    pub fn update(&mut self, choice: &Choice) {
        let changed = if choice.cell() == self.cell { 0 } else { 50 };
        let dropped = (self.score - choice.score).clamp(0, 60).unsigned_abs();
        self.percent = (2 * self.percent + 50) / 3 + changed + dropped;
        (self.cell, self.score) = (choice.cell(), choice.score);
        let proved = choice.others.iter().chain([choice]).all(|line| line.score.is_decided());
        self.iterations_since_proof += u32::from(proved);
    }

    pub fn is_enough(&self, budget: &Budget) -> bool {
        self.iterations_since_proof > ITERATIONS_AFTER_PROOF
            || budget.usual_time.is_some_and(|usual| {
                budget.started.elapsed() >= (usual / 100).saturating_mul(self.percent)
            })
    }
}
