//! Follows a board through a search, doing only the work that is asked for.

use super::{
    Evaluation, Network, features,
    heads::{Inputs, move_score},
    hot_cells::HotCells,
    line_sums::{LineCodebook, LineSums, LineVectors},
    network::Accumulator,
    pivots::Pivots,
    regions::RegionUnits,
    tiling::Tiling,
};
use crate::{
    engine::{
        patterns::{Board, Cell, CellSet, Pattern},
        threats,
    },
    game::Colour,
    platform::{
        Cpu,
        simd::{Kernel, Simd, Vector, dispatch},
    },
};

/// What is known of one position on the current path.
#[derive(Clone)]
struct PlyState {
    key: u64,
    accumulator: Accumulator,
    /// The first layer and the evaluation, once they were needed.
    hidden: Vector,
    evaluation: Option<Evaluation>,
}

pub struct Evaluator<'a> {
    network: &'a Network,
    cpu: Cpu,
    tiling: Tiling,
    /// By the board's height. Taking a move back needs no work.
    stack: Vec<PlyState>,
    buffers: Box<Buffers>,
}

/// Room for one evaluation, and for rating one list of moves.
struct Buffers {
    /// By the side to move.
    regions: [RegionUnits; 2],
    pivots: Pivots,
    line_sums: LineSums,
    hot: HotCells,
    listed: Vec<Cell>,
}

impl<'a> Evaluator<'a> {
    /// `board` must have no move to take back.
    pub fn new(network: &'a Network, board: &Board) -> Self {
        Self::on(Cpu::chosen(), network, board)
    }

    fn on(cpu: Cpu, network: &'a Network, board: &Board) -> Self {
        assert_eq!(board.height(), 0);
        let tiling = Tiling::of(board);
        let accumulator = dispatch(cpu, Refresh { network, board, tiling: &tiling });
        let root =
            PlyState { key: board.key(), accumulator, hidden: Vector::ZERO, evaluation: None };
        let buffers = Box::new(Buffers {
            regions: [RegionUnits::ZERO; 2],
            pivots: Pivots::EMPTY,
            line_sums: LineSums::ZERO,
            hot: HotCells::EMPTY,
            listed: Vec::new(),
        });
        Self { network, cpu, tiling, stack: vec![root], buffers }
    }

    /// Takes in the last move, unless that was done. Every position on the way to one that is
    /// evaluated must be taken in before it is left; many are left at once, and cost nothing.
    #[inline]
    pub fn update(&mut self, board: &Board) {
        if self.stack.get(board.height()).is_none_or(|state| state.key != board.key()) {
            dispatch(self.cpu, Update { evaluator: self, board });
        }
    }

    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        self.update(board);
        let known = self.stack[board.height()].evaluation;
        known.unwrap_or_else(|| dispatch(self.cpu, Forward { evaluator: self, board }))
    }

    /// Passes each of `cells` to `rated` with its score: the log of its odds of being the best
    /// move, up to a constant.
    #[inline]
    pub fn rate_moves(
        &mut self,
        board: &Board,
        cells: &CellSet,
        defending: bool,
        rated: impl FnMut(Cell, i32),
    ) {
        self.evaluate(board);
        dispatch(self.cpu, Rate { evaluator: self, board, cells: Some(cells), defending, rated });
    }

    /// The same for a free choice among the [`HotCells`], but faster.
    #[inline]
    pub fn rate_hot_moves(&mut self, board: &Board, rated: impl FnMut(Cell, i32)) {
        self.evaluate(board);
        dispatch(self.cpu, Rate { evaluator: self, board, cells: None, defending: false, rated });
    }
}

/// Computes an accumulator from the whole board.
struct Refresh<'a> {
    network: &'a Network,
    board: &'a Board,
    tiling: &'a Tiling,
}

impl Kernel for Refresh<'_> {
    type Output = Accumulator;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Accumulator {
        self.network.refresh(simd, self.board, self.tiling)
    }
}

struct Update<'a, 'n> {
    evaluator: &'a mut Evaluator<'n>,
    board: &'a Board,
}

impl Kernel for Update<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (Evaluator { network, tiling, stack, .. }, height) =
            (self.evaluator, self.board.height());
        if stack.len() == height {
            stack.push(stack[0].clone());
        }
        let [before, state] = stack[height - 1..].first_chunk_mut().expect("both are there");
        network.update(simd, (&before.accumulator, &mut state.accumulator), self.board, tiling);
        (state.key, state.evaluation) = (self.board.key(), None);
    }
}

struct Forward<'a, 'n> {
    evaluator: &'a mut Evaluator<'n>,
    board: &'a Board,
}

impl Kernel for Forward<'_, '_> {
    type Output = Evaluation;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Evaluation {
        let Self { evaluator: Evaluator { network, tiling, stack, buffers, .. }, board } = self;
        let (us, state) = (board.to_move(), &mut stack[board.height()]);
        let (head, Accumulator { board: sums, tiles }) = (&network.heads[us], &state.accumulator);
        let defences = threats::legal_defences(board);
        let inputs = Inputs {
            accumulators: [&sums[us], &sums[!us]],
            regions: head.regions.pool(simd, us, tiling, tiles, &mut buffers.regions[us]),
            pivots: head.pivots.pool(simd, &mut buffers.pivots, board, &defences),
            defences: match defences.is_empty() {
                true => None,
                false => Some(network.sum(simd, board, &defences, [us, !us])),
            },
            threats: features::threats_in_hand(board),
        };
        state.hidden = head.first_layer(simd, &inputs);
        *state.evaluation.insert(head.evaluate(simd, &state.hidden))
    }
}

struct Rate<'a, 'n, Rated> {
    evaluator: &'a mut Evaluator<'n>,
    board: &'a Board,
    /// `None` for the hot ones.
    cells: Option<&'a CellSet>,
    defending: bool,
    rated: Rated,
}

impl<Rated: FnMut(Cell, i32)> Kernel for Rate<'_, '_, Rated> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { evaluator, board, cells, defending, mut rated } = self;
        let (Evaluator { network, stack, buffers, .. }, us) = (evaluator, board.to_move());
        let (heads, codebook) = (&network.heads[us], &*network.line_codebooks[us]);

        let Buffers { line_sums, hot, listed, .. } = &mut **buffers;
        let mut moves = hot.select(board);
        line_sums.clear();
        for &cell in moves {
            line_sums.add(simd, cell, line_vectors(codebook, board.patterns(cell)));
        }
        if let Some(cells) = cells {
            listed.clear();
            listed.extend(cells);
            moves = listed;
        }

        let hidden = &stack[board.height()].hidden;
        let black = heads.move_weights(simd, hidden, defending, usize::from(us != Colour::Black));
        let white = heads.move_weights(simd, hidden, defending, usize::from(us != Colour::White));
        let along = heads.line_weights(simd, hidden, defending);
        let (bonuses, proximity) =
            (&heads.proximity[usize::from(defending)], features::proximity(board));
        for &cell in moves {
            let patterns = board.patterns(cell);
            let black = simd.multiply_pairs(network.channels(simd, patterns, Colour::Black), black);
            let white = simd.multiply_pairs(network.channels(simd, patterns, Colour::White), white);
            let answer = line_sums.answer(simd, cell, line_vectors(codebook, patterns), defending);
            let products =
                simd.add_ints(simd.add_ints(black, white), simd.multiply_pairs(answer, along));
            let [last, before] = proximity(cell);
            rated(cell, move_score(simd.total(products), [bonuses[0][last], bonuses[1][before]]));
        }
    }
}

#[inline(always)]
fn line_vectors(codebook: &LineCodebook, [a, b, c, d]: [Pattern; 4]) -> [&LineVectors; 4] {
    [&codebook[a.number()], &codebook[b.number()], &codebook[c.number()], &codebook[d.number()]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::nnue::Weights,
        game::{Point, Position, Rule},
        testing::{after, random_position},
    };

    /// The evaluation, and the score of every move.
    fn opinion(evaluator: &mut Evaluator, board: &Board) -> (Evaluation, Vec<(Point, i32)>) {
        let mut moves = Vec::new();
        let defending = board.key().is_multiple_of(3);
        let rated = |cell: Cell, score| moves.push((cell.point(), score));
        evaluator.rate_moves(board, board.empty_cells(), defending, rated);
        evaluator.rate_hot_moves(board, |cell, score| moves.push((cell.point(), score)));
        (evaluator.evaluate(board), moves)
    }

    #[test]
    fn every_path_follows_the_moves_to_what_the_portable_one_finds_afresh() {
        let (mut rng, weights) = (fastrand::Rng::with_seed(1), Weights::built_in());
        let portable = Cpu::available().next().unwrap();
        for (rule, cpu) in Rule::ALL.into_iter().flat_map(|r| Cpu::available().map(move |c| (r, c)))
        {
            let network = &weights.network(rule);
            let mut path = vec![random_position(&mut rng, rule, 22, 40)];
            let mut board = Board::new(&path[0]);
            let mut evaluator = Evaluator::on(cpu, network, &board);
            for _ in 0..300 {
                if board.height() > 0 && rng.u8(..5) < 2 {
                    board.undo();
                    path.pop();
                } else {
                    let cell = rng.choice(Vec::from_iter(&board.near_cells())).unwrap();
                    evaluator.update(&board);
                    board.play(cell);
                    path.push(after(&path[path.len() - 1], cell.point()));
                }
                if rng.bool() {
                    let fresh = Board::new(&path[path.len() - 1]);
                    let expected = opinion(&mut Evaluator::on(portable, network, &fresh), &fresh);
                    assert_eq!(opinion(&mut evaluator, &board), expected, "{cpu:?}");
                }
            }
        }
    }

    #[test]
    fn the_eight_symmetries_change_nothing() {
        let (mut rng, weights) = (fastrand::Rng::with_seed(2), Weights::built_in());
        for rule in Rule::ALL {
            let (position, network) =
                (random_position(&mut rng, rule, 15, 30), weights.network(rule));
            let opinions = (0..8).map(|symmetry| {
                let turned = |Point { x, y }| {
                    let flip = |at, bit| if symmetry & bit == 0 { at } else { 14 - at };
                    let (x, y) = (flip(x, 1), flip(y, 2));
                    if symmetry & 4 == 0 { Point::new(x, y) } else { Point::new(y, x) }
                };
                let mut image = Position::new(rule, 15).unwrap();
                for &point in position.occupied() {
                    image.put(turned(point), position.stone_at(point).unwrap()).unwrap();
                }
                let board = Board::new(&image);
                let mut evaluator = Evaluator::new(&network, &board);
                let evaluation = evaluator.evaluate(&board);
                let mut scores = vec![];
                for point in position.empty_points() {
                    let cell = CellSet::from_iter([turned(point).into()]);
                    evaluator.rate_moves(&board, &cell, false, |_, score| scores.push(score));
                }
                (evaluation, scores)
            });
            let opinions: Vec<_> = opinions.collect();
            assert!(opinions.iter().all(|other| *other == opinions[0]), "{rule:?}");
            assert!(opinions[0].1.iter().any(|&score| score != opinions[0].1[0]));
        }
    }
}
