//! `shisan list` as a game explorer.

use serde_json::json;

use crate::{Folder, assert_has};

/// Kagetsu in three images and two orders of moves, a game of Gomoku, and a damaged game.
const DATABASE: &str = r#"<database>
<rules><rule id="1" name="Taraguchi-10" category="1"/><rule id="2" name="Gomoku" category="2"/></rules>
<players><player id="1" name="Ann"/><player id="2" name="Bo"/><player id="3" name="C&#9;y"/></players>
<tournaments><tournament id="1" start="2024-05-01"/><tournament id="2" start="2019-01-01"/></tournaments>
<games>
<game tournament="2" rule="1" black="1" white="2" bresult="1"><move>h8 h9 i9 a1</move></game>
<game tournament="1" rule="1" black="2" white="1" bresult="0"><move>h8 h9 g9 i10</move></game>
<game tournament="2" rule="1" black="3" white="1" bresult="0.5"><move>i7 h7 h8 g6</move></game>
<game tournament="2" rule="2" black="1" white="3" bresult="0"><move>h8 h9 i9 g10 a1 a1</move></game>
<game tournament="2" rule="1" black="1" white="3" bresult="0"><move>h8 h9 i9 h8</move></game>
</games></database>"#;

fn database() -> Folder {
    let folder = Folder::new();
    folder.write("a.rif", DATABASE);
    folder
}

#[test]
fn each_move_has_its_games_its_score_and_its_latest_players() {
    let output = database().command("list a.rif --start kagetsu --rows bottom").output().unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "move\tlines\tlabel\tcomment\tgames\tscore\tlatest\n\
        g10\t3\t\t\t3\t83.3%\tBo - Ann 2024; Ann - C y 2019; C y - Ann 2019\n\
        a1\t1\t\t\t1\t0.0%\tAnn - Bo 2019\n"
    );
    let told = String::from_utf8(output.stderr).unwrap();
    assert_has(&told, "last sound move: 2.\nGame 4, line 9: move 6: a1 is occupied.\nGame 5,");
    assert_has(&told, "These games mix rules: 1 of Exact Five, 3 of Renju; --only-rule keeps one.");
}

#[test]
fn json_has_the_counts_and_the_filters_choose_the_games() {
    let folder = database();
    let found = folder
        .json("list a.rif h8h9g9 --rows bottom --only-rule renju --player ann --colour white");
    let game = json!({
        "game": 2, "black": "Bo", "white": "Ann", "result": "W+", "date": "2024-05-01",
        "event": null, "rule": "renju", "opening_rule": "taraguchi-10",
    });
    let row = &found["moves"][0];
    let fields = ["move", "games", "wins", "draws", "losses", "score"].map(|key| &row[key]);
    assert_eq!(json!(fields), json!(["i10", 2, 1, 1, 0, 0.75]));
    assert_eq!([&row["latest"][0], &found["moves"][1]], [&game, &json!(null)]);
    assert_eq!(folder.json("list a.rif h8")["damaged"][1]["game"], 5);

    // What nobody has played is an error for people, as in a library, and an empty list for scripts.
    assert_has(&folder.run("list a.rif a2").unwrap_err(), "no line goes on with a2");
    assert_has(&folder.run("list a.rif --years 2025-").unwrap_err(), "no game meets the filters");
    assert_eq!(folder.json("list a.rif a2")["moves"], json!([]));
    assert_eq!(folder.json("list a.rif --years -2018")["games"], json!([]));
}

#[test]
fn the_rows_are_games_or_moves_as_asked() {
    let folder = database();
    let firsts = |arguments: &str| {
        let table = folder.run(&format!("list a.rif --rows bottom {arguments}")).unwrap();
        Vec::from_iter(table.lines().filter_map(|row| row.split('\t').next())).join(" ")
    };
    assert_eq!(firsts("--rule renju"), "game 1 2 3 4 5");
    assert_eq!(firsts("--player bo"), "game 1 2");
    assert_eq!(firsts("--start D4 g10 --show games --years 2019"), "game 3 4");
    assert_eq!(firsts("--show moves"), "move h8 i7");
    let games = &folder.json("list a.rif --rows bottom")["games"];
    assert_eq!([&games[0]["moves"], &games[0]["start"]], [&json!(4), &json!("h8 h9 i9 a1")]);
    assert_eq!(games[4]["error"], "line 10: move 4: h8 is occupied");
}

#[test]
fn set_up_stones_make_another_position_and_mixed_sizes_are_told() {
    let folder = Folder::new();
    let game = |root: &str| format!("(;{root};B[hh];W[ii])");
    folder.write("a.sgf", &["RE[W+]", "RE[W+]SZ[20]", "RE[B+]AB[aa]"].map(game).concat());
    let output = folder.command("list a.sgf h8 --json").output().unwrap();
    let listed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&listed["moves"][0]["games"], &listed["moves"][0]["losses"]], [2, 0]);
    assert_has(&String::from_utf8(output.stderr).unwrap(), "mix board sizes: 1 of 15, 1 of 20.");
}
