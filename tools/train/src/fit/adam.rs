//! The optimiser: Adam with decoupled weight decay (AdamW), and a rate that warms up and then falls to zero.

use shisan::internals::features::WIDTH;

use super::{
    factors::Regularisation,
    rows::{Row, add_scaled},
};

const WARM_UP_STEPS: f32 = 100.0;
/// The decays of the running means of the gradient and of its square.
const BETAS: [f32; 2] = [0.9, 0.995];
/// Far larger than is usual, to slow the rows whose gradients stay below it. They are rare, and would
/// learn noise.
const EPSILON: f32 = 0.1;
/// Added to every gradient, so that the numbers of an idle row do not become subnormal, and slow.
const TINY_GRADIENT: f32 = 1e-12;

pub struct Adam {
    pub rate: f32,
    /// For one step. Each row's own decay is multiplied by it.
    pub weight_decay: f32,
}

impl Adam {
    /// Takes step number `step` of `steps`, counted from 1.
    #[inline(always)]
    pub fn update(
        &self,
        [step, steps]: [u32; 2],
        regularisations: &[Regularisation],
        gradients: &[Row],
        [parameters, means, squares]: &mut [Vec<Row>; 3],
    ) {
        let step = step as f32;
        let ramp = (step / WARM_UP_STEPS).min(1.0) * (1.0 - (step - 1.0) / steps as f32);
        let [mean_scale, square_scale] = BETAS.map(|beta| 1.0 / (1.0 - beta.powf(step)));
        let rate = self.rate * ramp * mean_scale;
        for (row, regularisation) in regularisations.iter().enumerate() {
            let kept = (1.0 - regularisation.decay * self.weight_decay * ramp).max(0.0);
            let (parameter, mean, square) =
                (&mut parameters[row], &mut means[row], &mut squares[row]);
            let mut gradient = [TINY_GRADIENT; WIDTH];
            add_scaled(&mut gradient, 1.0, &gradients[row]);
            for at in 0..WIDTH {
                mean[at] += (1.0 - BETAS[0]) * (gradient[at] - mean[at]);
                square[at] += (1.0 - BETAS[1]) * (gradient[at] * gradient[at] - square[at]);
                let deviation = (square[at] * square_scale).sqrt() + EPSILON;
                parameter[at] = kept * parameter[at] - rate * mean[at] / deviation;
            }
        }
    }
}
