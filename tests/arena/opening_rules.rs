//! `shisan match --opening`.

use serde_json::{Value, json};

use crate::harness::{Run, Scratch};

/// The first game between two stand-ins that give these replies, and then crash.
fn scripted(scratch: &Scratch, options: &str, scripts: [&str; 2]) -> Value {
    let [a, b] = scripts.map(|script| format!("script:{}", script.replace(' ', "_")));
    scratch.play(&[&a, &b], &format!("--opening {options} --name 1:A --name 2:B --out out")).json();
    scratch.games("out").remove(0)
}

#[test]
fn shisan_plays_every_rule_in_its_dialect() {
    let brain = env!("CARGO_BIN_EXE_pbrain-shisan");
    for (rule, request, name) in [
        ("rif", "OPENING rif", "RIF"),
        ("yamaguchi", "OPENING yamaguchi", "Yamaguchi"),
        ("soosorv-8", "yxsoosorvstep5 ", "Soosõrv-8"),
        ("soosorv-4", "OPENING soosorv-4", "Soosõrv-4"),
        ("tarannikov", "OPENING tarannikov", "Tarannikov"),
        ("taraguchi-10", "OPENING taraguchi-10", "Taraguchi-10"),
        ("pro", "OPENING pro", "Pro"),
        ("long-pro", "OPENING long-pro", "Long Pro"),
        ("swap", "OPENING swap", "Swap"),
        ("swap1", "OPENING swap1", "Swap1"),
        ("swap2", "yxswap2step2", "Swap2"),
    ] {
        let scratch = Scratch::new();
        let options =
            "--games 2 --nodes 500 --draw-after 8 --tolerance-ms 60000 --out out --log --json";
        let summary =
            scratch.shisan(&format!("match --opening {rule} {options}")).args([brain; 2]).json();
        assert_eq!(summary["draws"], 2, "{rule}: {summary}");
        let log = scratch.read("out/games/000002.log");
        assert!(log.contains(&format!("< {request}")) && log.contains("< INFO seed 2"), "{log}");
        assert!(scratch.read("out/games/000001.sgf").contains(&format!("RU[{name}]")));
    }
}

#[test]
fn the_colours_follow_the_swaps_and_two_passes_draw() {
    let scratch = Scratch::new();
    let game = scripted(&scratch, "rif", ["7,7 7,8 9,9/0,0/2,0/PASS", "swap/1,0 2,0/pass"]);
    let steps = ["h8", "h9", "j10", "swap", "a1", "b1", "c1", "c1"];
    assert_eq!(game["opening"], json!({"rule": "rif", "opener": "A", "steps": steps}));
    assert_eq!([&game["black"], &game["winner"], &game["reason"]], ["B", "draw", "two-passes"]);
    assert_eq!(game["moves"], json!(["h8", "h9", "j10", "a1", "c1", "pass", "pass"]));
    let sgf = scratch.read("out/games/000001.sgf");
    assert!(sgf.contains("B[ca]C[Rejected fifth moves: b1 (rows from the top)];W[];B[])"), "{sgf}");
}

#[test]
fn a_step_against_the_rule_forfeits() {
    let soosorv = |lines: &str| lines.replace('+', "MESSAGE SOOSORV ");
    let three = soosorv("+MOVE1 7 7;+MOVE2 7 8;+MOVE3 7 9");
    for (rule, scripts, detail) in [
        (
            "pro",
            ["7,7/9,9", "0,0"],
            "A broke the opening rule: j10 is not outside the central 5x5 square",
        ),
        ("pro", ["7,7 0,0", ""], "A went on with a1 after its turn"),
        ("swap", ["0,0 1,1 2,2", "PASS"], "B broke the opening rule: pass is not possible now"),
        (
            "rif",
            ["7,7 7,8 7,9/6,7 8,7", "STAY 7,6"],
            "A broke the opening rule: i8 is symmetrical to g8",
        ),
        (
            "soosorv-8",
            [&three, &soosorv("+SWAP1 NO/+MOVE4 7 6 9")],
            "B broke the opening rule: 9 offers are not from 1 to 8",
        ),
        ("soosorv-8", [&soosorv("+MOVE3 7 7"), ""], "A left its step unfinished"),
    ] {
        let game = scripted(&Scratch::new(), rule, scripts);
        assert_eq!([&game["reason"], &game["detail"]], ["illegal", detail]);
    }
}

#[test]
fn a_forfeit_is_told_in_the_readers_rows() {
    let scratch = Scratch::new();
    let mut command = scratch.play(
        &["script:7,7/9,9", "script:0,0"],
        "--opening pro --rows bottom --name 1:a1 --out out",
    );
    let told = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(told.contains("game 1: a1 broke the opening rule: j6 is not"), "{told}");
    scratch.shisan("report out --json --html page --rows bottom").json();
    let page = scratch.read("page");
    assert!(
        page.contains("rule: j6 is not")
            && page.contains(r#"["a15","#)
            && page.contains(r#"["h8","a15"]"#)
    );
}

#[test]
fn a_version_3_folder_opens_whole() {
    let (scratch, sample) =
        (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/match-v3"));
    let summary = scratch.shisan("report --json --html page").arg(sample).json();
    let seats = &summary["seats"];
    assert_eq!([&summary["games"], &seats["opener_wins"], &seats["responder_wins"]], [2, 1, 1]);
    assert!(scratch.read("page").contains(r#""rule":"taraguchi-10""#));
}

#[test]
fn a_match_begins_with_a_named_opening() {
    let scratch = Scratch::new();
    let options = "--games 2 --nodes 500 --draw-after 6 --tolerance-ms 60000 --out out --json";
    let brains = [env!("CARGO_BIN_EXE_pbrain-shisan"); 2];
    scratch.shisan(&format!("match --start kagetsu {options}")).args(brains).json();
    let game = scratch.read("out/games/000002.sgf");
    assert!(game.contains("RU[4]"), "{game}");
    assert_eq!(scratch.games("out")[1]["moves"].as_array().unwrap()[..3], ["h8", "h7", "i7"]);
}
