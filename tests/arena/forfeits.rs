//! Each way to forfeit costs that game, is recorded, and lets the match go on.

use crate::harness::{Run, Scratch, counts};

#[track_caller]
fn assert_forfeits(habit: &str, options: &str, reason: &str, detail: &str) {
    let scratch = Scratch::new();
    let summary = scratch
        .play(&[habit, "plain"], &format!("--out out --name 1:Bad --jobs 2 {options}"))
        .json();
    assert_eq!(counts(&summary), [0, 0, 2, 2], "{habit}");
    assert_eq!(summary["brains"][0]["forfeit_reasons"][reason], 2, "{summary}");
    assert_eq!(summary["brains"][1]["forfeits"], 0);
    for game in scratch.games("out") {
        assert!(game["detail"].as_str().unwrap().starts_with(&format!("Bad {detail}")), "{game}");
    }
}

/// Only the first brain's clocks are short.
const HURRY: &str = "--turn-ms 60000 --time-odds 1:0.02 --tolerance-ms 300";

#[test]
fn a_crash() {
    assert_forfeits("crash", "", "crash", "ended (exit");
}

#[test]
fn a_hang() {
    assert_forfeits("hang", HURRY, "time", "gave no reply in 1500 ms");
}

#[test]
fn the_match_clock() {
    assert_forfeits(
        "slow:400",
        "--turn-ms 999000 --match-ms 50000 --time-odds 1:0.02 --tolerance-ms 300",
        "time",
        "gave no reply in",
    );
}

#[test]
fn a_flood() {
    assert_forfeits("flood", "", "flood", "printed");
    assert_forfeits("endless-line", "", "flood", "printed");
}

#[test]
fn nonsense() {
    assert_forfeits(
        "nonsense",
        HURRY,
        "nonsense",
        r#"gave no reply in 1500 ms, only "\u{1b}[2Jmy move"#,
    );
}

#[test]
fn an_illegal_move() {
    assert_forfeits("off-board", "", "illegal", "played -1,300, which is off the board");
    assert_forfeits("occupied", "", "illegal", "played a1, which is occupied");
    assert_forfeits("swap2:444", "--swap2", "illegal", "answered");
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn too_much_memory() {
    assert_forfeits("hoard", "--memory-mb 150", "memory", "used");
}

#[test]
fn a_forbidden_move() {
    // Black's first move is a1, which makes two fives in one opening and two fours in the other.
    for (opening, reason) in [
        ("a2h8a3h10a4h12a5j8b1j10c1j12d1l8e1l10", "five"),
        ("b1h8c1h10d1h12a2j8a3j10a4j12", "forbidden"),
    ] {
        let scratch = Scratch::new();
        scratch.write("openings", opening);
        scratch.play(&["plain", "plain"], "--rule renju --out out").json();
        assert!(scratch.games("out").iter().all(|game| game["reason"] == reason));
    }
}

#[test]
fn lateness_within_the_tolerance_and_ignoring_end_cost_nothing() {
    let summary = Scratch::new()
        .play(&["slow:30", "linger"], "--turn-ms 1 --draw-after 8 --rest-ms 40")
        .json();
    assert_eq!(counts(&summary), [0, 2, 0, 0]);
    assert!(summary["brains"][0]["slowest_ms"].as_u64().unwrap() >= 30);
}

#[test]
fn a_brain_that_cannot_start_is_an_error_before_any_game() {
    let scratch = Scratch::new();
    let missing = scratch.play(&["plain"], "--out out").arg("no-such-brain").error();
    assert!(missing.starts_with("error: cannot start \"no-such-brain\""), "{missing}");
    let refusing = scratch.play(&["plain", "refuse"], "--out out").error();
    assert!(refusing.contains("refused the board with \"ERROR unsupported size\""), "{refusing}");
    assert!(!scratch.path("out").exists());
}
