//! The prover against the definition of a forcing win, worked out with the referee alone.

use std::collections::HashMap;

use fastrand::Rng;

use super::*;
use crate::{
    engine::{
        nnue::{Evaluator, Weights},
        patterns::Board,
    },
    game::{Point, Position, Rule, Verdict},
    testing::{after, can_make_five, legal_moves, random_position, wins_by_fours, with_mover},
};

fn settle(prover: &Prover, position: &Position, nodes: u64) -> (Status, Option<Point>, u64) {
    let (board, network) =
        (&mut Board::new(position), Weights::built_in().network(position.rule()));
    let evaluator = &mut Evaluator::new(&network, board);
    let (scratch, pause) = (&mut Scratch::new(1 << 12), &mut |done| done > nodes);
    let attacker = position.to_move();
    let (status, best) = Attempt { prover, scratch, board, evaluator, attacker, pause }.settle();
    assert_eq!(board.key(), Board::new(position).key());
    (status, best.map(|cell| cell.point()), board.nodes())
}

fn is_winning_threat(position: &Position, point: Point, known: &mut HashMap<u64, bool>) -> bool {
    let next = after(position, point);
    position.judge(point) == Ok(Verdict::Wins)
        || !can_make_five(&next)
            && wins_by_fours(&with_mover(&next, position.to_move()))
            && legal_moves(&next).all(|reply| wins_by_threats(&after(&next, reply), known))
}

fn wins_by_threats(position: &Position, known: &mut HashMap<u64, bool>) -> bool {
    let key = Board::new(position).key();
    known.get(&key).copied().unwrap_or_else(|| {
        let wins = wins_by_fours(position)
            || legal_moves(position).any(|point| is_winning_threat(position, point, known));
        *known.entry(key).or_insert(wins)
    })
}

#[test]
fn both_answers_agree_with_exhaustive_play() {
    let mut rng = Rng::with_seed(1);
    let (mut by_threats, mut hard_failures) = (0, 0);
    for rule in Rule::ALL.repeat(1200) {
        let position = random_position(&mut rng, rule, 7, 31);
        let (status, best, nodes) = settle(&Prover::new(1 << 20), &position, u64::MAX);
        let known = &mut HashMap::new();
        match status {
            Status::Proved(_) if !wins_by_fours(&position) => {
                assert!(is_winning_threat(&position, best.unwrap(), known), "{position:?}");
                by_threats += 1;
            }
            Status::Disproved if (20..60).contains(&nodes) && hard_failures < 30 => {
                assert!(!wins_by_threats(&position, known), "{position:?}");
                hard_failures += 1;
            }
            Status::Disproved => assert!(!wins_by_fours(&position), "{position:?}"),
            Status::Proved(_) => {}
            Status::Open(_) => panic!("there was no limit"),
        }
    }
    assert!(by_threats >= 10 && hard_failures >= 20, "{by_threats} and {hard_failures}");
}

#[test]
fn threads_in_too_small_a_graph_reach_the_same_answers() {
    let mut rng = Rng::with_seed(2);
    let mut hard = 0;
    for rule in Rule::ALL.repeat(150) {
        let position = random_position(&mut rng, rule, 11, 20);
        let (expected, _, nodes) = settle(&Prover::new(1 << 24), &position, 15_000);
        if nodes < 3000 || matches!(expected, Status::Open(_)) {
            continue;
        }
        let shared = Prover::new(0);
        let answers = std::thread::scope(|scope| {
            let work = || {
                let (status, best, _) = settle(&shared, &position, 1_000_000);
                assert_eq!(best.is_some(), matches!(status, Status::Proved(_)));
                status
            };
            [(); 3].map(|()| scope.spawn(work)).map(|thread| thread.join().unwrap())
        });
        for answer in answers.into_iter().filter(|answer| !matches!(answer, Status::Open(_))) {
            assert_eq!(answer == Status::Disproved, expected == Status::Disproved, "{position:?}");
            hard += 1;
        }
    }
    assert!(hard >= 9, "{hard}");
}
