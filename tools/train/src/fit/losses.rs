//! The three losses, and their gradients along the network's outputs.

use std::ops::AddAssign;

use super::{
    sample::{Sample, ValueTarget},
    targets::sigmoid,
};

/// The value's loss counts this many times, since its gradient is far smaller than the policy's.
pub const VALUE_WEIGHT: f32 = 6.0;
pub const UNCERTAINTY_WEIGHT: f32 = 0.7;
/// The share of the searches that should score below the downside, and the same above the upside.
const TAIL: f32 = 0.1;
/// A proved result counts as this many logits.
const MAX_SEARCHED: f32 = 10.0;

const VALUE: usize = 0;
const POLICY: usize = 1;
const UNCERTAINTY: usize = 2;

/// The cross-entropies of the value and of the policy, and the quantile loss of the uncertainties: their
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

    /// Counts the value's loss, and gives its gradient.
    #[inline(always)]
    pub fn add_value(&mut self, sample: &Sample, logit: f32) -> f32 {
        let Some(ValueTarget { win_rate: target, .. }) = sample.value else { return 0.0 };
        let loss = logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p();
        self.add(VALUE, sample.value_weight, loss);
        VALUE_WEIGHT * sample.value_weight * (sigmoid(logit) - target)
    }

    /// Counts the policy's loss, and turns the moves' logits into their gradients. Only those are scaled
    /// by `importance`, so that the losses of different weights compare.
    #[inline(always)]
    pub fn add_policy(&mut self, sample: &Sample, logits: &mut [f32], importance: f32) {
        if sample.moves.is_empty() {
            return;
        }
        let most = logits.iter().copied().fold(f32::MIN, f32::max);
        let (mut expected, mut all_odds) = (0.0, 0.0);
        for (logit, policy_move) in logits.iter_mut().zip(&sample.moves) {
            expected += policy_move.target * (*logit - most);
            *logit = (*logit - most + policy_move.multiplicity).max(-30.0).exp();
            all_odds += *logit;
        }
        for (odds, policy_move) in logits.iter_mut().zip(&sample.moves) {
            *odds = importance * sample.policy_weight * (*odds / all_odds - policy_move.target);
        }
        self.add(POLICY, sample.policy_weight, all_odds.ln() - expected);
    }

    /// Counts the loss of the downside and the upside around the value `logit`, and gives their gradients.
    #[inline(always)]
    pub fn add_uncertainties(
        &mut self,
        sample: &Sample,
        logit: f32,
        [downside, upside]: [f32; 2],
    ) -> [f32; 2] {
        let Some(ValueTarget { searched, .. }) = sample.value else { return [0.0; 2] };
        let gain = searched.clamp(-MAX_SEARCHED, MAX_SEARCHED) - logit;
        [downside + gain, upside - gain].map(|spare| {
            let slope = if spare < 0.0 { TAIL - 1.0 } else { TAIL };
            self.add(UNCERTAINTY, sample.value_weight, slope * spare);
            UNCERTAINTY_WEIGHT * sample.value_weight * slope
        })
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
