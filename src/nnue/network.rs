//! One rule's weights, laid out for the kernels, and the accumulator that they give.

use std::array::from_fn;

use super::{
    Weights,
    features::{self, CEILING, Table, WIDTH},
    heads::Heads,
    line_sums::{LineCodebook, LineVectors},
};
use crate::{
    game::{Colour, Rule},
    patterns::{Board, Pattern, views},
    platform::simd::{Simd, Vector},
};

/// Each colour's channels, summed over the board.
pub type Accumulator = [[i32; WIDTH]; 2];

pub struct Network {
    /// By pattern, then by colour.
    codebook: Box<[[Vector; 2]; Pattern::LIMIT]>,
    /// These two are by the side to move.
    pub(super) line_codebooks: [Box<LineCodebook>; 2],
    pub(super) heads: [Box<Heads>; 2],
}

impl Network {
    pub(super) fn new(weights: &Weights, rule: Rule) -> Self {
        let (models, views) =
            (Colour::BOTH.map(|colour| features::model(rule, colour)), views(rule));
        let vector = |table: Table, pattern: usize, colour: Colour| {
            let view = views[pattern][colour];
            let [window, shapes] = table.rows(view, models[colour]).map(|row| weights.row(row));
            let sum = from_fn(|at| window[at].wrapping_add(shapes[at]));
            if table.is_negated(view) { sum.map(|x| x.min(x.wrapping_neg())) } else { sum }
        };
        let channels = |pattern| Colour::BOTH.map(|c| Vector(vector(Table::Channels, pattern, c)));
        let lines = |pattern, mover| {
            let [sources, queries] =
                [Table::Sources, Table::Queries].map(|t| vector(t, pattern, mover));
            LineVectors::new(sources, queries)
        };
        let patterns = || 0..views.len();
        Self {
            codebook: padded(patterns().map(channels), [Vector::ZERO; 2]),
            line_codebooks: Colour::BOTH.map(|mover| {
                padded(patterns().map(|pattern| lines(pattern, mover)), LineVectors::ZERO)
            }),
            heads: models.map(|model| Box::new(Heads::new(|row| weights.row(model + row)))),
        }
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, pattern: Pattern, colour: Colour) -> S::Shorts {
        simd.load(&self.codebook[pattern.number()][colour])
    }

    /// The sum of three of a cell's four vectors.
    #[inline(always)]
    fn three<S: Simd>(&self, simd: S, [a, b, c]: [Pattern; 3], colour: Colour) -> S::Shorts {
        let two = simd.add(self.vector(simd, a, colour), self.vector(simd, b, colour));
        simd.add(two, self.vector(simd, c, colour))
    }

    /// A cell's channels for one colour, from that sum and the fourth pattern.
    #[inline(always)]
    fn with_fourth<S: Simd>(
        &self,
        simd: S,
        three: S::Shorts,
        fourth: Pattern,
        colour: Colour,
    ) -> S::Shorts {
        simd.clip(simd.add(three, self.vector(simd, fourth, colour)), CEILING)
    }

    #[inline(always)]
    pub(super) fn channels<S: Simd>(
        &self,
        simd: S,
        [a, b, c, d]: [Pattern; 4],
        colour: Colour,
    ) -> S::Shorts {
        self.with_fourth(simd, self.three(simd, [a, b, c], colour), d, colour)
    }

    /// Computes the accumulator from the whole board.
    #[inline(always)]
    pub(super) fn refresh<S: Simd>(&self, simd: S, board: &Board) -> Accumulator {
        let mut accumulator = [[0; WIDTH]; 2];
        for cell in board.empty_cells() {
            for colour in Colour::BOTH {
                let channels = simd.store(self.channels(simd, board.patterns(cell), colour));
                accumulator[colour] = plus(&accumulator[colour], &channels);
            }
        }
        accumulator
    }

    /// The accumulator after the board's last move, from the one before it.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &self,
        simd: S,
        before: &Accumulator,
        board: &Board,
    ) -> Accumulator {
        let mut gains = [simd.load(&Vector::ZERO); 2];
        for colour in Colour::BOTH {
            let covered = self.channels(simd, board.last_covered(), colour);
            gains[colour] = simd.subtract(gains[colour], covered);
        }
        for (slot, old) in board.last_changes() {
            let ([a, b, c], new) = (slot.others(), board.pattern(slot));
            let unchanged = [board.pattern(a), board.pattern(b), board.pattern(c)];
            for colour in Colour::BOTH {
                let three = self.three(simd, unchanged, colour);
                let gain = simd.add(gains[colour], self.with_fourth(simd, three, new, colour));
                gains[colour] = simd.subtract(gain, self.with_fourth(simd, three, old, colour));
            }
        }
        [plus(&before[0], &simd.store(gains[0])), plus(&before[1], &simd.store(gains[1]))]
    }
}

#[inline(always)]
fn plus(sums: &[i32; WIDTH], gains: &Vector) -> [i32; WIDTH] {
    let mut sums = *sums;
    sums.iter_mut().zip(gains.0).for_each(|(sum, gain)| *sum += i32::from(gain));
    sums
}

/// One entry for every number that a pattern can have.
fn padded<T: Clone>(entries: impl Iterator<Item = T>, padding: T) -> Box<[T; Pattern::LIMIT]> {
    let mut all = Vec::with_capacity(Pattern::LIMIT);
    all.extend(entries);
    all.resize(Pattern::LIMIT, padding);
    all.try_into().ok().expect("it has just been given that length")
}
