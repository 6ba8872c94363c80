//! Follows a board through a search, doing only the work that is asked for.

use super::{
    Network,
    features::{self, WIDTH},
    network::{Pool, move_score},
    simd::{Kernel, Row, Simd, dispatch},
};
use crate::{
    game::Colour,
    patterns::{Board, Cell, CellSet, Cpu, Pattern},
};

/// What is known of one position on the current path.
#[derive(Clone)]
struct Level {
    key: u64,
    pool: Pool,
    /// The first layer and the value, once they were needed.
    summary: Row,
    value: Option<i32>,
}

pub struct Evaluator<'a> {
    network: &'a Network,
    cpu: Cpu,
    /// By the board's height. Taking a move back needs no work.
    levels: Vec<Level>,
}

impl<'a> Evaluator<'a> {
    /// `board` must have no move to take back.
    pub fn new(network: &'a Network, board: &Board) -> Self {
        Self::on(Cpu::chosen(), network, board)
    }

    fn on(cpu: Cpu, network: &'a Network, board: &Board) -> Self {
        assert_eq!(board.height(), 0);
        let pool = dispatch(cpu, Survey { network, board });
        let root = Level { key: board.key(), pool, summary: Row::ZERO, value: None };
        Self { network, cpu, levels: vec![root] }
    }

    /// Takes in the last move, unless that was done. Every position on the way to one that is
    /// evaluated must be followed before it is left; many are left at once, and cost nothing.
    #[inline]
    pub fn follow(&mut self, board: &Board) {
        if self.levels.get(board.height()).is_none_or(|level| level.key != board.key()) {
            dispatch(self.cpu, Follow { evaluator: self, board });
        }
    }

    /// The value for the side to move.
    #[inline]
    pub fn value(&mut self, board: &Board) -> i32 {
        self.follow(board);
        let level = &mut self.levels[board.height()];
        level
            .value
            .unwrap_or_else(|| dispatch(self.cpu, Value { network: self.network, level, board }))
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
        self.value(board);
        let (network, summary) = (self.network, &self.levels[board.height()].summary);
        dispatch(self.cpu, Rate { network, summary, board, cells, defending, rated });
    }
}

struct Survey<'a> {
    network: &'a Network,
    board: &'a Board,
}

impl Kernel for Survey<'_> {
    type Output = Pool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Pool {
        let (mut pool, nothing) = ([[0; WIDTH]; 2], [Pattern::default(); 4]);
        for cell in self.board.empty_cells() {
            let change = [&nothing, self.board.patterns(cell)];
            self.network.update(simd, &mut pool, std::iter::once(change));
        }
        pool
    }
}

struct Follow<'a, 'n> {
    evaluator: &'a mut Evaluator<'n>,
    board: &'a Board,
}

impl Kernel for Follow<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (Evaluator { network, levels, .. }, height) = (self.evaluator, self.board.height());
        if levels.len() == height {
            levels.push(levels[0].clone());
        }
        let mut pool = levels[height - 1].pool;
        network.update(simd, &mut pool, self.board.last_changes());
        let level = &mut levels[height];
        (level.key, level.pool, level.value) = (self.board.key(), pool, None);
    }
}

struct Value<'a> {
    network: &'a Network,
    level: &'a mut Level,
    board: &'a Board,
}

impl Kernel for Value<'_> {
    type Output = i32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> i32 {
        let Self { network, level, board } = self;
        let us = board.to_move();
        let (head, pools) = (network.head(us), [&level.pool[us], &level.pool[!us]]);
        level.summary = head.summarise(simd, pools, features::threats_in_hand(board));
        *level.value.insert(head.value(simd, &level.summary))
    }
}

struct Rate<'a, Rated> {
    network: &'a Network,
    summary: &'a Row,
    board: &'a Board,
    cells: &'a CellSet,
    defending: bool,
    rated: Rated,
}

impl<Rated: FnMut(Cell, i32)> Kernel for Rate<'_, Rated> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { network, summary, board, cells, defending, mut rated } = self;
        let us = board.to_move();
        let head = network.head(us);
        let black = head.move_weights(simd, summary, defending, usize::from(us != Colour::Black));
        let white = head.move_weights(simd, summary, defending, usize::from(us != Colour::White));
        let (bonuses, proximity) =
            (&head.proximity[usize::from(defending)], features::proximity(board));
        for cell in cells {
            let patterns = board.patterns(cell);
            let black = simd.multiply_pairs(network.channels(simd, patterns, Colour::Black), black);
            let white = simd.multiply_pairs(network.channels(simd, patterns, Colour::White), white);
            let [last, before] = proximity(cell);
            let product = simd.total(simd.add_ints(black, white));
            rated(cell, move_score(product, [bonuses[0][last], bonuses[1][before]]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        evaluation::Weights,
        game::{Point, Position, Rule},
        testing::{after, random_position},
    };

    /// The value, and the score of every move.
    fn opinion(evaluator: &mut Evaluator, board: &Board) -> (i32, Vec<(Point, i32)>) {
        let mut moves = Vec::new();
        let defending = board.key().is_multiple_of(3);
        let rated = |cell: Cell, score| moves.push((cell.point(), score));
        evaluator.rate_moves(board, board.empty_cells(), defending, rated);
        (evaluator.value(board), moves)
    }

    #[test]
    fn every_path_follows_the_moves_to_what_the_portable_one_finds_afresh() {
        let (mut rng, weights) = (fastrand::Rng::with_seed(1), Weights::built_in());
        let portable = Cpu::available().next().unwrap();
        for (rule, cpu) in Rule::ALL.into_iter().flat_map(|r| Cpu::available().map(move |c| (r, c)))
        {
            let network = weights.network(rule);
            let mut path = vec![random_position(&mut rng, rule, 22, 40)];
            let mut board = Board::new(&path[0]);
            let mut evaluator = Evaluator::on(cpu, network, &board);
            for _ in 0..300 {
                if board.height() > 0 && rng.u8(..5) < 2 {
                    board.undo();
                    path.pop();
                } else {
                    let cell = rng.choice(Vec::from_iter(&board.near_cells())).unwrap();
                    evaluator.follow(&board);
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
            let position = random_position(&mut rng, rule, 15, 30);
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
                let mut evaluator = Evaluator::new(weights.network(rule), &board);
                let mut scores = vec![evaluator.value(&board)];
                for point in position.empty_points() {
                    let cell = CellSet::from_iter([turned(point).into()]);
                    evaluator.rate_moves(&board, &cell, false, |_, score| scores.push(score));
                }
                scores
            });
            let opinions: Vec<_> = opinions.collect();
            assert!(opinions.iter().all(|other| *other == opinions[0]), "{rule:?}");
            assert!(opinions[0].iter().any(|&score| score != opinions[0][1]));
        }
    }
}
