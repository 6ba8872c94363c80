//! A win that the brain has announced survives every command that leaves it standing.

use fastrand::Rng;
use shisan::{Game, Point, Rule, parse_points};

use crate::driver::{Brain, board_of, point, text};

/// Each is a long win by threats for Black, which a search of a few nodes does not see.
pub const WON: [&str; 2] = ["h8a1h9o1", "h8i9h9j10g7g10"];

/// The move, and the distance of the win if one is announced.
pub fn ask(brain: &mut Brain, request: &str) -> (Point, Option<usize>) {
    brain.chatter.clear();
    let played = point(&brain.ask(request));
    let report = brain.chatter.iter().rfind(|line| line.starts_with("MESSAGE depth"));
    let score = report.and_then(|line| line.split_once(" ev +M"));
    (played, score.and_then(|(_, rest)| rest.split(' ').next()?.parse().ok()))
}

#[test]
fn a_takeback_does_not_lose_it() {
    let mut brain = Brain::ready(15, 0);
    let (_, announced) = ask(&mut brain, &board_of(&parse_points("h8h7g7i9").unwrap()));
    let (played, _) = ask(&mut brain, "TURN 0,0");
    brain.expect(&format!("TAKEBACK {}", text(played)), "OK");
    brain.expect("TAKEBACK 0,0", "OK");
    let (_, again) = ask(&mut brain, "TURN 4,8");
    assert!(again.unwrap() <= announced.unwrap() - 2);
}

#[test]
fn nor_do_random_commands_on_the_way_to_the_five() {
    for seed in 0..16 {
        let (rng, mut brain) = (&mut Rng::with_seed(seed), Brain::ready(15, 1));
        let mut game = Game::new(Rule::ExactFive, 15).unwrap();
        parse_points(WON[seed as usize % WON.len()])
            .unwrap()
            .into_iter()
            .for_each(|it| _ = game.play(it));
        let board = |game: &Game| board_of(game.position().occupied());
        let (played, plies) = ask(&mut brain, &format!("INFO max_node 200000\n{}", board(&game)));
        let (start, plies) = (game.moves().len(), plies.unwrap());
        game.play(played).unwrap();
        brain.send("INFO max_node 1\nINFO max_depth 1");
        let mut takebacks = 2;
        while game.outcome().is_none() {
            // White defends as well as a short search can.
            let mut limits = shisan::Limits::default();
            limits.nodes = Some(rng.u64(1..2000));
            game.play(shisan::Engine::new().search(game.position(), &limits).unwrap().best)
                .unwrap();
            let request = match rng.u8(..8) {
                0 => format!("yxblock\n7,14\ndone\n{}\nyxblockreset", board(&game)),
                1 => format!("yx{}\nyxnbest 3", board(&game)),
                2 => format!("yx{}\nyxsearchdefend", board(&game)),
                3 => format!("yxhashclear\n{}", board(&game)),
                4 => format!("INFO level {}\n{}", rng.u8(1..=10), board(&game)),
                5 => format!("INFO max_memory {}\n{}", rng.u64(32..64) << 20, board(&game)),
                6 => {
                    brain.ask(&format!("yx{}\nyxbalanceone 0", board(&game)));
                    board(&game)
                }
                _ => board(&game),
            };
            let (played, left) = ask(&mut brain, &request);
            let due = start + plies - game.moves().len();
            assert!(
                left.is_some_and(|left| left <= due),
                "seed {seed}: {left:?} of {due} after {request}"
            );
            game.play(played).unwrap();
            if takebacks > 0 && rng.u8(..3) == 0 {
                takebacks -= 1;
                let back = 2 * rng.usize(1..=(game.moves().len() - start) / 2);
                (0..back).for_each(|_| _ = game.undo());
            }
        }
        assert!(game.moves().len() <= start + plies);
    }
}
