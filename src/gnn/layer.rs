//! A square layer on bytes, which is twice as fast as one on `i16`.

use std::{array::from_fn, hint::black_box};

use super::features::{INPUT_CEILING, INPUT_STEPS, WEIGHT_STEPS};
use crate::{
    nnue::features::{ONE, WIDTH},
    platform::simd::{BytePairs, Half, Simd, Vector},
};

const PAIRS: usize = WIDTH / 2;

/// Each input of the first half shares a lane with one of the second.
pub struct Layer([BytePairs; PAIRS]);

impl Layer {
    pub fn new(rows: &[[i16; WIDTH]]) -> Self {
        Self(from_fn(|pair| {
            let (low, high) = (rows[pair], rows[PAIRS + pair]);
            BytePairs::new(Vector(from_fn(|at| {
                i16::from_le_bytes([low[at] as u8, high[at] as u8])
            })))
        }))
    }

    /// Adds its outputs to the `sums` of a few inputs at once, so that each weight is loaded once.
    #[inline(always)]
    pub fn apply<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[Half; N],
        sums: &mut [Vector; N],
    ) {
        let mut totals = [simd.load(&Vector::ZERO); N];
        // Or the compiler copies the weights to the stack, and takes the inputs apart in registers.
        let (layer, inputs) = black_box((self, inputs));
        for (pair, weights) in layer.0.iter().enumerate() {
            for (total, input) in totals.iter_mut().zip(inputs) {
                let products = simd.multiply_byte_pairs(simd.repeat(input.0[pair]), weights);
                *total = simd.add(*total, products);
            }
        }
        for (sum, total) in sums.iter_mut().zip(totals) {
            let outputs = simd.divide(total, INPUT_STEPS * WEIGHT_STEPS / ONE);
            *sum = simd.store(simd.add(simd.load(sum), outputs));
        }
    }
}

/// The clipped ReLU.
#[inline(always)]
pub fn activate<S: Simd>(simd: S, sums: &Vector) -> S::Shorts {
    simd.clip(simd.load(sums), INPUT_CEILING)
}

/// A layer's input, from `sums` divided by a power of two and then activated.
#[inline(always)]
pub fn input<S: Simd>(simd: S, sums: &Vector, divisor: i32) -> Half {
    let steps = simd.divide(simd.load(sums), divisor * ONE / INPUT_STEPS);
    simd.byte_pairs(simd.clip(steps, INPUT_CEILING / (ONE / INPUT_STEPS) as i16))
}
