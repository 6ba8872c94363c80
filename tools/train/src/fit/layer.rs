//! A dense layer, with a row of weights for each input.

use shisan::internals::features::WIDTH;

use super::rows::{Row, ZERO, add_scaled, dot};

/// Adds a layer's output to `sums`.
#[inline(always)]
pub fn apply(layer: &[Row], scale: f32, input: &Row, sums: &mut Row) {
    let (layer, mut total) = (&layer[..WIDTH], *sums);
    for unit in active(input) {
        add_scaled(&mut total, scale * input[unit], &layer[unit]);
    }
    *sums = total;
}

/// Adds the gradient of the layer that starts at row `layer`, and gives that of the input units
/// that are on.
#[inline(always)]
pub fn apply_back(
    layer: usize,
    scale: f32,
    input: &Row,
    d_output: &Row,
    weights: &[Row],
    d_weight: &mut [Row],
) -> Row {
    let (weights, d_weight) = (&weights[layer..][..WIDTH], &mut d_weight[layer..][..WIDTH]);
    let mut d_input = ZERO;
    for unit in active(input) {
        add_scaled(&mut d_weight[unit], scale * input[unit], d_output);
        d_input[unit] = scale * dot(d_output, &weights[unit]);
    }
    d_input
}

/// About half of the units are off, and a branch on each could not be predicted.
#[inline(always)]
fn active(input: &Row) -> impl Iterator<Item = usize> {
    let mut bits = 0_u32;
    for (unit, &number) in input.iter().enumerate() {
        bits |= u32::from(number != 0.0) << unit;
    }
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let unit = (bits != 0).then_some(bits.trailing_zeros() as usize % WIDTH);
            bits &= bits.wrapping_sub(1);
            unit
        },
    )
}
