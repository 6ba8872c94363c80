//! `shisan analyze` on many games, its annotated SGF, its excuses and its stream.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use super::{Folder, assert_has};

const QUICK: &str = "--nodes 500 --threads 1";
/// Black's ninth move misses the only five, and White then makes one.
const MOVES: &str = ";B[aa];W[ac];B[ba];W[bc];B[ca];W[cc];B[da];W[dc];B[gg]C[mine];W[ec]";

fn game(facts: &str) -> String {
    format!("(;RU[0]SZ[7]{facts}{MOVES})\n")
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn files_a_folder_and_a_collection_give_the_same_summary() {
    let folder = Folder::new();
    let games = [game("PB[Ann]PW[Bo]"), game("PB[Bo]PW[Cy]"), game("PB[Ann]")];
    fs::create_dir(folder.0.path().join("games")).unwrap();
    for (name, text) in ["a.sgf", "b.SGF", "c.sgf"].iter().zip(&games) {
        folder.write(&format!("games/{name}"), text);
    }
    folder.write("games/notes.md", "no game");
    folder.write("all.sgf", &games.concat());
    let review = |what: &str| folder.json(&format!("analyze {what} --from 9 {QUICK}"));
    let all = review("all.sgf");
    let players = &all["players"];
    assert_eq!(column(players, "name"), json!(["Ann", "Bo", "Cy", "White"]));
    assert_eq!(column(players, "games"), json!([2, 2, 1, 1]));
    assert_eq!(column(players, "mean_cost"), json!([1.0, 0.5, 0.0, 0.0]));
    assert_eq!(column(players, "best_moves"), json!([0, 1, 1, 1]));
    assert_eq!(column(&column(players, "remarks"), "missed_win"), json!([2, 1, 0, 0]));
    assert_eq!(column(&all["games"], "game"), json!([1, 2, 3]));
    assert_eq!(&review("games")["players"], players);
    assert_eq!(&review("games/a.sgf games/b.SGF games/c.sgf")["players"], players);
    assert_eq!(column(&review("all.sgf --player cY")["games"], "game"), json!([2]));
    // What scripts of release 0.1 read.
    assert_eq!(all["moves"], review("all.sgf --game 1")["moves"]);

    let streamed = lines(&folder.run(&format!("analyze games --from 9 {QUICK} --stream")).unwrap());
    assert_eq!(column(&streamed.clone().into(), "black"), json!(["Ann", "Bo", "Ann", null]));
    assert_eq!(&streamed[3]["players"], players);
    let told = folder.run(&format!("analyze all.sgf --from 9 {QUICK}")).unwrap();
    assert_has(
        &told,
        "all.sgf, game 2: Bo (Black) against Cy (White), Freestyle 7x7\n  9. Black g7",
    );
    assert_has(&told, "\nBo       2       2       50%    50.0 ");
}

#[test]
fn a_damaged_game_is_named_and_the_others_are_reviewed() {
    let folder = Folder::new();
    folder.write("a.sgf", &["(;B[hh];W[hh])".into(), game("PB[Ann]")].concat());
    folder.write("b.sgf", "(;B[hh]");
    let output = folder.command(&format!("analyze . {QUICK} --from 9")).output().unwrap();
    let [told, warned] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert_has(&told, "a.sgf, game 2: Ann (Black)");
    assert_has(&warned, "a.sgf: line 1: move 2: h8 is occupied");
    assert_has(&warned, "b.sgf: line 1: the file ends before");
    assert_eq!(output.status.code(), Some(1));
    for (arguments, cause) in [
        ("a.sgf gone.sgf", "there is no file or folder gone.sgf"),
        ("h8 i9", "moves go into one argument"),
        ("a.sgf --player Bo", "there is no game of Bo"),
        ("a.sgf --game 2 --from 11", "the game ends at move 10"),
        (". --html page.html", "--html is for one game"),
        (". --sgf a.sgf --force", "a.sgf is the game file itself"),
        (". --sgf b.sgf --force", "b.sgf is the game file itself"),
    ] {
        assert_has(&folder.run(&format!("analyze {arguments}")).unwrap_err(), cause);
    }
}

#[test]
fn annotated_sgf_has_the_game_first_and_the_better_line_beside_it() {
    let folder = Folder::new();
    folder.write("game.sgf", &game(r"PB[A\]n]"));
    let review = format!("analyze . --from 9 {QUICK} --rows bottom --sgf out.sgf");
    folder.run(&review).unwrap();
    let written = folder.read("out.sgf");
    assert_has(&written, r"PB[A\]n]");
    assert_has(
        &written,
        ";W[dc]\n(;B[gg]BM[2]C[mine\nloss in 2, misses a forced win; e7 was better (win in 1)];\
        W[ec]C[win in 1])\n(;B[ea]C[win in 1, better]))\n",
    );
    // It is replaced, and is not taken for one of the folder's games.
    folder.run(&review).unwrap();
    assert_eq!(folder.read("out.sgf"), written);
    assert_has(&folder.run("convert game.sgf out.sgf").unwrap_err(), "--force replaces it");
    folder.write("out.sgf", &written.replace(";W[dc]", "\n;W[dc]"));
    assert_has(&folder.run(&review).unwrap_err(), "--force replaces it");
}

#[test]
fn a_match_folder_is_reviewed_without_its_openings() {
    let (folder, games) = (Folder::new(), include_str!("../data/match-v2/games.jsonl"));
    folder.write("match.json", include_str!("../data/match-v2/match.json"));
    folder.write("games.jsonl", games);
    let stored = &lines(games)[1];
    let review = |rows| {
        let mut all =
            folder.json(&format!("analyze . --game {} --depth 1 --rows {rows}", stored["game"]));
        all["games"][0].take()
    };
    let (top, bottom) = (review("top"), review("bottom"));
    assert_eq!(column(&top["moves"], "move"), stored["moves"]);
    assert_eq!(top["black"], stored["black"]);
    let excuses = column(&top["moves"], "excuse");
    let given = excuses.as_array().unwrap().iter().take_while(|it| *it == "prescribed").count();
    assert_eq!(given, stored["opening_moves"]);
    let row = |review: &Value| review["moves"][1]["move"].as_str().unwrap()[1..].parse::<u64>();
    assert_eq!(row(&top).unwrap() + row(&bottom).unwrap() - 1, top["size"]);
}

/// The first letter of each move's excuse, or a dash. No move that has one may be blamed.
fn excuses(file: &str, more: &str) -> String {
    let folder = Folder::new();
    folder.write("game", file);
    let review = folder.json(&format!("analyze game --depth 1 --threads 1{more}"));
    let letters = review["moves"].as_array().unwrap().iter().map(|it| {
        assert!(it["excuse"].is_null() || it["remark"].is_null(), "{it}");
        it["excuse"].as_str().map_or("-", |excuse| &excuse[..1])
    });
    letters.collect()
}

#[test]
fn moves_are_excused_by_what_their_file_shows() {
    let moves = ";B[aa];W[hh];B[oo];W[ig];B[ao];W[gg]";
    for (file, expected) in [
        (format!("(;{moves})"), "------"),
        (format!("(;SW[False]5A[]{moves})"), "bbb---"),
        (format!("(;SW[True]5A[gi]{moves})"), "bbbbb-"),
        (format!("(;RU[Taraguchi-10]{moves})"), "bbbbb-"),
        (format!("(;RU[Gomoku - Swap]{moves})"), "bbb---"),
        (format!("(;RU[Gomoku - Pro]{moves})"), "p-p---"),
        (format!("(;RU[Renju]{moves})"), "------"),
        (format!("(;RU[RIF]AB[ab]{moves})"), "------"),
        // Suisei, which loses.
        ("(;RU[Renju];B[hh];W[ig];B[fj];W[aa])".into(), "bbb-"),
        ("(;RU[0];B[hh];W[ig];B[fj];W[aa])".into(), "----"),
        ("(;QPR[aa,hh,oo];QSLW[ig];B[ao])".into(), "bbb--"),
        ("[Black \"a\"]\n1. a1 h8 2. o15 i9 3. a15 white 4. -- g9".into(), "bbbbb-"),
        ("Piskvorky 15x15, 11:11, 0\n1,1,0\n8,8,0\n9,9,20\n3,3,0\n".into(), "pp--"),
    ] {
        assert_eq!(excuses(&file, ""), expected, "{file}");
    }
    assert_eq!(excuses(&format!("(;RU[RIF]{moves})"), " --opening long-pro"), "p-p---");
    let folder = Folder::new();
    folder.write("all.sgf", &format!("(;{moves})(;RU[0]{moves})"));
    let games = &folder.json("analyze all.sgf --opening swap2 --depth 1")["games"];
    assert_eq!(column(games, "rule"), json!(["exact-five", "freestyle"]));
    assert_eq!(games[1]["moves"][4]["excuse"], "balancing");
}

#[test]
fn a_stream_has_a_line_for_each_iteration_and_ends_with_its_reader() {
    let folder = Folder::new();
    let streamed = lines(&folder.run("analyze h8i9 --depth 4 --threads 1 --stream").unwrap());
    let steps = streamed.iter().map(|it| json!([it["lines"][0]["depth"], it["final"]]));
    assert_eq!(
        Value::from_iter(steps),
        json!([[1, false], [2, false], [3, false], [4, false], [4, true]])
    );
    assert_eq!(streamed[4]["lines"], folder.json("analyze h8i9 --depth 4 --threads 1")["lines"]);

    let mut endless = folder.command("analyze h8i9 --stream --memory-mb 40");
    let mut child = endless.stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_has(&first.unwrap().unwrap(), r#""final":false"#);
    assert_eq!(child.wait().unwrap().code(), Some(141));
}
