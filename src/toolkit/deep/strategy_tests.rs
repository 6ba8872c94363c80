//! Seeded samples of the built-in strategies, against the solver and in games.

use fastrand::Rng;

use super::tests::solved;
use crate::{
    engine::api::{Assessment, Engine, Limits, strategy},
    game::{Position, Verdict},
    testing::after,
};

const SAMPLES: usize = 8;

fn empty_boards() -> impl Iterator<Item = Position> {
    strategy::BUILT_IN.iter().map(|&(rule, size, _)| Position::new(rule, size.into()).unwrap())
}

/// Positions of the strategy, reached by replies that stay in it for as long as any does.
fn random_line(rng: &mut Rng, empty: &Position) -> Vec<Position> {
    let mut line = vec![empty.clone()];
    loop {
        let position = line.last().unwrap();
        let attacked = after(position, strategy::winning_move(position).unwrap().0);
        let next = attacked.empty_points().map(|reply| after(&attacked, reply));
        let hard = Vec::from_iter(next.filter(|it| strategy::winning_move(it).is_some()));
        let Some(next) = rng.choice(hard) else { return line };
        line.push(next);
    }
}

#[test]
fn each_answers_all_replies_to_the_centre_and_a_sample_of_it_is_proved_again() {
    let mut rng = Rng::with_seed(3);
    for empty in empty_boards() {
        let (centre, longest) = strategy::winning_move(&empty).unwrap();
        assert_eq!(centre, empty.centre());
        let attacked = after(&empty, centre);
        for reply in attacked.empty_points() {
            assert_eq!(strategy::winning_move(&after(&attacked, reply)).unwrap().1, longest - 2);
        }
        for _ in 0..SAMPLES {
            let position = random_line(&mut rng, &empty).pop().unwrap();
            let first = solved(&position).1.unwrap().first;
            assert_eq!(first, strategy::winning_move(&position).unwrap().0);
        }
    }
}

#[test]
fn the_engine_follows_each_and_delivers_its_win() {
    let (mut rng, limits) = (Rng::with_seed(4), Limits { nodes: Some(300), ..Limits::default() });
    for empty in empty_boards() {
        for _ in 0..SAMPLES {
            let (mut black, mut white) = (Engine::new(), Engine::new());
            let line = random_line(&mut rng, &empty);
            let mut position = rng.choice(&line[1..]).unwrap().clone();
            let mut due = strategy::winning_move(&position).unwrap().1;
            loop {
                let report = black.search(&position, &limits).unwrap();
                let Assessment::Win(plies) = report.assessment else { panic!("{position:?}") };
                assert!(plies <= due, "{position:?}");
                due = plies.saturating_sub(2);
                if position.play(report.best).unwrap() == Verdict::Wins {
                    break;
                }
                position.play(white.search(&position, &limits).unwrap().best).unwrap();
            }
        }
        let mut lower = Engine::new();
        lower.set_level(9).unwrap();
        let report = lower.search(&random_line(&mut rng, &empty)[1], &limits).unwrap();
        assert!(matches!(report.assessment, Assessment::Estimate(_)));
    }
}
