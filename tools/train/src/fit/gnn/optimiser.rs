//! The GNN's parameters, and how a gradient moves them.

use fastrand::Rng;
use shisan::internals::{
    features::{ONE, WIDTH},
    gnn::features::*,
    with_widest_vectors,
};

use super::{
    matrix::orthogonal,
    model::{Weights, layer_at, layer_mut, layers},
};
use crate::fit::rows::{Row, ZERO, add_scaled};

/// A row as the engine holds it.
pub type Units = [i16; WIDTH];

/// Of the running means of the gradient and of its square.
const DECAYS: [f32; 2] = [0.93, 0.99];
/// Slows the rows whose gradients stay below this: they are rare, and would learn noise.
const FAINT_GRADIENT: f32 = 0.01;
/// For each unit of the learning rate. It keeps the sums well within what the engine can hold.
const WEIGHT_DECAY: f32 = 0.02;
/// This makes a step of Muon's about as long as one of Adam's.
const MUON_SCALE: f32 = 1.1;

pub struct Optimiser {
    parameters: Vec<Row>,
    means: Vec<Row>,
    squares: Vec<Row>,
    /// By row.
    is_of_layer: Vec<bool>,
    steps: i32,
}

impl Optimiser {
    fn blank(rows: usize) -> Self {
        let (zeros, mut is_of_layer) = (vec![ZERO; rows], vec![false; rows]);
        layers(rows).for_each(|first| is_of_layer[first..][..WIDTH].fill(true));
        Self {
            parameters: zeros.clone(),
            means: zeros.clone(),
            squares: zeros,
            is_of_layer,
            steps: 0,
        }
    }

    /// Its outputs are zero, so it starts by changing nothing.
    pub fn random(rounds: usize) -> Self {
        let (mut optimiser, mut rng) =
            (Self::blank(ROUNDS + rounds * ROUND_ROWS), Rng::with_seed(0));
        for (row, numbers) in optimiser.parameters.iter_mut().enumerate() {
            let spread = match row {
                FACT_ROWS..EDGE_EFFECTS => 0.15,
                LAST_BIAS..LAST => 0.0,
                ROUNDS.. if (row - ROUNDS) % ROUND_ROWS >= OUT => 0.1,
                _ => 0.3,
            };
            *numbers = ZERO.map(|_| spread * (2.0 * rng.f32() - 1.0));
        }
        optimiser
    }

    pub fn starting_at(units: &[Units]) -> Self {
        let blank = Self::blank(units.len());
        Self { parameters: blank.real(units), ..blank }
    }

    /// How many steps the engine has for 1.0 in a row, and the most that it holds.
    fn grid(&self, row: usize) -> (f32, f32) {
        match self.is_of_layer[row] {
            true => (WEIGHT_STEPS as f32, i8::MAX.into()),
            false => (ONE as f32, i16::MAX.into()),
        }
    }

    fn real(&self, units: &[Units]) -> Vec<Row> {
        let rows = units.iter().enumerate();
        rows.map(|(row, units)| units.map(|unit| f32::from(unit) / self.grid(row).0)).collect()
    }

    pub fn units(&self) -> Vec<Units> {
        let mut units = vec![[0; WIDTH]; self.parameters.len()];
        with_widest_vectors(
            #[inline(always)]
            || {
                for (row, units) in units.iter_mut().enumerate() {
                    let (steps, most) = self.grid(row);
                    for (unit, number) in units.iter_mut().zip(&self.parameters[row]) {
                        *unit = (number * steps).round_ties_even().clamp(-most, most) as i16;
                    }
                }
            },
        );
        units
    }

    /// The gradient is taken at the rounded weights, so that rounding them costs the engine nothing.
    pub fn weights(&self) -> Weights {
        Weights::new(self.real(&self.units()))
    }

    pub fn descend(&mut self, gradient: &[Row], rate: f32) {
        self.steps += 1;
        let [mean_scale, square_scale] = DECAYS.map(|decay| 1.0 / (1.0 - decay.powi(self.steps)));
        with_widest_vectors(
            #[inline(always)]
            || {
                for (row, gradient) in gradient.iter().enumerate() {
                    let (mut parameter, mut mean, mut square) =
                        (self.parameters[row], self.means[row], self.squares[row]);
                    let adam_rate = if self.is_of_layer[row] { 0.0 } else { rate * mean_scale };
                    for at in 0..WIDTH {
                        // The speck keeps the numbers of an idle row from becoming subnormal, and slow.
                        let gradient = gradient[at] + 1e-12;
                        mean[at] += (1.0 - DECAYS[0]) * (gradient - mean[at]);
                        square[at] += (1.0 - DECAYS[1]) * (gradient * gradient - square[at]);
                        let spread = (square[at] * square_scale).sqrt() + FAINT_GRADIENT;
                        parameter[at] -=
                            rate * WEIGHT_DECAY * parameter[at] + adam_rate * mean[at] / spread;
                    }
                    (self.parameters[row], self.means[row], self.squares[row]) =
                        (parameter, mean, square);
                }
                for first in layers(gradient.len()) {
                    // Nesterov's look ahead.
                    let mut ahead = *layer_at(&self.means, first);
                    for (row, by) in ahead.iter_mut().zip(&gradient[first..]) {
                        add_scaled(row, 1.0 / DECAYS[0] - 1.0, by);
                    }
                    for (row, step) in
                        layer_mut(&mut self.parameters, first).iter_mut().zip(&orthogonal(ahead))
                    {
                        add_scaled(row, -rate * MUON_SCALE, step);
                    }
                }
            },
        );
    }
}
