//! Rows of real numbers, which the trainer uses where the engine has integers.

use std::hint::black_box;

use shisan::internals::{
    Weights,
    features::{LINE_CHANNELS, MODEL_ROWS, ONE, REGION, REGION_BIAS, ROWS, WIDTH},
};

pub type Row = [f32; WIDTH];
pub type Half = [f32; LINE_CHANNELS];
pub const ZERO: Row = [0.0; WIDTH];

#[inline(always)]
pub fn half(row: &Row, part: usize) -> &Half {
    &row.as_chunks().0[part]
}

#[inline(always)]
pub fn half_mut(row: &mut Row, part: usize) -> &mut Half {
    &mut row.as_chunks_mut().0[part]
}

/// Works on copies, since the compiler uses vectors only where it sees that rows do not overlap.
#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32; N], scale: f32, row: &[f32; N]) {
    let (mut total, row) = (*sum, *row);
    for at in 0..N {
        total[at] += scale * row[at];
    }
    *sum = total;
}

#[inline(always)]
pub fn product<const N: usize>(a: &[f32; N], b: &[f32; N]) -> [f32; N] {
    let mut product = *a;
    for at in 0..N {
        product[at] *= b[at];
    }
    product
}

#[inline(always)]
pub fn sum_of_four<const N: usize>([a, b, c, d]: [&[f32; N]; 4]) -> [f32; N] {
    let mut sum = [0.0; N];
    for at in 0..N {
        sum[at] = (a[at] + b[at]) + (c[at] + d[at]);
    }
    sum
}

#[inline(always)]
pub fn clipped_relu<const N: usize>(mut row: [f32; N], top: f32) -> [f32; N] {
    for number in &mut row {
        *number = number.clamp(0.0, top);
    }
    row
}

#[inline(always)]
pub fn relu(row: Row) -> Row {
    clipped_relu(row, f32::MAX)
}

#[inline(always)]
pub fn relu_back(output: &Row, gradient: Row) -> Row {
    clipped_relu_back(output, f32::MAX, gradient)
}

/// The gradient before a [`clipped_relu`], from its output and the gradient after it.
#[inline(always)]
pub fn clipped_relu_back<const N: usize>(
    output: &[f32; N],
    top: f32,
    mut gradient: [f32; N],
) -> [f32; N] {
    for at in 0..N {
        gradient[at] = if (output[at] > 0.0) & (output[at] < top) { gradient[at] } else { 0.0 };
    }
    gradient
}

#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    total(&product(a, b))
}

#[inline(always)]
pub fn total<const N: usize>(row: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for eight in row.as_chunks::<8>().0 {
        add_scaled(&mut sums, 1.0, eight);
    }
    // Without the barrier, the compiler gives up on vectors for what comes before too.
    let sums = black_box(sums);
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

/// Moves each number to the nearest that the engine can hold.
#[inline(always)]
pub fn round(weights: &mut [Row]) {
    for (at, row) in weights.iter_mut().enumerate() {
        let is_bytes = (REGION..REGION_BIAS).contains(&(at % MODEL_ROWS));
        let most = if is_bytes { f32::from(i8::MAX) } else { f32::from(i16::MAX) };
        for number in row {
            *number = (*number * ONE as f32).round_ties_even().clamp(-most, most) / ONE as f32;
        }
    }
}

pub fn from_weights(weights: &Weights) -> Vec<Row> {
    (0..ROWS).map(|row| weights.row(row).map(|units| f32::from(units) / ONE as f32)).collect()
}

pub fn to_weights(rows: &[Row]) -> anyhow::Result<Weights> {
    Weights::from_rows(
        rows.iter().map(|row| row.map(|number| (number * ONE as f32).round() as i16)),
    )
}
