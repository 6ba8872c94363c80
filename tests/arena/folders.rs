//! Resuming and merging.

use std::{process::Stdio, thread, time::Duration};

use crate::harness::{Run, Scratch, counts};

const BRAINS: [&str; 2] = ["slow:3", "plain"];

#[test]
fn after_a_kill_every_finished_game_is_kept_and_the_rest_is_played() {
    let scratch = Scratch::new();
    let command = || scratch.play(&BRAINS, "--games 40 --out out --jobs 2");
    let mut running = command().stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !scratch.path("out/games/000004.sgf").exists() {
        thread::sleep(Duration::from_millis(5));
    }
    running.kill().unwrap();
    running.wait().unwrap();
    let before = scratch.read("out/games.jsonl");
    scratch.write("out/games.jsonl", &format!("{before}{{\"game\":39,\"bla"));

    assert_eq!(command().json()["games"], 40);
    assert!(scratch.read("out/games.jsonl").starts_with(&before));
    assert!(scratch.games("out").iter().map(|game| game["game"].as_u64().unwrap()).eq(1..=40));
}

#[test]
fn a_different_match_or_a_damaged_log_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    scratch.write("other", "h8\n");
    scratch.play(&BRAINS, "--out out").json();
    let log = scratch.read("out/games.jsonl");
    for (habits, options, cause) in [
        (BRAINS, "--turn-ms 999", "turn_ms is 999 instead of 1000"),
        (BRAINS, "--openings other", "the openings differ"),
        (BRAINS, "--shard 2/2", "it is share 1/1"),
        (BRAINS, "--nodes 2:5", "info is"),
        (["plain", "plain"], "", "command is"),
    ] {
        let error = scratch.play(&habits, &format!("--out out {options}")).error();
        assert!(error.contains("out holds a different match") && error.contains(cause), "{error}");
    }
    assert_eq!(scratch.read("out/games.jsonl"), log);

    for damaged in [log.replacen("moves", "mo\"ves", 1), log.replace('\n', "\r")] {
        scratch.write("out/games.jsonl", &damaged);
        assert!(
            scratch.play(&BRAINS, "--out out").error().contains("games.jsonl, line 1: not a game")
        );
        assert_eq!(scratch.read("out/games.jsonl"), damaged);
    }
}

#[test]
fn a_last_game_without_its_line_end_is_kept() {
    let scratch = Scratch::new();
    scratch.play(&BRAINS, "--out out").json();
    let first =
        scratch.read("out/games.jsonl").lines().next().unwrap().replace("won with", "WON with");
    scratch.write("out/games.jsonl", &first);
    scratch.play(&BRAINS, "--out out").json();
    assert_eq!(scratch.games("out").len(), 2);
    assert!(scratch.read("out/games.jsonl").starts_with(&format!("{first}\n")));
}

#[test]
fn shares_merge_into_the_result_of_the_whole() {
    let scratch = Scratch::new();
    let habits = ["plain", "crash", "plain"];
    let whole = scratch.play(&habits, "--games 10").json();
    for share in 1..=3 {
        scratch.play(&habits, &format!("--games 10 --shard {share}/3 --out {share}")).json();
    }
    let merged = scratch.shisan("report --json 3 1 2").json();
    assert_eq!((counts(&merged), &merged["pairings"]), (counts(&whole), &whole["pairings"]));
    let part = scratch.shisan("report --json 1 3").json();
    assert_eq!([&part["games"], &part["planned_games"]], [18, 30]);

    assert!(scratch.shisan("report 1 2 1").error().contains("game 1 is there twice"));
    scratch.play(&habits, "--games 10 --shard 3/3 --rule caro --out caro").json();
    assert!(
        scratch.shisan("report 1 2 caro").error().contains("caro is not the match in 1: rule is")
    );
}

#[test]
fn a_rebuilt_brain_is_not_mixed_in() {
    let scratch = Scratch::new();
    // The stand-in ignores this argument, but the arena takes it for the brain's file.
    let habits = ["plain pbrain-new", "plain"];
    scratch.write("pbrain-new", "one build");
    scratch.play(&habits, "--out out").json();
    scratch.write("pbrain-new", "another");
    assert!(scratch.play(&habits, "--out out").error().contains("the program of new has changed"));
}

#[test]
fn more_games_extend_a_match_and_fewer_are_refused() {
    let scratch = Scratch::new();
    let play = |options: &str| scratch.play(&["plain", "crash", "plain"], options);
    play("--games 2 --out out").json();
    let before = scratch.read("out/games.jsonl");
    assert_eq!(
        play("--games 8 --out out").json()["pairings"],
        play("--games 8").json()["pairings"]
    );
    assert!(scratch.read("out/games.jsonl").starts_with(&before));
    assert_eq!(scratch.shisan("report --json out").json()["planned_games"], 24);
    assert!(play("--games 6 --out out").error().contains("give --games 8 or more"));

    play("--games 4 --shard 1/2 --out 1").json();
    play("--games 8 --shard 2/2 --out 2").json();
    let merged = scratch.shisan("report --json 1 2").json();
    assert_eq!([&merged["games"], &merged["planned_games"]], [18, 24]);
}

#[test]
fn a_match_goes_on_with_the_built_in_openings_that_it_began_with() {
    let scratch = Scratch::new();
    scratch.write("openings", "h8i9\nc12d13\n");
    scratch.play(&BRAINS, "--out out").json();
    // As if those two had been the set of an earlier release.
    let header = scratch.read("out/match.json").replace("\"version\": 2", "\"version\": 1");
    scratch.write("out/match.json", &header.replace("openings\": false", "openings\": true"));
    let mut command = scratch.shisan("match --json --tolerance-ms 60000 --games 4 --out out");
    command.args(BRAINS.map(crate::stand_in::command)).json();
    assert_eq!(scratch.games("out")[3]["moves"].as_array().unwrap()[..2], ["c12", "d13"]);
}
