//! Lets the value see which cells lie together.
//!
//! The sum over the board cannot tell an attack from the same shapes far apart, or whether the
//! opponent has stones where it matters. So half of the channels are also summed by region, each
//! region passes the same small layer, and only then are the regions added up. They overlap, so that
//! a group of stones is whole in one of them wherever it lies.

use std::{array::from_fn, hint::black_box};

use super::{
    features::{self, ONE, REGION_DIVISOR, REGION_STEPS, TILE_CHANNELS, WIDTH},
    tiling::Tiling,
};
use crate::{
    game::Colour,
    platform::simd::{BytePairs, Half, Simd, Vector},
};

/// By tile: the sums of Black's first channels, then of White's.
pub type TileSums = [Vector; Tiling::ROOM];

/// The layer of one side to move. It runs for every region of every evaluation, so its inputs and
/// weights are bytes. Its units come out [`REGION_STEPS`] times finer than [`ONE`].
pub struct RegionLayer {
    /// By channel: each unit's weights for Black's sum and for White's.
    weights: [BytePairs; TILE_CHANNELS],
    bias: Vector,
}

impl RegionLayer {
    pub fn new(mover: Colour, row: impl Fn(usize) -> [i16; WIDTH]) -> Self {
        let both = |channel| {
            let [black, white] = Colour::BOTH.map(|colour| {
                let side = usize::from(colour != mover);
                row(features::REGION + side * TILE_CHANNELS + channel).map(|weight| weight as u8)
            });
            BytePairs::new(Vector(from_fn(|unit| i16::from_le_bytes([black[unit], white[unit]]))))
        };
        let bias = row(features::REGION_BIAS).map(|bias| bias.wrapping_mul(REGION_STEPS as i16));
        Self { weights: from_fn(both), bias: Vector(bias) }
    }

    /// The sum of all regions' units, less what they would be with nothing in them. So the empty part
    /// of a large board adds nothing, and is skipped.
    #[inline(always)]
    pub fn pool<S: Simd>(&self, simd: S, tiling: &Tiling, tiles: &TileSums) -> Vector {
        let (mut inputs, mut count) = ([Half::ZERO; Tiling::MAX_REGIONS], 0);
        tiling.for_regions(
            #[inline(always)]
            |[a, b, c, d]| {
                let above = simd.add(simd.load(&tiles[a]), simd.load(&tiles[b]));
                let below = simd.add(simd.load(&tiles[c]), simd.load(&tiles[d]));
                let bytes = byte_pairs(simd, simd.add(above, below));
                inputs[count] = bytes;
                count += usize::from(bytes.0 != Half::ZERO.0);
            },
        );

        let (bias, mut pooled) = (simd.load(&self.bias), simd.load(&Vector::ZERO));
        let idle = activate(simd, bias);
        for input in &inputs[..count] {
            let mut units = bias;
            // Or the compiler copies all weights to the stack before the loop.
            for (weights, &pair) in black_box(&self.weights).iter().zip(&input.0) {
                let pair = simd.repeat(pair);
                units = simd.add(units, simd.multiply_byte_pairs(pair, weights));
            }
            pooled = simd.add(pooled, simd.subtract(activate(simd, units), idle));
        }
        simd.store(pooled)
    }
}

/// By channel: Black's sum in the low byte, and White's in the high one.
#[inline(always)]
fn byte_pairs<S: Simd>(simd: S, sums: S::Shorts) -> Half {
    let [mut pairs, white] = simd.split(simd.clip(divide(simd, sums, ONE / REGION_STEPS), 255));
    for at in 0..TILE_CHANNELS {
        pairs.0[at] |= white.0[at] << 8;
    }
    pairs
}

#[inline(always)]
fn activate<S: Simd>(simd: S, units: S::Shorts) -> S::Shorts {
    divide(simd, simd.clip(units, i16::MAX), REGION_STEPS * REGION_DIVISOR)
}

/// By a power of two, to the nearest.
#[inline(always)]
fn divide<S: Simd>(simd: S, shorts: S::Shorts, divisor: i32) -> S::Shorts {
    simd.multiply_high(shorts, simd.repeat(((1 << 15) / divisor) as i16))
}
