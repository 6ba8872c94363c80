//! The engine's line sums in real numbers, forward and backward.

use shisan::{
    Colour,
    internals::features::{Embedding, LINE_CEILING, LINE_CHANNELS, LINES, ONE},
};

use super::{
    codebook::Codebook,
    rows::{Half, add_scaled, clip, half, half_mut, product, sum_of_four, where_unclipped},
    samples::Sample,
};

const TOP: f32 = LINE_CEILING as f32 / ONE as f32;
const NONE: Half = [0.0; LINE_CHANNELS];
/// Most moves are too unlikely for their gradient to be worth its cost.
const NEGLIGIBLE: f32 = 1e-4;

pub struct LineSums {
    sums: [Half; LINES],
    /// By spot: what it added to its four lines.
    gains: Vec<[Half; 4]>,
    /// By move: the sum of its queries times its lines' sums.
    pub answers: Vec<Half>,
}

impl LineSums {
    pub fn new() -> Self {
        Self { sums: [NONE; LINES], gains: Vec::new(), answers: Vec::new() }
    }

    /// `places` are those of each spot's patterns in `codebook`.
    #[inline(always)]
    pub fn forward(&mut self, sample: &Sample, places: &[[usize; 4]], codebook: &Codebook) {
        let vector = |table: Embedding, place: usize, part| {
            half(&codebook.vectors[table as usize][place].0[sample.mover], part)
        };
        self.sums.fill(NONE);
        self.gains.resize(self.gains.len().max(places.len()), [NONE; 4]);
        for ((spot, &[a, b, c, d]), gains) in sample.spots.iter().zip(places).zip(&mut self.gains) {
            if spot.is_hot {
                let source = |place| vector(Embedding::Sources, place, 0);
                let cross = sum_of_four([source(a), source(b), source(c), source(d)]);
                for ((gain, place), line) in gains.iter_mut().zip([a, b, c, d]).zip(spot.lines) {
                    let mut sum = cross;
                    add_scaled(&mut sum, 1.0, vector(Embedding::Sources, place, 1));
                    *gain = clip(sum, TOP);
                    add_scaled(&mut self.sums[usize::from(line)], 1.0, gain);
                }
            }
        }
        self.answers.clear();
        for (spot, places) in sample.spots.iter().zip(places).take(sample.moves.len()) {
            let mut answer = NONE;
            for (&place, line) in places.iter().zip(spot.lines) {
                let query = vector(Embedding::Queries, place, sample.defending.into());
                add_scaled(&mut answer, 1.0, &product(query, &self.sums[usize::from(line)]));
            }
            self.answers.push(answer);
        }
    }

    /// `by_move` is the gradient of each move's logit, in which its answer counts with `weights`.
    #[inline(always)]
    pub fn backward(
        &self,
        sample: &Sample,
        places: &[[usize; 4]],
        by_move: &[f32],
        weights: &Half,
        codebook: &mut Codebook,
    ) {
        let (mover, kind): (Colour, usize) = (sample.mover, sample.defending.into());
        let [_, by_source, by_query] = &mut codebook.gradients;
        let queries = &codebook.vectors[Embedding::Queries as usize];
        let mut by_sum = [NONE; LINES];
        for ((spot, places), &by_logit) in sample.spots.iter().zip(places).zip(by_move) {
            if by_logit.abs() > NEGLIGIBLE {
                for (&place, line) in places.iter().zip(spot.lines) {
                    let (query, line) = (half(&queries[place].0[mover], kind), usize::from(line));
                    let by_query = half_mut(&mut by_query[place].0[mover], kind);
                    add_scaled(by_query, by_logit, &product(weights, &self.sums[line]));
                    add_scaled(&mut by_sum[line], by_logit, &product(weights, query));
                }
            }
        }
        for ((spot, places), gains) in sample.spots.iter().zip(places).zip(&self.gains) {
            if spot.is_hot {
                let mut by_cross = NONE;
                for ((&place, line), gain) in places.iter().zip(spot.lines).zip(gains) {
                    let by_gate = where_unclipped(gain, TOP, by_sum[usize::from(line)]);
                    add_scaled(half_mut(&mut by_source[place].0[mover], 1), 1.0, &by_gate);
                    add_scaled(&mut by_cross, 1.0, &by_gate);
                }
                for &place in places {
                    add_scaled(half_mut(&mut by_source[place].0[mover], 0), 1.0, &by_cross);
                }
            }
        }
    }
}
