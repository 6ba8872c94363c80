//! What `book import`, `export` and `merge` do and say where files differ, transpose or are damaged.

use std::fs;

use crate::{Folder, OPEN_THREE, after, assert_has};

fn import(folder: &Folder, nodes: &str, book: &str) -> String {
    folder.write("in.sgf", format!("(;RU[0]{nodes})"));
    folder.run(&format!("book import in.sgf --book {book}"))
}

#[test]
fn a_corrected_file_takes_effect_and_each_conflict_is_shown() {
    let folder = Folder::new();
    import(&folder, ";B[hh]C[good]LB[ig:W7][hg:A];W[ig]", "a.db");
    let corrected = ";B[hh]C[bad]LB[ig:L8][hg:B];W[ig]";
    let told = import(&folder, corrected, "a.db");
    for line in [
        "in.sgf, h8 i7: L8 replaces the book's W7.",
        "in.sgf, h8, on h7: label B replaces the book's label A.",
        "in.sgf, h8: different comments are joined.",
        "in.sgf is imported. Conflicts: 3 (rows from the top). Positions: 3.",
    ] {
        assert_has(&told, line);
    }
    let shown = folder.json("book show h8 --book a.db");
    assert_eq!([&shown["moves"][0]["label"], &shown["comment"]], ["B", "good\nbad"]);
    assert_eq!(shown["moves"][1]["claimed"]["result"], "loss");
    assert_eq!(import(&folder, corrected, "a.db"), "in.sgf is imported. Positions: 3.\n");
}

#[test]
fn where_lines_of_one_file_transpose_the_first_counts_and_the_other_is_shown() {
    let folder = Folder::new();
    let lines = "(;B[hh];W[ig]LB[kh:W7];B[kh]LB[aa:A])(;B[kh];W[ig]LB[hh:L8];B[hh]LB[aa:B])";
    let told = import(&folder, lines, "a.db");
    assert_has(&told, "k8 i7 h8: the file says W7 first, so its L8 is left out.");
    assert_has(&told, "on a1: the file says label A first, so its label B is left out.");
    assert_eq!(folder.json("book show k8i7 --book a.db")["moves"][0]["claimed"]["result"], "win");
}

#[test]
fn a_claim_against_a_proof_is_shown_and_the_proof_stays() {
    let folder = Folder::new();
    folder.run(&format!("solve {OPEN_THREE} --move g8 --book a.db"));
    let line = ";B[hh];W[aa];B[ih];W[oa];B[jh];W[ao]LB[gh:L8]";
    assert_has(&import(&folder, line, "a.db"), "L8 is claimed, but W3 is proved and stays");
    let moves = folder.book("a.db").moves(&after(OPEN_THREE)).unwrap();
    assert_eq!(moves[0].value().unwrap().figure(), "w3");
}

#[test]
fn a_merge_shows_what_it_leaves_out() {
    let folder = Folder::new();
    import(&folder, ";B[hh]C[one]LB[ig:W7][hg:A][jf:53%]", "a.db");
    import(&folder, ";B[hh]C[two]LB[ig:L8][hg:B][jf:W9]", "b.db");
    let told = folder.run("book merge b.db --book a.db");
    for text in [
        "the book's W7 stays, and L8 is left out",
        "the book's label A stays, and label B is left out",
        "W9 replaces the book's 53%",
        "different comments are joined",
        "b.db is merged. Conflicts: 4 ",
    ] {
        assert_has(&told, text);
    }
}

#[test]
fn an_export_says_where_a_transposed_line_goes_on() {
    let folder = Folder::new();
    import(&folder, "(;B[hh];W[ig];B[kh];W[aa])(;B[kh];W[ig];B[hh])(;B[eh];W[gg];B[hh])", "a.db");
    for name in ["a.sgf", "a.lib"] {
        folder.run(&format!("book export {name} --rows bottom --book a.db"));
        let text = String::from_utf8_lossy(&fs::read(folder.path(name)).unwrap()).into_owned();
        let remark = "Shisan: this line goes on at h8 i9 k8 (rows from the bottom)";
        assert_eq!(text.matches(remark).count(), 1, "{text}");
        assert_has(&text, "goes on at k8 (rows from the bottom), turned or mirrored");
    }
}

#[test]
fn a_file_of_which_nothing_or_only_a_part_is_read_is_not_called_imported() {
    let folder = Folder::new();
    folder.write("good.sgf", "(;RU[0];B[aa])");
    for (nodes, verdict) in [
        ("", "it has no moves that can be read"),
        (";B[zz];W[hh]", "it has no moves that can be read; line 1: "),
        (";B[hh];W[hh]", "could be read only in part"),
        (";B[hh];XY[ii]", "could be read only in part"),
        (";B[hh]LB[zz:A]", "could be read only in part"),
    ] {
        folder.write("in.sgf", format!("(;RU[0]{nodes})"));
        let told = folder.fail("book import good.sgf in.sgf --book a.db");
        assert_has(&told, verdict);
        assert!(
            told.contains("good.sgf is imported") && !told.contains("in.sgf is imported"),
            "{told}"
        );
    }
}

#[test]
fn the_comments_of_many_games_on_one_position_are_each_kept_once() {
    let folder = Folder::new();
    let comments = Vec::from_iter((0..20_000).map(|it| format!("game {}\nwon", it % 15_000)));
    let games = comments.iter().map(|it| format!("(;RU[0]C[a game];B[hh]C[{it}])"));
    folder.write("in.sgf", String::from_iter(games));
    for _ in 0..2 {
        assert_has(&folder.run("book import in.sgf --book a.db"), "are not kept: 20000.");
        let comment = folder.book("a.db").entry(&after("h8")).unwrap().unwrap().comment;
        assert!(comment == comments[..15_000].join("\n"));
    }
}

#[test]
fn text_around_a_game_is_mentioned_and_is_no_failure() {
    let folder = Folder::new();
    folder.write("in.sgf", "(;RU[0];B[hh])\nplayed on a train");
    let told = folder.run("book import in.sgf --book a.db");
    assert_has(
        &told,
        "is outside the game, and is left out.\nin.sgf has all its moves in the book, but",
    );
}

#[test]
fn a_problem_that_was_set_up_outlasts_the_deletion_of_a_line_into_it() {
    let folder = Folder::new();
    import(&folder, "AB[hh][jh]AW[ig]PL[W]C[problem];W[ii];B[kk]", "imported.db");
    folder.run("book merge imported.db --book merged.db");
    folder.run("analyze --black h8,j8 --white i7 --lines 1 --nodes 500 --book searched.db");
    for name in ["imported.db", "merged.db", "searched.db"] {
        // The empty board will be all that is left of the line.
        folder.book(name).set_comment(&after(""), "root").unwrap();
        let before = folder.book(name).count().unwrap();
        import(&folder, ";B[hh];W[ig];B[jh]", name);
        let book = folder.book(name);
        book.prune(&after(""), |_| true, false).unwrap();
        assert_eq!(book.count().unwrap(), before, "{name}");
    }
}
