//! Rows of real numbers, which the trainer uses where the engine has integers.

use std::hint::black_box;

use shisan::internals::{
    Weights,
    features::{ONE, ROWS, WIDTH},
};

pub type Row = [f32; WIDTH];
pub const ZERO: Row = [0.0; WIDTH];

/// Works on copies, since the compiler uses vectors only where it sees that rows do not overlap.
#[inline(always)]
pub fn add_scaled(sum: &mut Row, scale: f32, row: &Row) {
    let (mut total, row) = (*sum, *row);
    for at in 0..WIDTH {
        total[at] += scale * row[at];
    }
    *sum = total;
}

#[inline(always)]
pub fn dot(a: &Row, b: &Row) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for at in 0..8 {
            sums[at] += a[at] * b[at];
        }
    }
    // Without the barrier, the compiler gives up on vectors for the products too.
    let sums = black_box(sums);
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

/// Moves each number to the nearest that the engine can hold.
#[inline(always)]
pub fn round(row: &mut Row) {
    for number in row {
        let units = (*number * ONE as f32).round_ties_even();
        *number = units.clamp(-f32::from(i16::MAX), f32::from(i16::MAX)) / ONE as f32;
    }
}

pub fn from_weights(weights: &Weights) -> Vec<Row> {
    (0..ROWS).map(|row| weights.row(row).map(|units| f32::from(units) / ONE as f32)).collect()
}

pub fn to_file(rows: &[Row]) -> Vec<u8> {
    let units = rows.as_flattened().iter().map(|number| (number * ONE as f32).round() as i16);
    Weights::HEADER.iter().copied().chain(units.flat_map(i16::to_le_bytes)).collect()
}
