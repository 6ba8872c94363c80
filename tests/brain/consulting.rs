//! Playing from a book. Its contents are made up where that shows best whose move is played.

use std::{fs, path::PathBuf, process::Command, time::Duration};

use rusqlite::Connection;
use shisan::{
    Assessment, Engine, Game, Limits, Point, Position, Report, Rule, parse_points,
    toolkit::book::{Access, Book, Value},
};
use tempfile::TempDir;

use crate::{
    announced_wins::{WON, ask},
    driver::{Brain, QUIET, board, board_of, installed},
    yixin::{launch, messages},
};

/// A brain's folder, whose settings file names a book for Exact Five.
struct Setup {
    folder: TempDir,
    command: Box<dyn Fn() -> Command>,
}

impl Setup {
    fn new() -> Self {
        let (folder, command) = installed();
        fs::write(folder.path().join("pbrain-shisan.cfg"), "book my.db\nrule 1\nmax_node 2000")
            .unwrap();
        Self { folder, command: Box::new(command) }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("my.db")
    }

    fn book(&self) -> Book {
        Book::open(&self.path(), Access { may_create: true, patience: Duration::from_secs(60) })
            .unwrap()
    }

    fn brain(&self) -> Brain {
        let mut brain = Brain::launch_from((self.command)());
        brain.expect("START 15", "OK");
        brain
    }

    /// Stores a search of this depth that has found these moves and scores.
    fn add_search(&self, moves: &str, depth: u32, lines: &[(&str, i32)]) {
        let (position, model) = (position(moves), search(&position(QUIET), 1));
        let report = |&(name, score): &(&str, i32)| {
            let mut report = model.clone();
            (report.best, report.line) = (point(name), vec![point(name)]);
            (report.assessment, report.depth) = (Assessment::Estimate(score), depth);
            report
        };
        self.book().add_search(&position, &Vec::from_iter(lines.iter().map(report))).unwrap();
    }

    fn play(&self, request: &str) -> String {
        self.brain().ask_move(request).to_string()
    }
}

fn game(moves: &str) -> Game {
    let mut game = Game::new(Rule::ExactFive, 15).unwrap();
    parse_points(moves).unwrap().into_iter().for_each(|it| _ = game.play(it).unwrap());
    game
}

fn position(moves: &str) -> Position {
    game(moves).position().clone()
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn search(position: &Position, nodes: u64) -> Report {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    Engine::new().search(position, &limits).unwrap()
}

/// Of the last search, as they follow `name` in its report.
fn figure(brain: &Brain, name: &str) -> u64 {
    let report = brain.chatter.iter().rfind(|line| line.starts_with("MESSAGE depth")).unwrap();
    let rest = report.split_once(&format!(" {name} ")).unwrap().1;
    rest.split([' ', '-']).next().unwrap().parse().unwrap()
}

#[test]
fn a_win_of_which_the_book_has_only_the_first_move_is_announced_and_delivered() {
    let setup = Setup::new();
    for moves in WON {
        let (mut game, win) = (game(moves), search(&position(moves), 200_000));
        assert!(matches!(win.assessment, Assessment::Win(_)));
        setup.book().add_win(game.position(), win.best, None).unwrap();
        let (mut brain, mut defender) = (setup.brain(), setup.brain());
        for setting in ["usedatabase 0", "level 9"] {
            let request = format!("INFO max_node 1\nINFO {setting}\n{}", board(moves));
            assert_eq!(ask(&mut setup.brain(), &request).1, None, "{setting}");
        }

        let (played, mut due) = ask(&mut brain, &format!("INFO max_node 0\n{}", board(moves)));
        assert!(played == win.best && figure(&brain, "n") < 2000, "{:?}", brain.chatter);
        brain.send("INFO max_node 1");
        game.play(played).unwrap();
        while game.outcome().is_none() {
            game.play(defender.ask_move(&board_of(game.position().occupied()))).unwrap();
            let (played, left) = ask(&mut brain, &board_of(game.position().occupied()));
            assert!(left.unwrap() <= due.unwrap() - 2, "{left:?} after {due:?}");
            due = left;
            game.play(played).unwrap();
        }
        assert_eq!(due, Some(1));
    }
}

#[test]
fn a_stored_line_is_followed_unannounced_where_there_is_no_time_to_prove_it_again() {
    let (setup, mut win) = (Setup::new(), search(&position(QUIET), 1));
    (win.assessment, win.line) = (Assessment::Win(31), parse_points("o15a15o1a1o8").unwrap());
    setup.book().add_search(&position(QUIET), &[win]).unwrap();
    let mut brain = setup.brain();
    assert_eq!(ask(&mut brain, &board(QUIET)), (point("o15"), Some(31)));
    assert_eq!(ask(&mut brain, "INFO timeout_turn 1\nTURN 0,14"), (point("o1"), None));
    assert_eq!(ask(&mut brain, "TURN 0,0"), (point("o8"), None));
}

#[test]
fn a_five_comes_before_a_stored_win_and_a_blocked_win_is_not_played() {
    let (setup, four) = (Setup::new(), "h8g8i8a1j8a3k8a5");
    setup.book().add_win(&position(four), point("o15"), Some(9)).unwrap();
    setup.book().add_win(&position(QUIET), point("o15"), Some(9)).unwrap();
    assert_eq!(setup.play(&board(four)), "l8");
    assert_eq!(ask(&mut setup.brain(), &board(QUIET)), (point("o15"), Some(9)));
    let (played, plies) =
        ask(&mut setup.brain(), &format!("yxblock\n14,14\ndone\n{}", board(QUIET)));
    assert!(played != point("o15") && plies.is_none());
}

#[test]
fn a_claim_changes_nothing() {
    let setup = Setup::new();
    for (moves, result) in
        [(QUIET.into(), Value::Win(Some(9))), (format!("{QUIET}o15"), Value::Loss(None))]
    {
        setup.book().set_claim(&position(&moves), |claim, _| *claim = result.into()).unwrap();
    }
    let [with, without] = [setup.brain(), Brain::ready(15, 1)]
        .map(|mut brain| (ask(&mut brain, &board(QUIET)), figure(&brain, "n")));
    assert!(with == without && with.0.1.is_none(), "{with:?} and {without:?}");
}

#[test]
fn proofs_below_the_root_rule_a_move_out_or_make_it_win() {
    let setup = Setup::new();
    let usual = search(&position(QUIET), 2000).best;
    setup.book().add_win(&position(&format!("{QUIET}{usual}")), point("a1"), None).unwrap();
    assert_ne!(setup.play(&board(QUIET)), usual.to_string());

    // A four and its block lead to the stored win.
    let three = "h8g8i8a1j8a3";
    setup.book().add_win(&position(&format!("{three}k8l8")), point("o15"), Some(9)).unwrap();
    assert_eq!(ask(&mut setup.brain(), &board(three)), (point("k8"), Some(11)));
}

#[test]
fn the_best_backed_up_move_is_played_if_its_work_is_deeper_than_the_search() {
    let setup = Setup::new();
    setup.add_search(QUIET, 2, &[("o15", 900), ("o14", 880)]);
    assert!(!setup.play(&board(QUIET)).starts_with('o'));
    setup.add_search(QUIET, 40, &[("o15", -900), ("o14", -920)]);
    assert_eq!(setup.play(&board(QUIET)), "o15");
    setup.add_search(&format!("{QUIET}o15"), 40, &[("a1", 1000)]);
    assert_eq!(setup.play(&board(QUIET)), "o14");
    // The same stones upside down, and in another order.
    assert_eq!(setup.play(&board("h9f11b11c8e10")), "o2");
    assert!(!setup.play(&format!("INFO usedatabase 0\n{}", board(QUIET))).starts_with('o'));
}

#[test]
fn a_search_moves_on_from_a_favourite_that_deeper_work_has_found_wanting() {
    let setup = Setup::new();
    let usual = search(&position(QUIET), 2000).best;
    setup.add_search(&format!("{QUIET}{usual}"), 40, &[("a1", 3000)]);
    assert_ne!(setup.play(&board(QUIET)), usual.to_string());
}

#[test]
fn a_stored_move_that_the_search_refutes_is_not_played() {
    let (setup, threat) = (Setup::new(), "h8a1i8o1j8");
    setup.add_search(threat, 40, &[("a15", 500)]);
    assert!(["g8", "k8"].contains(&&*setup.play(&board(threat))));
}

#[test]
fn work_that_no_search_within_the_limits_could_match_is_not_repeated() {
    let setup = Setup::new();
    setup.add_search(QUIET, 90, &[("o15", 0)]);
    for limit in ["max_depth 60", "time_left 2000000000"] {
        let mut brain = setup.brain();
        let played = brain.ask_move(&format!("INFO max_node 0\nINFO {limit}\n{}", board(QUIET)));
        assert_eq!((played, figure(&brain, "depth")), (point("o15"), 90));
    }
}

#[test]
fn a_match_only_reads_the_book_and_yixin_board_does_not_store_what_it_has_read() {
    let setup = Setup::new();
    setup.add_search(QUIET, 30, &[("o15", 0)]);
    setup.add_search(&format!("{QUIET}o15"), 40, &[("a1", 10)]);
    let state = || (setup.book().count().unwrap(), setup.book().entry(&position(QUIET)).unwrap());
    let (before, mut brain) = (state(), setup.brain());
    brain.ask_move(&board("h8a2"));
    brain.finish(true);

    let mut brain = launch(0);
    messages(&mut brain, &format!("INFO rule 1\nyxsetdatabase\n{}", setup.path().display()));
    assert_eq!(brain.ask_move(&board(QUIET)), point("o15"));
    brain.finish(true);
    assert_eq!(state(), before);
}

#[test]
fn a_missing_damaged_or_locked_book_costs_no_move() {
    let setup = Setup::new();
    let complaint = |setup: &Setup| {
        let mut brain = setup.brain();
        brain.ask_move(&board(QUIET));
        assert_eq!(brain.finish(true).0, [""; 0]);
        brain.chatter.iter().find(|it| it.contains("plays without the book")).cloned()
    };
    assert!(complaint(&setup).is_some() && !setup.path().exists());
    setup.add_search(QUIET, 40, &[("o15", 0)]);
    assert_eq!(complaint(&setup), None);

    if std::env::var_os("SHISAN_RUNNER").is_none() {
        let other = Connection::open(setup.path()).unwrap();
        other.execute_batch("BEGIN IMMEDIATE").unwrap();
        assert_eq!(setup.play(&board(QUIET)), "o15");
        other.execute_batch("COMMIT; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").unwrap();
        assert!(complaint(&setup).unwrap().ends_with("still writing to it"));
    }
    let mut bytes = fs::read(setup.path()).unwrap();
    bytes[4096..].fill(0x55);
    fs::write(setup.path(), bytes).unwrap();
    assert!(complaint(&setup).unwrap().ends_with("damaged"));
}
