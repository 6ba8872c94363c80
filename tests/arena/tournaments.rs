//! Who plays whom, from what, and what they are told.

use serde_json::{Value, json};

use crate::harness::{Run, Scratch, counts};

fn field(games: &[Value], name: &str) -> Vec<Value> {
    games.iter().map(|game| game[name].clone()).collect()
}

#[test]
fn games_come_in_pairs_and_openings_are_turned_when_they_come_round() {
    let scratch = Scratch::new();
    scratch.write("openings", "h8i9\n");
    scratch.play(&["plain", "plain"], "--games 4 --name 1:A --name 2:B --out out --jobs 2").json();
    let games = scratch.games("out");
    assert_eq!(field(&games, "black"), ["A", "B", "A", "B"]);
    assert_eq!(
        Vec::from_iter(games.iter().map(|game| &game["moves"][1])),
        ["i9", "i9", "g9", "g9"]
    );
}

#[test]
fn a_round_robin_ranks_the_field_and_a_gauntlet_plays_only_the_first() {
    let scratch = Scratch::new();
    let habits = ["crash", "plain", "plain"];
    let all = scratch.play(&habits, "--games 4").json();
    assert_eq!((all["games"].as_u64(), counts(&all)), (Some(12), [0, 0, 8, 8]));
    let rating = |at: usize| all["brains"][at]["rating"].as_f64().unwrap();
    assert!(rating(0) < -200.0 && (rating(1) - rating(2)).abs() < 0.1, "{all}");
    assert_eq!(scratch.play(&habits, "--games 4 --gauntlet").json()["games"], 8);
}

#[test]
fn a_brain_gets_its_own_settings() {
    let scratch = Scratch::new();
    let options = "--rule standard --size 11 --turn-ms 400 --match-ms 8000 --increment-ms 60 --memory-mb 640 --time-odds 1:0.5 \
        --threads 4 --threads 1:2 --nodes 2:99 --info game_type=3 --info folder=a:b";
    scratch.play(&["log:log", "plain"], options).json();
    let first_game = "END\nSTART 11\nINFO timeout_turn 200\nINFO timeout_match 4000\nINFO time_increment 30\n\
        INFO max_memory 671088640\n\
        INFO rule 1\nINFO thread_num 2\nINFO game_type 3\nINFO folder a:b\n\
        INFO time_left 4000\nBOARD\n7,7,1\n0,0,2\nDONE";
    let log = scratch.read("log");
    assert!(log.contains(first_game), "{log}");
}

#[test]
fn renju_is_drawn_at_200_stones() {
    let scratch = Scratch::new();
    // 198 stones in which no row grows beyond two, then the stand-ins' two.
    let colour = |at: usize| (at % 15 / 2 + at / 15) % 2;
    let [black, white] = [0, 1].map(|wanted| (0..225).filter(move |&at| colour(at) == wanted));
    let name = |at: usize| format!("{}{}", char::from(b'a' + (at % 15) as u8), at / 15 + 1);
    scratch.write(
        "openings",
        &black.zip(white).take(99).map(|(b, w)| name(b) + &name(w)).collect::<String>(),
    );
    assert_eq!(
        counts(&scratch.play(&["plain", "plain"], "--rule renju --out out").json()),
        [0, 2, 0, 0]
    );
    assert_eq!(field(&scratch.games("out"), "detail"), ["drawn at 200 stones"; 2]);
}

#[test]
fn swap2_gives_each_brain_the_colour_that_it_chose() {
    // A opens. The digits are the stones that a brain adds to 0, 3 and 5.
    for (a, b, black) in
        [("300", "300", "B"), ("300", "310", "A"), ("300", "320", "A"), ("301", "320", "B")]
    {
        let scratch = Scratch::new();
        let habits = [a, b].map(|steps| format!("swap2:{steps}"));
        let summary = scratch
            .play(&[&habits[0], &habits[1]], "--swap2 --name 1:A --name 2:B --out out")
            .json();
        assert_eq!(field(&scratch.games("out"), "reason"), ["five"; 2], "{summary}");
        assert_eq!(scratch.games("out")[0]["black"], black, "{a} and {b}");
    }
}

#[test]
fn the_sequential_test_stops_by_itself_and_stays_stopped() {
    let scratch = Scratch::new();
    for (habits, accepted) in [(["plain", "crash"], "H1"), (["crash", "plain"], "H0")] {
        let run = || {
            scratch.play(&habits, &format!("--sprt -20,20 --games 1000 --out {accepted}")).json()
        };
        let summary = run();
        assert_eq!(summary["sprt"]["accepted"], accepted);
        assert!((10..60).contains(&summary["games"].as_u64().unwrap()), "{summary}");
        assert_eq!(run(), summary);
    }
}

#[test]
fn a_gauntlet_tests_each_opponent_and_stops_for_each_by_itself() {
    let (scratch, habits) = (Scratch::new(), ["plain", "crash", "plain"]);
    let summary = scratch.play(&habits, "--gauntlet --sprt -20,20 --games 60").json();
    let [weak, equal] = [0, 1].map(|at| &summary["pairings"][at]);
    assert!(weak["sprt"]["accepted"] == "H1" && weak["wins"].as_u64() < Some(60), "{weak}");
    assert!(equal["sprt"]["accepted"].is_null() && equal["pairs"][2] == 30, "{equal}");
    assert!(scratch.play(&habits, "--sprt 0,5").error().contains("--gauntlet"));
}

#[test]
fn pairs_that_one_colour_won_twice_are_counted() {
    let scratch = Scratch::new();
    // The side to move wins at a1: Black once, and White in two openings.
    scratch.write("openings", "b1h8c1h10d1h12e1j8\nh8b1h10c1h12d1j8e1j10\nh8a2h10a3h12a4j8a5j10");
    let colours =
        json!({"black_wins": 2, "white_wins": 4, "black_won_twice": 1, "white_won_twice": 2});
    assert_eq!(scratch.play(&["plain", "plain"], "--games 6 --out out").json()["colours"], colours);
    let text = String::from_utf8(scratch.shisan("report out").output().unwrap().stdout).unwrap();
    assert!(text.contains("Black won 2 games and White 4; one colour won twice in 3 of 3 pairs"));
}

#[test]
fn the_real_brain_plays_from_a_path_with_spaces_on_built_in_openings() {
    let scratch = Scratch::new();
    let brain = scratch.path(&format!("pbrain-my brain{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(env!("CARGO_BIN_EXE_pbrain-shisan"), &brain)
        .or_else(|_| std::fs::copy(env!("CARGO_BIN_EXE_pbrain-shisan"), &brain).map(drop))
        .unwrap();
    let mut command =
        scratch.shisan("match --json --rule caro --games 4 --nodes 2000 --turn-ms 60000");
    let summary = command.arg(brain).arg(crate::stand_in::command("plain")).json();
    assert_eq!(
        (counts(&summary), &summary["brains"][0]["name"]),
        ([4, 0, 0, 0], &json!("my brain"))
    );
}

#[test]
fn wrong_options_are_explained() {
    for (options, cause) in [
        ("--games 3", "--games must be even"),
        ("--threads 3:2", "there is no brain 3"),
        ("--shard 0/2", "shares are numbered from 1 to 2"),
        ("--sprt 5,0", "ELO0 must be less than ELO1"),
        ("--increment-ms 5", "--increment-ms needs --match-ms"),
        ("--adjudicate-draws 1", "at least 2 moves"),
        ("--log", "--out"),
        ("--info level", "is not KEY=VALUE"),
        ("--size 5", "cannot read openings from openings: line 1"),
    ] {
        let error = Scratch::new().play(&["plain", "plain"], options).error();
        assert!(error.contains(cause), "{error}");
    }
}
