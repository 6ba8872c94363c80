//! When to stop deepening before the time is up.

use super::{Budget, Choice, Score, Tuning};
use crate::engine::{nnue::Evaluation, patterns::Cell};

/// Once the result is proved, this many more iterations look for a quicker win or a slower loss.
const ITERATIONS_AFTER_PROOF: u32 = 5;
/// No sign of doubt counts for more than these, in score points.
const MAX_SCORE_DROP: i32 = 150;
const MAX_UNCERTAINTY: i32 = 500;
const MAX_LEAD: i32 = 500;

/// Judges from the iterations so far whether another one is worth its time.
pub struct TimeManager {
    /// The root's downside and upside together.
    uncertainty: i32,
    cell: Cell,
    /// The latest iterations count the most in these two. A change of the best move adds 100.
    mean_score: Score,
    changes: i32,
    /// The share of the usual time to spend.
    share: f64,
    iterations_since_proof: u32,
}

impl TimeManager {
    pub fn new(choice: &Choice, evaluation: Evaluation) -> Self {
        Self {
            uncertainty: (evaluation.downside() + evaluation.upside()).min(MAX_UNCERTAINTY),
            cell: choice.cell(),
            mean_score: choice.score,
            changes: 0,
            share: 1.0,
            iterations_since_proof: 0,
        }
    }

    /// Takes in an iteration, after which `effort` percent of the nodes have gone to other moves.
    pub fn update(&mut self, tuning: &Tuning, choice: &Choice, effort: i32) {
        self.changes = self.changes * 2 / 3 + if choice.cell() == self.cell { 0 } else { 100 };
        let score_drop = self.mean_score - choice.score;
        let lead = (choice.score - Score::DRAW).abs().min(MAX_LEAD);
        // Each sign is measured from what is usual for it, so that its weight can be tuned alone.
        let doubt = tuning.time_change * (self.changes - 30)
            + tuning.time_score_drop * (score_drop.clamp(0, MAX_SCORE_DROP) - 15)
            + tuning.time_effort * (effort - 35)
            + tuning.time_sharp * (self.uncertainty - 300)
            - tuning.time_lead * (lead - 140);
        self.share = f64::from(tuning.time_share) / 100.0 * (f64::from(doubt) / 10_000.0).exp2();
        self.cell = choice.cell();
        self.mean_score = self.mean_score - (score_drop / 3).clamp(-MAX_SCORE_DROP, MAX_SCORE_DROP);
        let proved = choice.others.iter().chain([choice]).all(|line| line.score.is_decided());
        self.iterations_since_proof += u32::from(proved);
    }

    pub fn is_enough(&self, budget: &Budget, nodes: u64) -> bool {
        self.iterations_since_proof > ITERATIONS_AFTER_PROOF
            || budget.usual_nodes.is_some_and(|usual| nodes as f64 >= usual as f64 * self.share)
            || budget.usual_time.is_some_and(|usual| {
                budget.started.elapsed().as_secs_f64() >= usual.as_secs_f64() * self.share
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After iterations that chose these cells with these scores.
    fn share(iterations: &[(usize, i32)], effort: i32) -> f64 {
        let choice =
            |(cell, score)| Choice::unsearched(Cell::from_index(cell), Score::estimate(score));
        let mut manager = TimeManager::new(&choice(iterations[0]), Evaluation::default());
        for &iteration in iterations {
            manager.update(&Tuning::default(), &choice(iteration), effort);
        }
        manager.share
    }

    #[test]
    fn each_doubt_earns_time_and_a_lead_saves_it() {
        let settled = share(&[(1, 0), (1, 0)], 20);
        assert!(share(&[(2, 0), (1, 0)], 20) > settled);
        assert!(share(&[(1, 90), (1, 0)], 20) > settled);
        assert!(share(&[(1, 0), (1, 0)], 70) > settled);
        assert!(share(&[(1, -400), (1, -400)], 20) < settled);
        assert_eq!(share(&[(1, -90), (1, 0)], 20), settled);
    }

    #[test]
    fn an_old_doubt_fades() {
        let doubted = [&[(2, 90)][..], &[(1, 0); 14]].concat();
        assert!(share(&doubted, 20) < 1.05 * share(&[(1, 0)], 20));
    }
}
