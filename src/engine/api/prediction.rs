//! What an engine thinks of a position before it searches.

use super::{Assessment, Engine};
use crate::{
    engine::{
        nnue::{Evaluator, features::POLICY_PER_LOGIT},
        patterns::Board,
        threats::{StaticTactics, legal_defences, static_tactics},
    },
    game::{Game, Point},
};

/// For the side to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The expected result, from 0 for a sure loss to 1 for a sure win.
    pub win_rate: f64,
    /// Legal moves, each with its chance of being the best. The chances add up to 1, unless the
    /// game is over.
    pub policy: Vec<(Point, f64)>,
}

/// The network's value and policy. It has never learnt what the search knows without it, so a
/// static win, a forced block and the defences against a threat are filled in as the search does.
pub fn predict(engine: &mut Engine, game: &Game) -> Prediction {
    let position = game.position();
    if let Some(outcome) = game.outcome() {
        let win_rate = outcome.winner().map_or(0.5, |it| f64::from(it == position.to_move()));
        return Prediction { win_rate, policy: Vec::new() };
    }
    let board = Board::new(position);
    match static_tactics(&board) {
        StaticTactics::Win(win) => {
            Prediction { win_rate: 1.0, policy: vec![(win.first.point(), 1.0)] }
        }
        StaticTactics::Block(blocks) => {
            let each = blocks.iter().map(|block| forced(engine, game, block.point()));
            each.max_by(|a, b| a.win_rate.total_cmp(&b.win_rate)).expect("there is a block")
        }
        StaticTactics::Lost => Prediction { win_rate: 0.0, ..by_network(engine, game, &board) },
        StaticTactics::Open => by_network(engine, game, &board),
    }
}

fn forced(engine: &mut Engine, game: &Game, block: Point) -> Prediction {
    let mut next = game.clone();
    next.play(block).expect("a block is legal");
    Prediction { win_rate: 1.0 - predict(engine, &next).win_rate, policy: vec![(block, 1.0)] }
}

fn by_network(engine: &mut Engine, game: &Game, board: &Board) -> Prediction {
    let mut moves = legal_defences(board);
    let is_defending = !moves.is_empty();
    if !is_defending {
        moves.extend(board.empty_cells().iter().filter(|&cell| !board.is_forbidden(cell)));
    }
    let mut evaluator = Evaluator::new(engine.weights.network(game.position().rule()), board);
    let mut logits = Vec::new();
    evaluator.rate_moves(board, &moves, is_defending, |cell, score| {
        logits.push((cell.point(), f64::from(score) / f64::from(POLICY_PER_LOGIT)));
    });
    let win_rate = Assessment::Estimate(evaluator.evaluate(board).value()).win_rate();
    Prediction { win_rate, policy: softmax(logits) }
}

fn softmax(mut moves: Vec<(Point, f64)>) -> Vec<(Point, f64)> {
    let best = moves.iter().map(|it| it.1).fold(f64::MIN, f64::max);
    moves.iter_mut().for_each(|(_, logit)| *logit = (*logit - best).exp());
    let total: f64 = moves.iter().map(|it| it.1).sum();
    moves.iter_mut().for_each(|(_, odds)| *odds /= total);
    moves
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, parse_points};

    fn after(moves: &str) -> Prediction {
        let mut game = Game::new(Rule::Freestyle, 15).unwrap();
        parse_points(moves).unwrap().into_iter().for_each(|point| _ = game.play(point).unwrap());
        predict(&mut Engine::new(), &game)
    }

    #[test]
    fn fives_and_fours_are_not_left_to_the_network() {
        let (four, l8) = ("h8g8i8a1j8a3k8", vec![("l8".parse().unwrap(), 1.0)]);
        let (block, blocked) = (after(four), after(&format!("{four}l8")));
        assert_eq!(block, Prediction { win_rate: 1.0 - blocked.win_rate, policy: l8.clone() });
        assert_eq!(after(&format!("{four}a5")), Prediction { win_rate: 1.0, policy: l8 });
        assert_eq!(after(&format!("{four}a5l8")), Prediction { win_rate: 0.0, policy: vec![] });
    }

    #[test]
    fn an_open_three_leaves_only_its_defences() {
        let policy = after("h8a1i8a3j8").policy;
        assert_eq!(Vec::from_iter(policy.iter().map(|it| it.0)), parse_points("g8k8").unwrap());
    }

    #[test]
    fn the_policy_is_a_distribution_over_the_legal_moves() {
        let (mut rng, mut engine) = (fastrand::Rng::with_seed(1), Engine::new());
        for rule in Rule::ALL.repeat(10) {
            let mut game = Game::new(rule, 7).unwrap();
            while let legal @ [_, ..] = &Vec::from_iter(game.legal_points())[..] {
                let Prediction { win_rate, policy } = predict(&mut engine, &game);
                assert!((0.0..=1.0).contains(&win_rate));
                assert!(policy.iter().all(|(point, _)| legal.contains(point)));
                assert!((policy.iter().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-9);
                game.play(*rng.choice(legal).unwrap()).unwrap();
            }
        }
    }
}
