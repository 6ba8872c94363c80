//! Square matrices, with a row for each input, that take many rows at once.

use std::array::from_fn;

use shisan::internals::features::WIDTH;

use crate::fit::rows::{Row, ZERO, add_scaled, dot};

pub type Matrix = [Row; WIDTH];

/// The polynomial of Muon (Jordan and others, 2024), which takes every singular value close to one.
const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;

/// So many sums at once keep the processor busy.
pub const BLOCK: usize = 4;

/// Adds each input times the matrix to its sum.
#[inline(always)]
pub fn multiply(inputs: &[Row], matrix: &Matrix, sums: &mut [Row]) {
    let (blocks, rest) = inputs.as_chunks::<BLOCK>();
    let (block_sums, rest_sums) = sums[..inputs.len()].as_chunks_mut();
    for ([a, b, c, d], sums) in blocks.iter().zip(block_sums) {
        add_block((0..WIDTH).map(|at| ([a[at], b[at], c[at], d[at]], &matrix[at])), sums);
    }
    for (input, sum) in rest.iter().zip(rest_sums) {
        let mut total = *sum;
        for (&scale, row) in input.iter().zip(matrix) {
            add_scaled(&mut total, scale, row);
        }
        *sum = total;
    }
}

/// Adds the matrix's gradient, from its inputs and the gradient of their sums.
#[inline(always)]
pub fn learn(inputs: &[Row], by_sums: &[Row], by_matrix: &mut Matrix) {
    for (block, rows) in by_matrix.as_chunks_mut().0.iter_mut().enumerate() {
        add_block(inputs.iter().map(|input| input.as_chunks().0[block]).zip(by_sums), rows);
    }
}

#[inline(always)]
fn add_block<'a>(terms: impl Iterator<Item = ([f32; BLOCK], &'a Row)>, sums: &mut [Row; BLOCK]) {
    let [mut first, mut second, mut third, mut fourth] = *sums;
    for ([a, b, c, d], row) in terms {
        add_scaled(&mut first, a, row);
        add_scaled(&mut second, b, row);
        add_scaled(&mut third, c, row);
        add_scaled(&mut fourth, d, row);
    }
    *sums = [first, second, third, fourth];
}

pub fn transposed(matrix: &Matrix) -> Matrix {
    from_fn(|row| from_fn(|column| matrix[column][row]))
}

/// About the nearest orthogonal matrix.
#[inline(always)]
pub fn orthogonal(mut matrix: Matrix) -> Matrix {
    let scaled = |matrix: &Matrix, scale: f32| matrix.map(|row| row.map(|number| scale * number));
    let norm = matrix.iter().map(|row| dot(row, row)).sum::<f32>().sqrt();
    matrix = scaled(&matrix, 1.0 / (norm + 1e-12));
    let [linear, cubic, quintic] = POLYNOMIAL;
    for _ in 0..ITERATIONS {
        let mut gram = [ZERO; WIDTH];
        learn(&matrix, &matrix, &mut gram);
        let (mut factor, mut next) = (scaled(&gram, cubic), scaled(&matrix, linear));
        multiply(&scaled(&gram, quintic), &gram, &mut factor);
        multiply(&matrix, &factor, &mut next);
        matrix = next;
    }
    matrix
}
