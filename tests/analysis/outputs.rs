//! The rule for replacing files, for every command that writes one.

use std::fs;

use fastrand::Rng;

use crate::{Folder, assert_has};

const WON: &str = "g8a1h8o1i9a15i10o15";

#[test]
fn an_output_is_replaced_until_any_byte_of_it_is_changed() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(1));
    folder.write("game.txt", "h8i9j10");
    folder.write("match.json", include_str!("../data/match-v1/match.json"));
    folder.write("games.jsonl", include_str!("../data/match-v1/games.jsonl"));
    folder.run("book import game.txt --rule 0 --book b.db").unwrap();
    for (command, name) in [
        ("analyze game.txt --nodes 100 --threads 1 --sgf", "review.sgf"),
        ("analyze game.txt --nodes 100 --threads 1 --html", "review.html"),
        (&format!("solve {WON} --threads 1 --proof"), "proof.sgf"),
        ("solve h8a1i8a15j8o1 --deep --threads 1 --proof", "deep.sgf"),
        ("convert game.txt", "game.sgf"),
        ("convert game.txt", "game.psq"),
        ("convert game.txt --tree", "tree.sgf"),
        ("book export --book b.db", "book.sgf"),
        ("report . --html", "report.html"),
    ] {
        let (command, path) = (format!("{command} {name}"), folder.0.path().join(name));
        folder.run(&command).unwrap();
        folder.run(&command).unwrap();
        let written = fs::read(&path).unwrap();
        for _ in 0..12 {
            let (mut changed, at) = (written.clone(), rng.usize(..written.len()));
            match rng.u8(..4) {
                0 => changed[at] ^= rng.u8(1..),
                1 => drop(changed.splice(at..at, *b"C[mine]")),
                2 => _ = changed.remove(at),
                _ => changed.extend(b"mine"),
            }
            fs::write(&path, &changed).unwrap();
            assert_has(&folder.run(&command).unwrap_err(), "--force replaces it");
            assert_eq!(fs::read(&path).unwrap(), changed, "{command}");
        }
        folder.run(&format!("{command} --force")).unwrap();
    }
}

#[test]
fn not_even_force_replaces_the_book_a_match_or_another_output() {
    let folder = Folder::new();
    folder.write("game.txt", "h8i9");
    folder.write("match.json", include_str!("../data/match-v1/match.json"));
    folder.write("games.jsonl", include_str!("../data/match-v1/games.jsonl"));
    folder.run("book import game.txt --rule 0 --book b.sgf").unwrap();
    let contents = || {
        ["b.sgf", "match.json", "games.jsonl"].map(|it| fs::read(folder.0.path().join(it)).unwrap())
    };
    let before = contents();
    for (command, cause) in [
        ("analyze h8i9 --review --book b.sgf --html ./b.sgf", "is the book"),
        ("analyze game.txt game.txt --book b.sgf --sgf b.sgf", "is the book"),
        ("analyze h8i9 --review --book new.db --sgf new.db", "is the book"),
        (&format!("solve {WON} --book b.sgf --proof b.sgf"), "is the book"),
        ("book export b.sgf --book b.sgf", "is the book"),
        ("analyze h8i9 --review --html out --sgf ./out", "is another output"),
        ("report . --html games.jsonl", "is a file of the match"),
        ("analyze . --sgf match.json", "is a file of the match"),
    ] {
        assert_has(&folder.run(&format!("{command} --force")).unwrap_err(), cause);
    }
    assert_eq!(contents(), before);
}

#[test]
fn a_verdict_shows_the_position_that_was_proved() {
    let folder = Folder::new();
    folder.write("win.sgf", "(;SZ[15]RU[0]PROOF[2]RE[B+]AB[eh][fh][gh][ih]PL[B];B[hh])");
    assert_has(
        &folder.run("verify win.sgf").unwrap(),
        "where Black has e8 f8 g8 i8 and White has no stone.",
    );
    let json: serde_json::Value =
        serde_json::from_str(&folder.run("verify win.sgf --json").unwrap()).unwrap();
    let expected = serde_json::json!([["e8", "f8", "g8", "i8"], [], "black", "h8"]);
    assert_eq!(
        serde_json::json!([json["black"], json["white"], json["to_move"], json["move"]]),
        expected
    );
}
