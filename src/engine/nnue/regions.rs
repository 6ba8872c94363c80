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

/// What a layer worked out last. A search keeps to a part of the board, so the next position leaves many
/// regions as they were.
pub struct RegionUnits {
    inputs: [Half; Tiling::MAX_REGIONS],
    units: [Vector; Tiling::MAX_REGIONS],
    pooled: Vector,
}

impl RegionUnits {
    /// Those of an empty board.
    pub const ZERO: Self =
        Self { inputs: [Half::ZERO; _], units: [Vector::ZERO; _], pooled: Vector::ZERO };
}

/// The layer of one model. It runs for most regions of every evaluation, so its inputs and
/// weights are bytes. Its units come out [`REGION_STEPS`] times finer than [`ONE`].
pub struct RegionLayer {
    /// By channel: each unit's weights for the mover's sum and for the opponent's.
    weights: [BytePairs; TILE_CHANNELS],
    bias: Vector,
}

impl RegionLayer {
    pub fn new(row: impl Fn(usize) -> [i16; WIDTH]) -> Self {
        let both = |channel| {
            let [own, other] = [0, 1].map(|side| {
                row(features::REGION + side * TILE_CHANNELS + channel).map(|weight| weight as u8)
            });
            BytePairs::new(Vector(from_fn(|unit| i16::from_le_bytes([own[unit], other[unit]]))))
        };
        let bias = row(features::REGION_BIAS).map(|bias| bias.wrapping_mul(REGION_STEPS as i16));
        Self { weights: from_fn(both), bias: Vector(bias) }
    }

    /// The sum of all regions' units, less what they would be with nothing in them. So the empty part
    /// of a large board adds nothing. `last` must be what this layer left in it for `mover`.
    #[inline(always)]
    pub fn pool<S: Simd>(
        &self,
        simd: S,
        mover: Colour,
        tiling: &Tiling,
        tiles: &TileSums,
        last: &mut RegionUnits,
    ) -> Vector {
        let (mut stale, mut region, across) = (0_u64, 0, tiling.across());
        let mut rows = tiles[..tiling.tile_count()].chunks_exact(across);
        let mut upper = rows.next().expect("a board has a tile");
        for lower in rows {
            let mut left = simd.add(simd.load(&upper[0]), simd.load(&lower[0]));
            for ((above, below), known) in
                upper[1..].iter().zip(&lower[1..]).zip(&mut last.inputs[region..])
            {
                let right = simd.add(simd.load(above), simd.load(below));
                let input = byte_pairs(simd, mover, simd.add(left, right));
                stale |= u64::from(differ(&input, known)) << region;
                (*known, left, region) = (input, right, region + 1);
            }
            upper = lower;
        }

        let (bias, mut pooled) = (simd.load(&self.bias), simd.load(&last.pooled));
        let idle = activate(simd, bias);
        while stale != 0 {
            let (region, mut units) = (stale.trailing_zeros() as usize, bias);
            stale &= stale - 1;
            // Or the compiler copies all weights to the stack before the loop.
            for (weights, &pair) in black_box(&self.weights).iter().zip(&last.inputs[region].0) {
                let pair = simd.repeat(pair);
                units = simd.add(units, simd.multiply_byte_pairs(pair, weights));
            }
            let units = simd.subtract(activate(simd, units), idle);
            pooled = simd.add(pooled, simd.subtract(units, simd.load(&last.units[region])));
            last.units[region] = simd.store(units);
        }
        last.pooled = simd.store(pooled);
        last.pooled
    }
}

#[inline(always)]
fn differ(a: &Half, b: &Half) -> bool {
    a.0.iter().zip(&b.0).fold(0, |bits, (a, b)| bits | a ^ b) != 0
}

/// By channel: the mover's sum in the low byte, and the opponent's in the high one.
#[inline(always)]
fn byte_pairs<S: Simd>(simd: S, mover: Colour, sums: S::Shorts) -> Half {
    let [mut pairs, white] = simd.split(simd.clip(divide(simd, sums, ONE / REGION_STEPS), 255));
    for at in 0..TILE_CHANNELS {
        pairs.0[at] = pairs.0[at] << (8 * mover as u32) | white.0[at] << (8 * !mover as u32);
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
