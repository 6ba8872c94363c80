//! The files that a match leaves.

use crate::harness::{Run, Scratch, counts};

#[test]
fn a_game_is_written_for_piskvork_and_as_sgf_with_names_as_plain_text() {
    let scratch = Scratch::new();
    let (black, white) = (r#"a];B[aa]\ "é""#, "3,4,5");
    scratch.write("openings", "h8i9\n");
    let mut command = scratch.play(&["plain", "crash"], "--rule renju --out out");
    command.args(["--name", &format!("1:{black}"), "--name", &format!("2:{white}")]).json();

    let game = &scratch.games("out")[0];
    assert_eq!([&game["black"], &game["white"], &game["winner"]], [black, white, "black"]);
    let times = game["times_ms"].as_array().unwrap();
    let points = ["8,8", "9,9", "1,1", "2,1", "3,1", "4,1", "5,1"];
    let moves: String =
        points.iter().zip(times).map(|(point, ms)| format!("{point},{ms}\r\n")).collect();
    let psq = format!("Piskvorky 15x15, 0:0, 0\r\n{moves}{black}\r\n\"3,4,5\"\r\n-1\r\n");
    assert_eq!(scratch.read("out/games/000001.psq"), psq + "Shisan,renju\r\n");

    let sgf = scratch.read("out/games/000001.sgf");
    assert!(sgf.contains(r#"SZ[15]RU[4]GN[1]PB[a\];B[aa\]\\ "é"]PW[3,4,5]RE[B+F]"#), "{sgf}");
    let moves = ";B[hh]C[opening move];W[ii]C[opening move];B[aa];W[ba];B[ca];W[da];B[ea])";
    assert!(sgf.replace('\n', "").ends_with(moves), "{sgf}");
    let review = scratch.shisan("analyze out/games/000001.sgf --nodes 100 --json").json();
    let is_excused = |at: usize| review["moves"][at]["excuse"] == "prescribed";
    assert_eq!([0, 1, 2].map(is_excused), [true, true, false]);
}

#[test]
fn a_version_1_folder_opens_whole() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/match-v1");
    let summary = Scratch::new().shisan("report --json").arg(sample).json();
    assert_eq!((counts(&summary), &summary["pairs"][4]), ([4, 0, 0, 0], &2.into()));
}

#[cfg(unix)]
#[test]
fn a_version_1_folder_resumes() {
    let (scratch, brain) = (Scratch::new(), env!("CARGO_BIN_EXE_pbrain-shisan"));
    std::os::unix::fs::symlink(brain, scratch.path("pbrain-shisan")).unwrap();
    // The sample as it was after its first pair, had this build of the brain played it.
    let checksum = crc32fast::hash(&std::fs::read(brain).unwrap()).to_string();
    let header = include_str!("../data/match-v1/match.json").replace("1758273861", &checksum);
    let log = include_str!("../data/match-v1/games.jsonl");
    let first_pair = String::from_iter(log.split_inclusive('\n').take(2));
    scratch.write("match.json", &header);
    scratch.write("games.jsonl", &first_pair);
    scratch.write("openings", "d6g6g8\nj7h8g9");

    let mut command = scratch.shisan(
        "match ./pbrain-shisan ./pbrain-shisan --rule renju --games 4 --nodes 3000 \
        --info 2:level=3 --openings openings --out . --json --name 1:Strong",
    );
    assert_eq!(command.args(["--name", "2:3,4 weak"]).json()["games"], 4);
    assert!(scratch.read("games.jsonl").starts_with(&first_pair));
    assert_eq!(scratch.read("match.json"), header);
}

#[test]
fn a_version_2_folder_opens_whole() {
    let (scratch, sample) =
        (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/match-v2"));
    let summary = scratch.shisan("report --json --html page").arg(sample).json();
    assert_eq!(counts(&summary), [4, 0, 0, 0]);
    let page = scratch.read("page");
    for kept in [
        r#""increment_ms":20"#,
        r#""dir":"weak""#,
        r#""moves":40"#,
        "adjudicated-win",
        "{\"mate\":",
        "no weights",
    ] {
        assert!(page.contains(kept), "{kept}");
    }
}

#[test]
fn a_folder_from_a_later_release_is_refused_by_its_version() {
    let scratch = Scratch::new();
    scratch.write("match.json", r#"{"version": 4}"#);
    assert!(scratch.shisan("report .").error().contains("it has version 4"));
}

#[test]
fn made_openings_are_repeatable_and_can_be_played() {
    let scratch = Scratch::new();
    let make = || {
        scratch
            .shisan("openings --rule renju --size 11 --count 3 --nodes 2000 --games 3")
            .output()
            .unwrap()
            .stdout
    };
    let text = String::from_utf8(make()).unwrap();
    assert_eq!((text.lines().count(), text.as_bytes()), (3, &make()[..]));
    scratch.write("openings", &text);
    assert_eq!(scratch.play(&["plain", "plain"], "--rule renju --size 11").json()["games"], 2);
}
