//! Each manager's own order of commands.

use shisan::{Game, Point, Position, Rule, Verdict, parse_points};

use crate::driver::{Brain, QUIET, board, board_of, text};

/// Plays a game out, with `ask` given the moves so far. Every move must be legal.
fn play_game(rule: Rule, size: usize, opening: &str, mut ask: impl FnMut(&[Point]) -> Point) {
    let mut position = Position::new(rule, size).unwrap();
    let mut moves = parse_points(opening).unwrap();
    for &point in &moves {
        position.play(point).unwrap();
    }
    while moves.len() < size * size - 25 {
        moves.push(ask(&moves));
        match position.play(moves[moves.len() - 1]) {
            Ok(Verdict::Legal) => {}
            verdict => return assert_eq!(verdict, Ok(Verdict::Wins), "{moves:?}"),
        }
    }
}

fn turn(moves: &[Point]) -> String {
    format!("TURN {}", text(moves[moves.len() - 1]))
}

#[test]
fn piskvork_plays_a_game_then_takes_back_and_restarts() {
    let settings = "INFO max_memory 83886080\nINFO timeout_match 0\nINFO timeout_turn 40\n\
        INFO game_type 1\nINFO rule 0\nINFO time_left 2147483647\nINFO folder C:\\My Games\\gomoku";
    let mut brains = [(); 2].map(|()| Brain::launch());
    for brain in &mut brains {
        brain.expect("START 20", "OK");
        brain.send(settings);
    }
    play_game(Rule::Freestyle, 20, "", |moves| {
        let request = if moves.is_empty() { "BEGIN".into() } else { turn(moves) };
        brains[moves.len() % 2].ask_move(&format!("INFO time_left 2147483647\n{request}"))
    });

    let brain = &mut brains[0];
    brain.expect("RESTART", "OK");
    let reply = brain.ask_move("TURN 10,10");
    brain.expect(&format!("TAKEBACK {}", text(reply)), "OK");
    brain.expect("TAKEBACK 10,10", "OK");
    assert_ne!(brain.ask_move(&turn(&[reply])), reply);
    brain.send("END");
    assert!(brain.finish(false).1.success());
}

#[test]
fn the_judge_does_not_wait_for_ok() {
    for (number, rule) in
        [(1, Rule::ExactFive), (4, Rule::Renju), (8, Rule::Caro), (9, Rule::CaroExact)]
    {
        let mut brains = [None, None];
        play_game(rule, 15, QUIET, |moves| match &mut brains[moves.len() % 2] {
            Some(brain) => {
                Brain::ask_move(brain, &format!("INFO time_left 60000\n{}", turn(moves)))
            }
            seat => {
                let brain = seat.insert(Brain::launch());
                brain.send(&format!(
                    "START 15\nINFO timeout_turn 25\nINFO timeout_match 120000\n\
                    INFO max_memory 367001600\nINFO game_type 3\nINFO rule {number}\nINFO folder ./"
                ));
                brain.expect(&format!("INFO time_left 120000\n{}", board_of(moves)), "OK");
                crate::driver::point(&brain.reply())
            }
        });
    }
}

#[test]
fn c_gomoku_cli_asks_about_first_and_gets_the_same_game_after_each_start() {
    let mut brain = Brain::launch();
    let about = brain.ask("ABOUT");
    assert!(about.starts_with(concat!(r#"name="Shisan", version=""#, env!("CARGO_PKG_VERSION"))));
    let games = [(); 2].map(|()| {
        brain.expect("START 15", "OK");
        brain.send("INFO rule 4\nINFO timeout_match 0\nINFO max_node 3000\nINFO thread_num 1");
        let mut game = Vec::new();
        play_game(Rule::Renju, 15, "", |moves| {
            game = moves.to_vec();
            brain.ask_move(&format!("INFO time_left 2147483647\n{}", board_of(moves)))
        });
        game
    });
    assert_eq!(games[0][0], Point::new(7, 7));
    assert_eq!(games[0], games[1]);
}

#[test]
fn qpiskvork_mixes_line_endings_and_calls_renju_5() {
    let mut brain = Brain::launch();
    brain.expect("START 15", "OK");
    assert!(brain.ask("ABOUT").starts_with("name="));
    brain.send("INFO timeout_match 0\nINFO timeout_turn 60\nINFO game_type 0\nINFO rule 5");
    // In Freestyle, f8 would win at once. In Renju it is an overline.
    let moves = "c8c10d8d10e8e10g8a1h8a3";
    brain.send_bytes(format!("{}\r\n", board(moves)).as_bytes());
    let mut game = Game::new(Rule::Renju, 15).unwrap();
    parse_points(moves).unwrap().into_iter().for_each(|point| _ = game.play(point).unwrap());
    assert_eq!(game.play(crate::driver::point(&brain.reply())), Ok(Verdict::Legal));
}

#[test]
fn pygomo_sends_capitals_and_reads_the_search_line() {
    let mut brain = Brain::ready(15, 0);
    brain.send(&format!(
        "INFO MAX_NODE 0\nINFO MAX_DEPTH 4\n{}",
        board(QUIET).replace("BOARD", "YXBOARD")
    ));
    let best = brain.ask_move("BEGIN");
    let form =
        format!(r"^MESSAGE depth 4-\d+ ev -?\d+ n \d+ n/ms \d+ tm \d+ pv {best}( [a-o]\d+)+$");
    let line = brain.chatter.last().unwrap();
    assert!(regex_lite::Regex::new(&form).unwrap().is_match(line), "{line}");

    brain.expect(&board("a1h8a2i8a3j8a4k8"), "0,4");
    assert!(brain.chatter.last().unwrap().contains(" ev +M1 "));
}

#[test]
fn yixin_board_gets_forbidden_points_only_on_blacks_turn_in_renju() {
    let mut brain = Brain::ready(15, 4);
    let forbidden =
        |moves| format!("start 15\n{}\nyxshowforbid", board(moves).replace("BOARD", "yxboard"));
    for (setting, moves, reply) in [
        ("", "f9a1g9o1h7a15h8o15", "FORBID 0708."),
        ("", "f9a1g9o1h7a15h8", "FORBID ."),
        ("info rule 1\n", "f9a1g9o1h7a15h8o15", "FORBID ."),
    ] {
        brain.expect(&format!("{setting}{}", forbidden(moves)), "OK");
        assert_eq!(brain.reply(), reply);
    }
}

#[test]
fn play_puts_the_brains_stone_where_it_is_told() {
    let mut brain = Brain::ready(15, 0);
    brain.expect(
        &format!("{}\nPLAY 3,0", board("a1h8b1h10c1h12").replace("BOARD", "yxboard")),
        "3,0",
    );
    brain.expect("TURN 14,14", "4,0");
}
