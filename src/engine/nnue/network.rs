//! One rule's weights, laid out for the kernels, and the accumulator that they give.

use std::{array::from_fn, hint::black_box, sync::Arc};

use super::{
    Weights,
    features::{self, CEILING, CHANNELS, Embedding},
    heads::Heads,
    line_sums::{LineCodebook, LineVectors},
    regions::TileSums,
    tiling::Tiling,
};
use crate::{
    engine::patterns::{Board, Cell, CellSet, Pattern, views},
    game::{Colour, Rule},
    platform::simd::{Simd, Vector},
};

/// The channels of all empty cells, summed.
#[derive(Clone)]
pub struct Accumulator {
    /// By colour.
    pub board: [[i32; CHANNELS]; 2],
    pub tiles: TileSums,
}

impl Accumulator {
    pub const ZERO: Self = Self { board: [[0; CHANNELS]; 2], tiles: [Vector::ZERO; Tiling::ROOM] };

    /// Adds the first channels of each colour to a cell's tile.
    #[inline(always)]
    fn add_to_tile<S: Simd>(
        &mut self,
        simd: S,
        tiling: &Tiling,
        cell: Cell,
        gains: [S::Shorts; 2],
    ) {
        let both = simd.join(&simd.split(gains[0])[0], &simd.split(gains[1])[0]);
        let tile = &mut self.tiles[tiling.tile(cell)];
        *tile = simd.store(simd.add(simd.load(tile), both));
    }

    #[inline(always)]
    fn add_to_board<S: Simd>(&mut self, simd: S, gains: [S::Shorts; 2]) {
        // Or the compiler starts to take the vectors apart inside the loop that adds them up.
        let gains = black_box([simd.store(gains[0]), simd.store(gains[1])]);
        self.board = [plus(&self.board[0], &gains[0]), plus(&self.board[1], &gains[1])];
    }
}

pub struct Network {
    /// By pattern, then by colour.
    codebook: Box<[[Vector; 2]; Pattern::LIMIT]>,
    /// These two are by the side to move.
    pub(super) line_codebooks: [Box<LineCodebook>; 2],
    /// Where both sides have one model they share these, since two copies overflow the first cache.
    pub(super) heads: [Arc<Heads>; 2],
}

impl Network {
    /// It takes over the tables of a `spare` one. Freeing those would leave holes in the heap that the
    /// new ones may not fit.
    pub(super) fn new(weights: &Weights, rule: Rule, spare: Option<Self>) -> Self {
        let (models, views) =
            (Colour::BOTH.map(|colour| features::model(rule, colour)), views(rule));
        let vector = |table: Embedding, pattern: usize, colour: Colour| {
            let view = views[pattern][colour];
            let [window, shapes] = table.rows(view, models[colour]).map(|row| weights.row(row));
            let sum = from_fn(|at| window[at].wrapping_add(shapes[at]));
            if table.is_negated(view) { sum.map(|x| x.min(x.wrapping_neg())) } else { sum }
        };
        let channels =
            |pattern| Colour::BOTH.map(|c| Vector(vector(Embedding::Channels, pattern, c)));
        let lines = |pattern, mover| {
            let [sources, queries] =
                [Embedding::Sources, Embedding::Queries].map(|t| vector(t, pattern, mover));
            LineVectors::new(sources, queries)
        };
        let (mut codebook, mut line_codebooks) = match spare {
            Some(spare) => (spare.codebook, spare.line_codebooks),
            None => (table([Vector::ZERO; 2]), Colour::BOTH.map(|_| table(LineVectors::ZERO))),
        };
        for pattern in 0..views.len() {
            codebook[pattern] = channels(pattern);
            for mover in Colour::BOTH {
                line_codebooks[mover][pattern] = lines(pattern, mover);
            }
        }
        let heads = |model| Arc::new(Heads::new(|row| weights.row(model + row)));
        let black = heads(models[0]);
        let white = if models[1] == models[0] { black.clone() } else { heads(models[1]) };
        Self { codebook, line_codebooks, heads: [black, white] }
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

    /// The sum of a few cells' channels, for each of `colours`.
    #[inline(always)]
    pub(super) fn sum<S: Simd>(
        &self,
        simd: S,
        board: &Board,
        cells: &CellSet,
        colours: [Colour; 2],
    ) -> [Vector; 2] {
        let mut sums = [simd.load(&Vector::ZERO); 2];
        for cell in cells {
            for (sum, colour) in sums.iter_mut().zip(colours) {
                *sum = simd.add(*sum, self.channels(simd, board.patterns(cell), colour));
            }
        }
        [simd.store(sums[0]), simd.store(sums[1])]
    }

    /// Computes the accumulator from the whole board.
    #[inline(always)]
    pub(super) fn refresh<S: Simd>(&self, simd: S, board: &Board, tiling: &Tiling) -> Accumulator {
        let mut accumulator = Accumulator::ZERO;
        for cell in board.empty_cells() {
            let patterns = board.patterns(cell);
            let channels = [
                self.channels(simd, patterns, Colour::Black),
                self.channels(simd, patterns, Colour::White),
            ];
            accumulator.add_to_tile(simd, tiling, cell, channels);
            accumulator.add_to_board(simd, channels);
        }
        accumulator
    }

    /// Makes `after` the accumulator after the board's last move, from the one `before` it.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &self,
        simd: S,
        (before, after): (&Accumulator, &mut Accumulator),
        board: &Board,
        tiling: &Tiling,
    ) {
        after.board = before.board;
        after.tiles[..tiling.tile_count()].copy_from_slice(&before.tiles[..tiling.tile_count()]);
        let mut total = [simd.load(&Vector::ZERO); 2];
        for colour in Colour::BOTH {
            let covered = self.channels(simd, board.last_covered(), colour);
            total[colour] = simd.subtract(total[colour], covered);
        }
        // A cell's gains go to its tile in the next round. In WebAssembly no load may pass a store, so
        // a store in the same round would keep all the round's vectors waiting, and spill them.
        let (mut cell, mut gains) = (board.last_moves()[0], total);
        for (slot, old) in board.last_changes() {
            after.add_to_tile(simd, tiling, cell, gains);
            let [new, unchanged @ ..] = board.patterns_from(slot);
            for colour in Colour::BOTH {
                let three = self.three(simd, unchanged, colour);
                gains[colour] = simd.subtract(
                    self.with_fourth(simd, three, new, colour),
                    self.with_fourth(simd, three, old, colour),
                );
                total[colour] = simd.add(total[colour], gains[colour]);
            }
            cell = slot.cell();
        }
        after.add_to_tile(simd, tiling, cell, gains);
        after.add_to_board(simd, total);
    }
}

#[inline(always)]
fn plus(sums: &[i32; CHANNELS], gains: &Vector) -> [i32; CHANNELS] {
    let mut sums = *sums;
    sums.iter_mut().zip(gains.0).for_each(|(sum, gain)| *sum += i32::from(gain));
    sums
}

/// One entry for every number that a pattern can have.
fn table<T: Clone>(blank: T) -> Box<[T; Pattern::LIMIT]> {
    vec![blank; Pattern::LIMIT].try_into().ok().expect("it has just been given that length")
}
