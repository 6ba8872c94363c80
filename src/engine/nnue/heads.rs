//! The dense layers, which turn the accumulator into an evaluation and into the weights of a move.

use std::{array::from_fn, hint::black_box};

use super::{
    Evaluation,
    features::{
        self, ACCUMULATOR_DIVISOR, CHANNELS, FORCING_DIVISOR, ONE, POLICY_PER_LOGIT,
        SCORE_PER_LOGIT, UNITS, WIDTH,
    },
    line_sums::ANSWER_FACTOR,
    pivots::PivotLayer,
    regions::RegionLayer,
};
use crate::platform::simd::{Simd, Vector};

/// The accumulator is halved on its way into an `i16`.
const ACCUMULATOR_SHIFT: u32 = 1;
const ONE_SHIFT: u32 = ONE.ilog2();
/// So the first layer's inputs have this many more bits than [`ONE`].
const FINER: u32 = ACCUMULATOR_DIVISOR.ilog2() - ACCUMULATOR_SHIFT;
const _: () = assert!(FORCING_DIVISOR == 1 << FINER, "those sums go in as they are");
/// The activations, each as the least that it lets through.
const RELU: i16 = 0;
const LINEAR: i16 = i16::MIN;
/// Where the first layer's rows start for each vector of [`Inputs`]. The defences are often absent, so
/// they come last.
const FIRST_INPUTS: [usize; 6] = [
    features::FIRST,
    features::FIRST + CHANNELS,
    features::REGION_FIRST,
    features::PIVOT_FIRST,
    features::DEFENCE_FIRST,
    features::DEFENCE_FIRST + CHANNELS,
];

/// What the first layer reads. Each pair is the mover's, then the opponent's.
pub struct Inputs<'a> {
    pub accumulators: [&'a [i32; CHANNELS]; 2],
    pub regions: Vector,
    pub pivots: Vector,
    /// The sums of their channels, if the mover is confined to them.
    pub defences: Option<[Vector; 2]>,
    pub threats: usize,
}

/// The layers of one model, which sees the position from the side to move.
pub struct Heads {
    threats: Vec<[i16; UNITS]>,
    pub regions: RegionLayer,
    pub pivots: PivotLayer,
    /// In the order of [`FIRST_INPUTS`].
    first: [Layer; FIRST_INPUTS.len()],
    second: Layer,
    second_bias: [i16; UNITS],
    output: Vector,
    /// These two are for the downside and the upside.
    uncertainties: [[Vector; 2]; 2],
    uncertainty_bias: [i16; 2],
    context: [Layer; 2],
    /// These two are by whether the move is a defence.
    policy: [[[i16; CHANNELS]; 2]; 2],
    pub proximity: [[[i16; WIDTH]; 2]; 2],
    line_context: Layer,
    line_policy: [i16; WIDTH],
}

/// A square matrix. For each pair of inputs and each half of the outputs, a row holds each output's
/// two weights side by side, as [`Simd::multiply_pairs`] wants them.
type Layer = [[Vector; 2]; WIDTH / 2];

impl Heads {
    pub fn new(row: impl Fn(usize) -> [i16; WIDTH]) -> Self {
        let layer = |first: usize| interleaved(from_fn(|input| row(first + input)));
        let by_defence = |first| from_fn(|block| from_fn(|at| row(first + 2 * block + at)));
        Self {
            threats: (features::THREATS..features::FIRST).map(&row).collect(),
            first: FIRST_INPUTS.map(layer),
            regions: RegionLayer::new(&row),
            pivots: PivotLayer::new(&row),
            second: layer(features::SECOND),
            second_bias: row(features::SECOND_BIAS),
            output: Vector(row(features::OUTPUT)),
            uncertainties: from_fn(|uncertainty| {
                from_fn(|at| Vector(row(features::UNCERTAINTY + 2 * uncertainty + at)))
            }),
            uncertainty_bias: from_fn(|uncertainty| row(features::UNCERTAINTY_BIAS)[uncertainty]),
            context: from_fn(|side| layer(features::CONTEXT + side * UNITS)),
            policy: by_defence(features::POLICY),
            proximity: by_defence(features::PROXIMITY),
            line_context: layer(features::LINE_CONTEXT),
            line_policy: row(features::LINE_POLICY),
        }
    }

    /// The first hidden layer, after its ReLU.
    #[inline(always)]
    pub fn first_layer<S: Simd>(&self, simd: S, inputs: &Inputs) -> Vector {
        let mut rows = [[0; WIDTH]; FIRST_INPUTS.len()];
        let [own, other, regions, pivots, defences @ ..] = &mut rows;
        (*own, *other) = (halved(inputs.accumulators[0]), halved(inputs.accumulators[1]));
        for (input, &unit) in regions.iter_mut().zip(&inputs.regions.0) {
            *input = unit.clamp(i16::MIN >> FINER, i16::MAX >> FINER) << FINER;
        }
        *pivots = inputs.pivots.0;
        let mut count = FIRST_INPUTS.len() - defences.len();
        if let Some([own, other]) = &inputs.defences {
            (*defences, count) = ([own.0, other.0], FIRST_INPUTS.len());
        }
        let sums = multiply(simd, self.first.as_flattened(), rows[..count].as_flattened());
        finish(simd, sums, ONE_SHIFT + FINER, &self.threats[inputs.threats], RELU)
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, hidden: &Vector) -> Evaluation {
        let sums = multiply(simd, &self.second, &hidden.0);
        let second = simd.load(&finish(simd, sums, ONE_SHIFT, &self.second_bias, RELU));
        let logit = simd.total(simd.multiply_pairs(second, simd.load(&self.output)));
        let mut uncertainties = [0; 2];
        for ((uncertainty, rows), &bias) in
            uncertainties.iter_mut().zip(&self.uncertainties).zip(&self.uncertainty_bias)
        {
            let products = simd.add_ints(
                simd.multiply_pairs(simd.load(hidden), simd.load(&rows[0])),
                simd.multiply_pairs(second, simd.load(&rows[1])),
            );
            *uncertainty = score_points(simd.total(products), bias);
        }
        Evaluation::new(score_points(logit, 0), uncertainties)
    }

    /// The weights of a cell's own channels (`side` 0) or other ones (1) in a move's score.
    #[inline(always)]
    pub fn move_weights<S: Simd>(
        &self,
        simd: S,
        hidden: &Vector,
        defending: bool,
        side: usize,
    ) -> S::Shorts {
        let sums = multiply(simd, &self.context[side], &hidden.0);
        let bias = &self.policy[usize::from(defending)][side];
        simd.load(&finish(simd, sums, ONE_SHIFT, bias, LINEAR))
    }

    /// The weights of the line channels in a move's score, in both halves.
    #[inline(always)]
    pub fn line_weights<S: Simd>(&self, simd: S, hidden: &Vector, defending: bool) -> S::Shorts {
        let sums = multiply(simd, &self.line_context, &hidden.0);
        let mut both = finish(simd, sums, ONE_SHIFT, &self.line_policy, LINEAR);
        both.0.iter_mut().for_each(|weight| *weight = weight.wrapping_mul(ANSWER_FACTOR));
        let half = simd.split(simd.load(&both))[usize::from(defending)];
        simd.join(&half, &half)
    }
}

/// An accumulator as the first layer reads it.
#[inline(always)]
fn halved(accumulator: &[i32; CHANNELS]) -> [i16; WIDTH] {
    let mut row = [0; WIDTH];
    for (input, sum) in row.iter_mut().zip(*accumulator) {
        *input = (sum >> ACCUMULATOR_SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    }
    row
}

#[inline(always)]
fn score_points(product: i32, bias: i16) -> i32 {
    (((product >> ONE_SHIFT) + i32::from(bias)) * SCORE_PER_LOGIT) >> ONE_SHIFT
}

/// A move's score, from its channels times their weights, and its bonuses.
#[inline(always)]
pub fn move_score(product: i32, bonuses: [i16; 2]) -> i32 {
    let logit = (product >> ONE_SHIFT) + i32::from(bonuses[0]) + i32::from(bonuses[1]);
    (logit * POLICY_PER_LOGIT) >> ONE_SHIFT
}

fn interleaved(by_input: [[i16; WIDTH]; WIDTH]) -> Layer {
    let row = |pair: usize, half: usize| {
        Vector(from_fn(|at| by_input[2 * pair + at % 2][half * WIDTH / 2 + at / 2]))
    };
    from_fn(|pair| from_fn(|half| row(pair, half)))
}

/// The sums of one [`Layer`], or of several that add to the same outputs.
#[inline(always)]
fn multiply<S: Simd>(simd: S, layers: &[[Vector; 2]], inputs: &[i16]) -> [S::Ints; 2] {
    /// So many pairs of inputs make one round of the loop.
    const ROUND: usize = 4;
    // `black_box` keeps the inputs in memory, from where a pair is broadcast in one load. It also hides
    // their count. Given all products at once, the compiler spills some or adds them in one long chain.
    let pairs = black_box(inputs).as_chunks::<2>().0;
    let mut sums = [simd.zero(); 2];
    for (rows, pairs) in layers.as_chunks::<ROUND>().0.iter().zip(pairs.as_chunks::<ROUND>().0) {
        for (rows, &pair) in rows.iter().zip(pairs) {
            let pair = simd.repeat_pair(pair);
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum = simd.add_ints(*sum, simd.multiply_pairs(pair, simd.load(row)));
            }
        }
    }
    sums
}

/// Scales a layer's sums back to [`ONE`], adds the bias, and applies the activation.
#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    sums: [S::Ints; 2],
    shift: u32,
    bias: &[i16; WIDTH],
    activation: i16,
) -> Vector {
    let sums = [simd.store_ints(sums[0]), simd.store_ints(sums[1])];
    let mut row = Vector::ZERO;
    for ((unit, sum), &bias) in row.0.iter_mut().zip(sums.as_flattened()).zip(bias) {
        let rounded = sum.wrapping_add(1 << (shift - 1)) >> shift;
        *unit = (rounded + i32::from(bias)).clamp(activation.into(), i16::MAX.into()) as i16;
    }
    row
}
