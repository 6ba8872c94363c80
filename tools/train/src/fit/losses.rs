//! How far a network's outputs are from their targets, and which way.

use std::{iter::Sum, ops::AddAssign};

use super::targets::{Aim, sigmoid};

/// The value's loss counts this many times: its gradient is far smaller than that of the moves.
pub const VALUE_WEIGHT: f32 = 6.0;
/// The same for the swings.
pub const SWING_WEIGHT: f32 = 0.7;
/// The share of the searches that should pass each swing.
pub const SWING_TAIL: f32 = 0.1;
/// A proved result counts as this many logits.
pub const MAX_SEARCHED: f32 = 10.0;

/// The cross-entropies of the value and of the policy, and the quantile loss of the swings: their
/// weighted sums, and the weights' sums.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub sums: [f64; 3],
    counts: [f64; 3],
}

impl Losses {
    pub fn means(self) -> [f32; 3] {
        [0, 1, 2].map(|at| (self.sums[at] / self.counts[at].max(1.0)) as f32)
    }

    fn add(&mut self, kind: usize, weight: f32, loss: f32) {
        self.sums[kind] += f64::from(weight * loss);
        self.counts[kind] += f64::from(weight);
    }

    /// Counts the policy's loss, and turns the moves' logits into their gradients. Each of `choices`
    /// is a move's share of the target, and the logarithm of how many moves it stands for.
    #[inline(always)]
    pub fn judge_moves(
        &mut self,
        moves: &mut [f32],
        choices: impl Iterator<Item = (f32, f32)> + Clone,
        weight: f32,
    ) {
        if moves.is_empty() {
            return;
        }
        let most = moves.iter().copied().fold(f32::MIN, f32::max);
        let (mut expected, mut all_odds) = (0.0, 0.0);
        for (logit, (target, multiplicity)) in moves.iter_mut().zip(choices.clone()) {
            expected += target * (*logit - most);
            *logit = (*logit - most + multiplicity).max(-30.0).exp();
            all_odds += *logit;
        }
        for (odds, (target, _)) in moves.iter_mut().zip(choices) {
            *odds = weight * (*odds / all_odds - target);
        }
        self.add(1, weight, all_odds.ln() - expected);
    }

    /// Counts the losses of a value, its fall and its rise, and gives their gradients.
    #[inline(always)]
    pub fn judge_forecast(&mut self, aim: &Aim, [logit, fall, rise]: [f32; 3]) -> [f32; 3] {
        let Some(known) = &aim.value else { return [0.0; 3] };
        let target = sigmoid(logit).clamp(*known.start(), *known.end());
        if known.start() == known.end() {
            self.add(0, aim.weight, logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p());
        }
        let by_logit = VALUE_WEIGHT * aim.weight * (sigmoid(logit) - target);
        let Some(searched) = aim.searched else { return [by_logit, 0.0, 0.0] };
        let gain = searched.clamp(-MAX_SEARCHED, MAX_SEARCHED) - logit;
        let [by_fall, by_rise] = [fall + gain, rise - gain].map(|spare| {
            let slope = if spare < 0.0 { SWING_TAIL - 1.0 } else { SWING_TAIL };
            self.add(2, aim.weight, slope * spare);
            SWING_WEIGHT * aim.weight * slope
        });
        [by_logit - by_fall + by_rise, by_fall, by_rise]
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        for kind in 0..3 {
            self.sums[kind] += other.sums[kind];
            self.counts[kind] += other.counts[kind];
        }
    }
}

impl Sum for Losses {
    fn sum<All: Iterator<Item = Self>>(all: All) -> Self {
        let mut sum = Self::default();
        all.for_each(|losses| sum += losses);
        sum
    }
}
