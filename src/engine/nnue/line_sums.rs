//! What the cells of each row, column and diagonal hold, so that a move can see what it sets up.
//!
//! A hot cell adds to each of its four lines a clipped sum of its patterns' `cross` vectors and that
//! line's `gate`: roughly, "another stone on this line would make me a fork". A move multiplies its
//! four lines' sums by their `query` vectors: roughly, "I am such a stone". Only move scores use
//! this, so it is worked out afresh for each list of moves, and the leaves pay nothing.

use super::features::{self, LINE_CEILING, LINE_CHANNELS, LINES, WIDTH};
use crate::{
    engine::patterns::{Cell, Pattern},
    platform::simd::{Half, Simd},
};

/// The sums and the queries are held this many times finer than the file has them, so that the
/// high half of their product keeps its precision. The sum of 21 cells still fits.
const SUM_SCALE: i16 = 4;
const QUERY_SCALE: i16 = 16;
/// What [`LineSums::answer`] must be multiplied by to be in the channels' units.
pub const ANSWER_FACTOR: i16 =
    ((1 << 15) / (features::ONE * (SUM_SCALE * QUERY_SCALE) as i32)) as i16;

/// One pattern's part, for one side to move.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct LineVectors {
    cross: Half,
    gate: Half,
    /// By whether the move is a defence.
    query: [Half; 2],
}

impl LineVectors {
    pub const ZERO: Self = Self { cross: Half::ZERO, gate: Half::ZERO, query: [Half::ZERO; 2] };

    pub fn new(sources: [i16; WIDTH], queries: [i16; WIDTH]) -> Self {
        let halves = |row: [i16; WIDTH], scale: i16| {
            let scaled = row.map(|number| number.saturating_mul(scale).max(-i16::MAX));
            [0, LINE_CHANNELS].map(|start| Half(std::array::from_fn(|at| scaled[start + at])))
        };
        let [cross, gate] = halves(sources, SUM_SCALE);
        Self { cross, gate, query: halves(queries, QUERY_SCALE) }
    }
}

pub type LineCodebook = [LineVectors; Pattern::LIMIT];

/// By line. It has room for any `u8`, which spares bounds checks.
pub struct LineSums([Half; 256]);

impl LineSums {
    pub const ZERO: Self = Self([Half::ZERO; 256]);

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0[..LINES].fill(Half::ZERO);
    }

    /// Two lines share each vector operation.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, cell: Cell, [a, b, c, d]: [&LineVectors; 4]) {
        let pairs = simd.add(simd.join(&a.cross, &b.cross), simd.join(&c.cross, &d.cross));
        let [low, high] = simd.split(pairs);
        let cross = simd.add(pairs, simd.join(&high, &low));
        let lines = features::lines(cell);
        self.add_pair(simd, [lines[0], lines[1]], simd.add(cross, simd.join(&a.gate, &b.gate)));
        self.add_pair(simd, [lines[2], lines[3]], simd.add(cross, simd.join(&c.gate, &d.gate)));
    }

    #[inline(always)]
    fn add_pair<S: Simd>(&mut self, simd: S, lines: [u8; 2], gains: S::Shorts) {
        let gains = simd.clip(gains, LINE_CEILING * SUM_SCALE);
        let [first, second] = simd.split(simd.add(self.pair(simd, lines), gains));
        (self.0[usize::from(lines[0])], self.0[usize::from(lines[1])]) = (first, second);
    }

    #[inline(always)]
    fn pair<S: Simd>(&self, simd: S, [first, second]: [u8; 2]) -> S::Shorts {
        simd.join(&self.0[usize::from(first)], &self.0[usize::from(second)])
    }

    /// The products of a move's queries and its lines' sums. The two halves are still to be added.
    #[inline(always)]
    pub fn answer<S: Simd>(
        &self,
        simd: S,
        cell: Cell,
        [a, b, c, d]: [&LineVectors; 4],
        defending: bool,
    ) -> S::Shorts {
        let (lines, kind) = (features::lines(cell), usize::from(defending));
        let straight = simd.join(&a.query[kind], &b.query[kind]);
        let diagonal = simd.join(&c.query[kind], &d.query[kind]);
        simd.add(
            simd.multiply_high(self.pair(simd, [lines[0], lines[1]]), straight),
            simd.multiply_high(self.pair(simd, [lines[2], lines[3]]), diagonal),
        )
    }
}
