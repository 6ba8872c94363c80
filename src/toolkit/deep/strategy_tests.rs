//! Seeded samples of the built-in strategies, against the solver and in games.

use std::iter::successors;

use fastrand::Rng;

use super::tests::solved;
use crate::{
    engine::api::{Assessment, Engine, Limits, strategy},
    game::{Colour, Position, Rows, Rule, StandardOpening, Verdict},
    testing::{after, legal_moves},
};

const SAMPLES: usize = 8;
const WON_BY_BLACK: &str = "D1 D4 D5 D6 D7 D10 D12 I3 I4 I6 I7 I8 I9 I10 I12";
const WON_BY_WHITE: &str = "D13 I13";

fn empty_boards() -> impl Iterator<Item = Position> {
    let of_black = strategy::BUILT_IN.iter().filter(|it| it.winner == Colour::Black);
    of_black.map(|it| Position::new(it.rule, it.size.into()).unwrap())
}

/// Each proved opening, up to the loser's first turn after the third move.
fn lost_openings() -> impl Iterator<Item = Position> {
    let opening = |number: &str| {
        let mut position = Position::new(Rule::Renju, 15).unwrap();
        let moves = number.parse::<StandardOpening>().unwrap().moves(position.centre(), Rows::Top);
        position.play_all(&moves).unwrap();
        position
    };
    let of_white = WON_BY_WHITE.split(' ').map(opening).map(|it| attacked(&it));
    WON_BY_BLACK.split(' ').map(opening).chain(of_white)
}

fn attacked(position: &Position) -> Position {
    after(position, strategy::winning_move(position).unwrap().0)
}

fn is_lemma(position: &Position) -> bool {
    strategy::winning_move(position).is_some()
}

/// Positions of the strategy, reached by replies that stay in it for as long as any does.
fn random_line(rng: &mut Rng, lost: &Position) -> Vec<Position> {
    let mut hard_reply = |lost: &Position| {
        let next = legal_moves(lost).map(|reply| after(lost, reply));
        rng.choice(Vec::from_iter(next.filter(is_lemma)))
    };
    Vec::from_iter(successors(hard_reply(lost), |position| hard_reply(&attacked(position))))
}

fn assert_is_proved_again(position: &Position) {
    let first = solved(position).1.unwrap().first;
    assert_eq!(first, strategy::winning_move(position).unwrap().0);
}

fn assert_is_delivered(mut position: Position) {
    let (mut winner, mut loser) = (Engine::new(), Engine::new());
    let mut due = strategy::winning_move(&position).unwrap().1;
    loop {
        let report = winner.search(&position, &nodes(300)).unwrap();
        let Assessment::Win(plies) = report.assessment else { panic!("{position:?}") };
        assert!(plies <= due, "{position:?}");
        due = plies.saturating_sub(2);
        if position.play(report.best).unwrap() == Verdict::Wins {
            return;
        }
        position.play(loser.search(&position, &nodes(300)).unwrap().best).unwrap();
    }
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

#[test]
fn each_answers_all_replies_to_the_centre_and_a_sample_of_it_is_proved_again() {
    let mut rng = Rng::with_seed(3);
    for empty in empty_boards() {
        let (centre, longest) = strategy::winning_move(&empty).unwrap();
        assert_eq!(centre, empty.centre());
        let lost = attacked(&empty);
        for reply in lost.empty_points() {
            assert_eq!(strategy::winning_move(&after(&lost, reply)).unwrap().1, longest - 2);
        }
        for _ in 0..SAMPLES {
            assert_is_proved_again(random_line(&mut rng, &lost).last().unwrap());
        }
    }
}

#[test]
fn the_engine_follows_each_and_delivers_its_win() {
    let mut rng = Rng::with_seed(4);
    for lost in empty_boards().map(|empty| attacked(&empty)) {
        for _ in 0..SAMPLES {
            let line = random_line(&mut rng, &lost);
            assert_is_delivered(rng.choice(line).unwrap());
        }
        let mut lower = Engine::new();
        lower.set_level(9).unwrap();
        let report = lower.search(&random_line(&mut rng, &lost)[0], &nodes(300)).unwrap();
        assert!(matches!(report.assessment, Assessment::Estimate(_)));
    }
}

#[test]
fn every_reply_loses_in_a_proved_opening() {
    let (mut rng, mut engine) = (Rng::with_seed(5), Engine::new());
    for lost in lost_openings() {
        for position in legal_moves(&lost).map(|reply| after(&lost, reply)) {
            let report = engine.search(&position, &nodes(100_000)).unwrap();
            assert!(matches!(report.assessment, Assessment::Win(_)), "{position:?}");
        }
        let line = random_line(&mut rng, &lost);
        assert_is_proved_again(line.last().unwrap());
        assert_is_delivered(line[0].clone());
    }
}
