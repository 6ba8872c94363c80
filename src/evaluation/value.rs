use super::{Weights, features};
use crate::{
    game::Colour,
    patterns::{Board, Cell},
};

/// Follows a board, and keeps the sum of its cells' values.
pub struct Evaluator<'a> {
    weights: &'a Weights,
    /// By the board's height, then by the side to move. Taking a move back needs no work.
    sums: Box<[[i32; 2]; Cell::COUNT]>,
}

impl<'a> Evaluator<'a> {
    pub fn new(weights: &'a Weights, board: &Board) -> Self {
        let mut sums = Box::new([[0; 2]; Cell::COUNT]);
        let sum = &mut sums[board.height()];
        for cell in board.empty_cells() {
            let value = weights.cell_value(Colour::BOTH.map(|c| board.combination(cell, c)));
            *sum = [sum[0] + value[0], sum[1] + value[1]];
        }
        Self { weights, sums }
    }

    /// Must follow each move on the way to a position that is evaluated.
    #[inline]
    pub fn follow(&mut self, board: &Board) {
        let mut sum = self.sums[board.height() - 1];
        for (before, after) in board.last_changes() {
            let (lost, gained) = (self.weights.cell_value(before), self.weights.cell_value(after));
            sum = [sum[0] + gained[0] - lost[0], sum[1] + gained[1] - lost[1]];
        }
        self.sums[board.height()] = sum;
    }

    /// The value for the side to move.
    #[inline]
    pub fn value(&self, board: &Board) -> i32 {
        let us = board.to_move();
        let threats =
            self.weights.model(us)[features::THREAT_VALUE + features::threats_in_hand(board)];
        (self.sums[board.height()][us] + i32::from(threats)) / Weights::VALUE_GRAIN
    }

    /// Gives each move's score: the log of its odds of being best, up to a constant.
    #[inline]
    pub fn policy(&self, board: &Board, defending: bool) -> impl Fn(Cell) -> i32 {
        let model = self.weights.model(board.to_move());
        let features = features::of_moves(board, defending);
        move |cell| features(cell).iter().map(|&feature| i32::from(model[feature])).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{game::Rule, testing::random_position};

    #[test]
    fn the_incremental_value_is_the_sum_of_the_features() {
        let mut rng = fastrand::Rng::with_seed(1);
        for rule in Rule::ALL {
            let weights = Weights::from_file(Weights::BUILT_IN, rule).unwrap();
            let mut board = Board::new(&random_position(&mut rng, rule, 15, 10));
            let mut evaluator = Evaluator::new(&weights, &board);
            for _ in 0..300 {
                if board.height() > 0 && rng.u8(..5) < 2 {
                    board.undo();
                } else {
                    board.play(rng.choice(Vec::from_iter(board.empty_cells())).unwrap());
                    evaluator.follow(&board);
                }
                let model = weights.model(board.to_move());
                let sum: i32 = features::of_position(&board).map(|f| i32::from(model[f])).sum();
                assert_eq!(evaluator.value(&board), sum / Weights::VALUE_GRAIN);
            }
        }
    }
}
