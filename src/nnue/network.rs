//! One rule's weights, laid out for the kernels, and the arithmetic on them.

use std::array::from_fn;

use super::{
    Weights,
    features::{self, ACCUMULATOR_DIVISOR, CEILING, ONE, POLICY_PER_LOGIT, SCORE_PER_LOGIT, WIDTH},
};
use crate::{
    game::{Colour, Rule},
    patterns::{Pattern, views},
    platform::simd::{Simd, Vector},
};

/// Each colour's channels, summed over the board.
pub type Accumulator = [[i32; WIDTH]; 2];

/// The accumulator is halved on its way into an `i16`.
const ACCUMULATOR_SHIFT: u32 = 1;
const ONE_SHIFT: u32 = ONE.ilog2();

pub struct Network {
    /// By pattern, then by colour.
    codebook: Box<[[Vector; 2]; Pattern::LIMIT]>,
    /// By the side to move.
    heads: [Box<Head>; 2],
}

/// What turns channels into a value and into move scores.
pub struct Head {
    threats: Vec<[i16; WIDTH]>,
    /// For the own channels, and for the other ones.
    first: [Layer; 2],
    second: Layer,
    second_bias: [i16; WIDTH],
    output: Vector,
    context: [Layer; 2],
    /// These two are by whether the move is a defence.
    policy: [[[i16; WIDTH]; 2]; 2],
    pub proximity: [[[i16; WIDTH]; 2]; 2],
}

/// A square matrix. For each pair of inputs and each half of the outputs, a row holds each output's
/// two weights side by side, as [`Simd::multiply_pairs`] wants them.
struct Layer([[Vector; 2]; WIDTH / 2]);

impl Network {
    pub(super) fn new(weights: &Weights, rule: Rule) -> Self {
        let models = Colour::BOTH.map(|colour| features::model(rule, colour));
        let mut codebook = Vec::with_capacity(Pattern::LIMIT);
        codebook.extend(views(rule).iter().map(|views| {
            Colour::BOTH.map(|colour| {
                let [window, shapes] =
                    features::of_view(views[colour], models[colour]).map(|row| weights.row(row));
                let sum = from_fn(|at| window[at].wrapping_add(shapes[at]));
                Vector(if views[colour].bare { sum.map(|x| x.min(x.wrapping_neg())) } else { sum })
            })
        }));
        codebook.resize(Pattern::LIMIT, [Vector::ZERO; 2]);
        Self {
            codebook: codebook.try_into().ok().expect("one entry for each pattern"),
            heads: models.map(|model| Box::new(Head::new(|row| weights.row(model + row)))),
        }
    }

    #[inline]
    pub(super) fn head(&self, mover: Colour) -> &Head {
        &self.heads[mover]
    }

    /// A cell's channels for one colour.
    #[inline(always)]
    pub(super) fn channels<S: Simd>(
        &self,
        simd: S,
        [a, b, c, d]: &[Pattern; 4],
        colour: Colour,
    ) -> S::Shorts {
        let row = |pattern: &Pattern| &self.codebook[pattern.number()][colour];
        let straight = simd.add(simd.load(row(a)), simd.load(row(b)));
        let diagonal = simd.add(simd.load(row(c)), simd.load(row(d)));
        simd.clip(simd.add(straight, diagonal), CEILING)
    }

    /// Updates `accumulator` for the cells that one move changed.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &self,
        simd: S,
        accumulator: &mut Accumulator,
        board: &crate::patterns::Board,
    ) {
        let mut gains = [simd.load(&Vector::ZERO); 2];
        for colour in Colour::BOTH {
            gains[colour] =
                simd.subtract(gains[colour], self.channels(simd, &board.last_covered().1, colour));
        }
        for (slot, before) in board.last_changes() {
            let [a, b, c] = slot.others();
            for colour in Colour::BOTH {
                let row = |pattern: Pattern| &self.codebook[pattern.number()][colour];
                let rest = simd.add(
                    simd.add(simd.load(row(board.pattern(a))), simd.load(row(board.pattern(b)))),
                    simd.load(row(board.pattern(c))),
                );
                let gain = simd.add(
                    gains[colour],
                    simd.clip(simd.add(rest, simd.load(row(board.pattern(slot)))), CEILING),
                );
                gains[colour] =
                    simd.subtract(gain, simd.clip(simd.add(rest, simd.load(row(before))), CEILING));
            }
        }
        for colour in Colour::BOTH {
            let gains = simd.store(gains[colour]);
            accumulator[colour]
                .iter_mut()
                .zip(gains.0)
                .for_each(|(sum, gain)| *sum += i32::from(gain));
        }
    }
}

impl Head {
    fn new(row: impl Fn(usize) -> [i16; WIDTH]) -> Self {
        let layer = |first: usize| Layer::new(from_fn(|input| row(first + input)));
        let by_defence = |first| from_fn(|block| from_fn(|at| row(first + 2 * block + at)));
        Self {
            threats: (features::THREATS..features::FIRST).map(&row).collect(),
            first: from_fn(|side| layer(features::FIRST + side * WIDTH)),
            second: layer(features::SECOND),
            second_bias: row(features::SECOND_BIAS),
            output: Vector(row(features::OUTPUT)),
            context: from_fn(|side| layer(features::CONTEXT + side * WIDTH)),
            policy: by_defence(features::POLICY),
            proximity: by_defence(features::PROXIMITY),
        }
    }

    /// The first layer, from the own and the other side's accumulator.
    #[inline(always)]
    pub fn summarise<S: Simd>(
        &self,
        simd: S,
        accumulators: [&[i32; WIDTH]; 2],
        threats: usize,
    ) -> Vector {
        let mut sums = [simd.zero(); 2];
        for (layer, accumulator) in self.first.iter().zip(accumulators) {
            let mut input = Vector::ZERO;
            for (input, sum) in input.0.iter_mut().zip(accumulator) {
                *input = (sum >> ACCUMULATOR_SHIFT).min(i16::MAX.into()) as i16;
            }
            sums = layer.accumulate(simd, sums, &input);
        }
        let shift = ONE_SHIFT + ACCUMULATOR_DIVISOR.ilog2() - ACCUMULATOR_SHIFT;
        finish(simd, sums, shift, &self.threats[threats], 0)
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, summary: &Vector) -> i32 {
        let sums = self.second.accumulate(simd, [simd.zero(); 2], summary);
        let second = finish(simd, sums, ONE_SHIFT, &self.second_bias, 0);
        let logit = simd.total(simd.multiply_pairs(simd.load(&second), simd.load(&self.output)));
        ((logit >> ONE_SHIFT) * SCORE_PER_LOGIT) >> ONE_SHIFT
    }

    /// The weights of a cell's own channels (`side` 0) or other ones (1) in a move's score.
    #[inline(always)]
    pub fn move_weights<S: Simd>(
        &self,
        simd: S,
        summary: &Vector,
        defending: bool,
        side: usize,
    ) -> S::Shorts {
        let sums = self.context[side].accumulate(simd, [simd.zero(); 2], summary);
        let bias = &self.policy[usize::from(defending)][side];
        simd.load(&finish(simd, sums, ONE_SHIFT, bias, i16::MIN))
    }
}

/// A move's score, from its channels times their weights, and its bonuses.
#[inline(always)]
pub fn move_score(product: i32, bonuses: [i16; 2]) -> i32 {
    let logit = (product >> ONE_SHIFT) + i32::from(bonuses[0]) + i32::from(bonuses[1]);
    (logit * POLICY_PER_LOGIT) >> ONE_SHIFT
}

impl Layer {
    fn new(by_input: [[i16; WIDTH]; WIDTH]) -> Self {
        let row = |pair: usize, half: usize| {
            Vector(from_fn(|at| by_input[2 * pair + at % 2][half * WIDTH / 2 + at / 2]))
        };
        Self(from_fn(|pair| from_fn(|half| row(pair, half))))
    }

    #[inline(always)]
    fn accumulate<S: Simd>(&self, simd: S, mut sums: [S::Ints; 2], input: &Vector) -> [S::Ints; 2] {
        for (rows, &pair) in self.0.iter().zip(input.0.as_chunks().0) {
            let pair = simd.repeat_pair(pair);
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum = simd.add_ints(*sum, simd.multiply_pairs(pair, simd.load(row)));
            }
        }
        sums
    }
}

/// Scales a layer's sums back to [`ONE`], adds the bias, and raises them to `floor`.
#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    sums: [S::Ints; 2],
    shift: u32,
    bias: &[i16; WIDTH],
    floor: i16,
) -> Vector {
    let sums = [simd.store_ints(sums[0]), simd.store_ints(sums[1])];
    let mut row = Vector::ZERO;
    for ((unit, sum), &bias) in row.0.iter_mut().zip(sums.as_flattened()).zip(bias) {
        let rounded = sum.wrapping_add(1 << (shift - 1)) >> shift;
        *unit = (rounded + i32::from(bias)).clamp(floor.into(), i16::MAX.into()) as i16;
    }
    row
}
