//! The engine's line sums in real numbers, forward and backward.

use shisan::{
    Colour,
    internals::features::{Embedding, LINE_CEILING, LINE_CHANNELS, LINES, ONE},
};

use super::{
    codebook::Codebook,
    rows::{
        Half, add_scaled, clipped_relu, clipped_relu_back, half, half_mut, product, sum_of_four,
    },
    sample::Sample,
};

const TOP: f32 = LINE_CEILING as f32 / ONE as f32;
const NONE: Half = [0.0; LINE_CHANNELS];
/// Most moves are too unlikely for their gradient to be worth its cost.
const NEGLIGIBLE: f32 = 1e-4;

pub struct LineSums {
    sums: [Half; LINES],
    /// By cell: what it added to its four lines.
    gains: Vec<[Half; 4]>,
    /// By move: the sum of its queries times its lines' sums.
    pub answers: Vec<Half>,
}

impl LineSums {
    pub fn new() -> Self {
        Self { sums: [NONE; LINES], gains: Vec::new(), answers: Vec::new() }
    }

    /// `indices` say where each cell's patterns are in `codebook`.
    #[inline(always)]
    pub fn forward(&mut self, sample: &Sample, indices: &[[usize; 4]], codebook: &Codebook) {
        let vector = |embedding: Embedding, index: usize, part| {
            half(&codebook.vectors[embedding as usize][index].0[sample.mover], part)
        };
        self.sums.fill(NONE);
        self.gains.resize(self.gains.len().max(indices.len()), [NONE; 4]);
        for ((cell, &[a, b, c, d]), gains) in sample.cells.iter().zip(indices).zip(&mut self.gains)
        {
            if cell.is_hot {
                let source = |index| vector(Embedding::Sources, index, 0);
                let cross = sum_of_four([source(a), source(b), source(c), source(d)]);
                for ((gain, index), line) in gains.iter_mut().zip([a, b, c, d]).zip(cell.lines) {
                    let mut sum = cross;
                    add_scaled(&mut sum, 1.0, vector(Embedding::Sources, index, 1));
                    *gain = clipped_relu(sum, TOP);
                    add_scaled(&mut self.sums[usize::from(line)], 1.0, gain);
                }
            }
        }
        self.answers.clear();
        for (cell, indices) in sample.cells.iter().zip(indices).take(sample.moves.len()) {
            let mut answer = NONE;
            for (&index, line) in indices.iter().zip(cell.lines) {
                let query = vector(Embedding::Queries, index, sample.defending.into());
                add_scaled(&mut answer, 1.0, &product(query, &self.sums[usize::from(line)]));
            }
            self.answers.push(answer);
        }
    }

    /// `d_move` is the gradient of each move's logit, in which its answer counts with `weights`.
    #[inline(always)]
    pub fn backward(
        &self,
        sample: &Sample,
        indices: &[[usize; 4]],
        d_move: &[f32],
        weights: &Half,
        codebook: &mut Codebook,
    ) {
        let (mover, kind): (Colour, usize) = (sample.mover, sample.defending.into());
        let [_, d_source, d_query] = &mut codebook.gradients;
        let queries = &codebook.vectors[Embedding::Queries as usize];
        let mut d_sum = [NONE; LINES];
        for ((cell, indices), &d_logit) in sample.cells.iter().zip(indices).zip(d_move) {
            if d_logit.abs() > NEGLIGIBLE {
                for (&index, line) in indices.iter().zip(cell.lines) {
                    let (query, line) = (half(&queries[index].0[mover], kind), usize::from(line));
                    let d_query = half_mut(&mut d_query[index].0[mover], kind);
                    add_scaled(d_query, d_logit, &product(weights, &self.sums[line]));
                    add_scaled(&mut d_sum[line], d_logit, &product(weights, query));
                }
            }
        }
        for ((cell, indices), gains) in sample.cells.iter().zip(indices).zip(&self.gains) {
            if cell.is_hot {
                let mut d_cross = NONE;
                for ((&index, line), gain) in indices.iter().zip(cell.lines).zip(gains) {
                    let d_gate = clipped_relu_back(gain, TOP, d_sum[usize::from(line)]);
                    add_scaled(half_mut(&mut d_source[index].0[mover], 1), 1.0, &d_gate);
                    add_scaled(&mut d_cross, 1.0, &d_gate);
                }
                for &index in indices {
                    add_scaled(half_mut(&mut d_source[index].0[mover], 0), 1.0, &d_cross);
                }
            }
        }
    }
}
