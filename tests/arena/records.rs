//! What a game's record tells of why it ended, and ending it early by what the brains say.

use serde_json::json;

use crate::harness::{Run, Scratch, counts};

#[test]
fn a_crashing_brains_last_words_are_kept_and_shown() {
    let scratch = Scratch::new();
    let output = scratch.play(&["traceback", "plain"], "--out out").output().unwrap();
    let shown = String::from_utf8(output.stderr).unwrap();
    assert!(shown.contains("  | noise 99999\n  | IndexError:  [1m</script>\n"), "{shown}");
    let kept = scratch.games("out")[0]["stderr"].as_str().unwrap().to_owned();
    assert!(
        kept.ends_with("noise 99999\nIndexError:  [1m</script>") && kept.len() < 4200,
        "{kept}"
    );
    assert!(scratch.read("out/games/000001.sgf").contains("IndexError"));

    let error = scratch.play(&["plain", "stillborn"], "").error();
    assert!(error.contains("and wrote: no such module"), "{error}");
}

#[test]
fn the_log_has_both_sides_with_times_and_is_bounded() {
    let scratch = Scratch::new();
    scratch.play(&["plain", "traceback"], "--name 1:A --name 2:B --out out --log").json();
    let log = scratch.read("out/games/000001.log");
    let entries = log.lines().filter(|line| !line.ends_with("lines left out]")).map(|line| {
        let (seconds, entry) = line.trim_start().split_once(' ').unwrap();
        (seconds.parse::<f64>().unwrap(), entry)
    });
    let (times, entries): (Vec<_>, Vec<_>) = entries.unzip();
    for entry in ["A < START 15", "A > OK", "B < 7,7,2", "B > 0,0", "B ! noise 99999", "A < END"] {
        assert!(entries.contains(&entry), "{entry}");
    }
    assert!(times[0] < times[times.len() - 1]);
    assert!(log.contains("lines left out]") && log.len() < (1 << 20) + 100);
}

#[test]
fn each_move_has_its_search_in_the_json_and_the_sgf() {
    let scratch = Scratch::new();
    scratch.play(&["says:-M8", "says:35"], "--out out --draw-after 6").json();
    let searches = &scratch.games("out")[0]["searches"];
    assert_eq!(searches[0], json!(null));
    assert_eq!(searches[1], json!({"score": 35, "depth": 4, "nodes": 900, "line": "a1o15"}));
    assert_eq!(searches[2]["mate"], -8);
    let sgf = scratch.read("out/games/000001.sgf");
    assert!(sgf.contains(";W[aa]C[score +35, depth 4, 900 nodes, line a1o15]"), "{sgf}");
}

#[test]
fn the_real_brains_messages_are_understood() {
    let scratch = Scratch::new();
    let mut command = scratch.play(&["plain"], "--out out --nodes 500 --turn-ms 60000");
    command.arg(env!("CARGO_BIN_EXE_pbrain-shisan")).json();
    let game = &scratch.games("out")[0];
    let (first, last) =
        (&game["searches"][1], game["searches"].as_array().unwrap().last().unwrap());
    assert!(
        first["score"].is_i64() && first["depth"].is_u64() && first["nodes"].is_u64(),
        "{game}"
    );
    assert!(first["line"].as_str().unwrap().starts_with(game["moves"][1].as_str().unwrap()));
    assert_eq!(last["mate"], 1);
}

#[test]
fn a_game_is_adjudicated_only_on_request_and_if_both_brains_agree() {
    for (habits, options, reason, length, results) in [
        (["says:+M9", "says:-M8"], "--adjudicate-wins", "adjudicated-win", 3, [2, 0, 0, 0]),
        (["says:L8", "says:W9"], "--adjudicate-wins", "adjudicated-win", 3, [0, 0, 2, 0]),
        (["says:+M9", "says:-M8"], "", "move-limit", 12, [0, 2, 0, 0]),
        (["says:+M9", "plain"], "--adjudicate-wins", "move-limit", 12, [0, 2, 0, 0]),
        (["says:-20", "says:0"], "--adjudicate-draws 6,20", "adjudicated-draw", 7, [0, 2, 0, 0]),
        (["says:-20", "says:0"], "--adjudicate-draws 6", "move-limit", 12, [0, 2, 0, 0]),
    ] {
        let scratch = Scratch::new();
        let summary = scratch.play(&habits, &format!("--out out --draw-after 12 {options}")).json();
        let game = &scratch.games("out")[0];
        assert_eq!((&game["reason"], counts(&summary)), (&json!(reason), results), "{game}");
        assert_eq!(game["moves"].as_array().unwrap().len(), length);
    }
}
