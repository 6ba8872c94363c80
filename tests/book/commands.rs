//! `shisan book`, and `--book` in `analyze` and `solve`.

use std::fs;

use serde_json::{Value as Json, json};

use crate::{Folder, OPEN_THREE, TWO_TWOS, assert_has};

const LIBRARY: &str = "(;RU[4]C[根];B[hh]LB[ig:A][aa:alone][hg:W7]\
    (;W[ig]C[two\nlines];B[ii](;W[gg])(;W[];B[jj]))(;W[hg]))";

fn moves(shown: &Json) -> Vec<&str> {
    shown["moves"].as_array().unwrap().iter().map(|it| it["move"].as_str().unwrap()).collect()
}

#[test]
fn analysis_is_kept_and_the_deeper_one_is_shown_next_time() {
    let folder = Folder::new();
    let analyze = |rest: &str| folder.json(&format!("analyze {rest} --threads 1 --book a.db"));
    let deep = analyze("h8i9k8 --depth 6");
    assert_eq!(deep["book"]["found"]["line"], deep["lines"][0]["line"]);
    assert_eq!(deep["book"]["moves"].as_array().unwrap().len(), 3);
    assert_eq!(analyze("k8i9h8 --depth 2")["book"]["found"], deep["book"]["found"]);
    assert_eq!(moves(&folder.json("book show --book a.db")), ["h8", "k8"]);
    assert_has(&folder.run("book show --rule renju --book a.db"), "only Freestyle 15x15");

    let chosen = analyze("h8i9 --moves a1 --depth 2");
    assert!(chosen["book"]["found"].is_null() && moves(&chosen["book"]).contains(&"a1"));
}

#[test]
fn a_review_takes_what_the_book_has_deeper_and_adds_the_rest() {
    let folder = Folder::new();
    let deep = folder.json("analyze h8i9 --depth 7 --threads 1 --book a.db");
    let review = folder.json("analyze h8i9a1 --review --depth 1 --book a.db");
    assert_eq!(review["moves"][2]["best"]["line"], deep["lines"][0]["line"]);
    assert_eq!(folder.json("book show h8i9a1 --book a.db")["found"]["depth"], 1);
}

#[test]
fn a_solved_position_is_answered_from_the_book_unless_its_proof_is_wanted() {
    let folder = Folder::new();
    let solve = |rest: &str| folder.json(&format!("solve {rest} --book a.db"));
    for (question, result) in [(&*format!("{TWO_TWOS} --move i8"), "win"), ("h8a1", "none")] {
        let (first, again) = (solve(question), solve(question));
        assert_eq!([&first["from_book"], &again["from_book"]], [false, true]);
        assert_eq!((&again["result"], &again["line"]), (&json!(result), &first["line"]));
    }
    assert_eq!(solve(&format!("{TWO_TWOS} --move b2"))["result"], "none");
    assert_eq!(solve(TWO_TWOS)["line"][0], "i8");
    assert_eq!(solve(&format!("{TWO_TWOS} --proof win.sgf"))["from_book"], false);
    folder.run("verify win.sgf");

    folder.write("suite.tsv", "black\twhite\tto_move\nh8 i8 j8\ta1 o1 a15\tblack\n");
    assert_eq!([(); 2].map(|()| solve("--suite suite.tsv")["from_book"].clone()), [false, true]);
    assert_has(&folder.run(&format!("book show {OPEN_THREE} --book a.db")), "win in 3   proved");
}

#[test]
fn another_books_proofs_are_claims_unless_it_is_trusted() {
    let folder = Folder::new();
    folder.run(&format!("solve {OPEN_THREE} --book theirs.db"));
    let win = json!({ "result": "win", "plies": 3, "win_rate": 1.0 });
    folder.run("book merge theirs.db --book a.db");
    let shown = folder.json(&format!("book show {OPEN_THREE} --book a.db"));
    assert_eq!([&shown["found"], &shown["claimed"]], [&Json::Null, &win]);
    assert_eq!(folder.json(&format!("solve {OPEN_THREE} --book a.db"))["from_book"], false);

    folder.run("book merge theirs.db --trust --book b.db");
    assert_eq!(folder.json(&format!("solve {OPEN_THREE} --book b.db"))["from_book"], true);
    assert_has(&folder.fail("book merge b.db --book ./b.db"), "b.db is the book itself");
}

#[test]
fn a_library_comes_back_through_both_formats() {
    let folder = Folder::new();
    folder.write("in.sgf", LIBRARY);
    assert_has(&folder.run("book import in.sgf --book a.db"), "Positions: 8.");
    let shown = folder.json("book show h8 --rule renju --rows bottom --book a.db");
    assert_eq!(moves(&shown), ["h9", "i9", "a15"]);
    assert_eq!(shown["moves"][0]["claimed"]["plies"], 7);
    assert_eq!([&shown["moves"][1]["label"], &shown["moves"][1]["comment"]], ["A", "two\nlines"]);

    assert_has(&folder.run("book export a.lib --rule renju --book a.db"), "8 of the book's 8");
    assert_has(&folder.fail("book import a.lib --book b.db"), "it names no rule");
    folder.run("book import a.lib --rule renju --book b.db");
    for name in ["a", "b"] {
        folder.run(&format!("book export {name}.sgf --rule renju --book {name}.db"));
        assert_eq!(
            fs::read_to_string(folder.path(&format!("{name}.sgf")))
                .unwrap()
                .trim_end()
                .replace('\n', " "),
            "(;CA[UTF-8]FF[4]GM[4]SZ[15]RU[4]C[根] ;B[hh]LB[aa:alone][hg:W7][ig:A] (;W[hg]) \
            (;W[ig]C[two lines];B[ii] (;W[gg]) (;W[];B[jj])))"
        );
    }
    let part = "book export part.sgf h8i9 --rule renju --rows bottom --book a.db";
    assert_has(&folder.run(part), "5 of the book's 8");
    assert_has(&fs::read_to_string(folder.path("part.sgf")).unwrap(), ";B[hh];W[ig]C[two");
    folder.write(
        "part.sgf",
        fs::read_to_string(folder.path("part.sgf")).unwrap().replace("two", "my"),
    );
    assert_has(&folder.fail(part), "--force replaces it");
}

#[test]
fn growing_in_two_runs_searches_no_position_twice() {
    let folder = Folder::new();
    let grow = |rest: &str| {
        let told = folder.run(&format!("book grow {rest} --threads 1 --lines 2 --book a.db"));
        Vec::from_iter(told.lines().map(|line| line.split('\t').nth(1).unwrap_or(line).to_owned()))
    };
    let mut searched = [(); 2].map(|()| grow("h8i9 --depth 3 --positions 4")).concat();
    assert_eq!(searched[0], "h8i9");
    searched.sort();
    searched.dedup();
    assert_eq!(searched.len(), 8);
    assert_eq!(grow("h8i9 --depth 4 --positions 1"), ["h8i9"]);
    assert_eq!(
        grow(&format!("{OPEN_THREE} --depth 3")),
        [OPEN_THREE, "No line is left that is undecided."]
    );
}
