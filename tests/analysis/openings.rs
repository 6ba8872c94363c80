//! `analyze --start`, `--offers` and `--moves`.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

fn moves(analysis: &Value) -> Vec<&str> {
    analysis["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["move"].as_str().unwrap())
        .collect()
}

#[test]
fn an_opening_is_taken_by_name_and_named_under_any_symmetry() {
    let folder = Folder::new();
    for given in ["--start kagetsu", "--start d4 --rows bottom", "h8g8g7a1 --rule renju"] {
        let analysis = folder.json(&format!("analyze {given} --depth 1"));
        assert_eq!(analysis["opening"], json!({"number": "D4", "name": "Kagetsu"}));
        assert_eq!(analysis["rule"], "renju");
    }
    // The board looks as in the books, whichever way rows count.
    let told = folder.run("analyze --start D4 a1 --depth 1").unwrap();
    assert_has(&told, "Black to move. X is Black.\nThe opening is D4 Kagetsu (Flower Moon).\n");
    assert_has(&told, " 7  .  .  .  .  .  .  .  O  X  .");
    assert_eq!(folder.json("analyze h8h9i9 --after 2 --depth 1")["opening"], Value::Null);
    assert_has(&folder.run("analyze h8h9i9 --review --depth 1").unwrap(), "D4 Kagetsu");
    assert_has(&folder.run("analyze --start D14").unwrap_err(), "the openings are D1 to D13");
}

#[test]
fn offers_are_never_symmetrical_and_come_with_advice() {
    let folder = Folder::new();
    // These stones mirror about row 9, which is not the board's middle.
    for limit in ["--nodes 1", "--depth 4"] {
        let analysis = folder.json(&format!("analyze h8h9h10j9 --offers 12 {limit}"));
        let offers = moves(&analysis);
        let twin =
            |point: &str| format!("{}{}", &point[..1], 18 - point[1..].parse::<u8>().unwrap());
        assert_eq!(offers.len(), 12);
        assert!(
            offers.iter().all(|it| twin(it) == *it || !offers.contains(&&*twin(it))),
            "{offers:?}"
        );
    }
    assert_eq!(folder.json("analyze a1h8o1i8 --offers 2 --nodes 5000")["swap"], true);
    assert_has(
        &folder.run("analyze h8a1i8o1 --offers 2 --nodes 5000").unwrap(),
        "Black should stay Black.",
    );
    assert_has(
        &folder.run("analyze --start D4 --offers 2").unwrap_err(),
        "follow 4 stones with Black to move, not 3",
    );
    assert_has(&folder.run("analyze h8h9i9g10i8 --offers 2").unwrap_err(), "--after 4");
}

#[test]
fn every_listed_move_is_scored_also_a_twin_or_a_lost_one() {
    let folder = Folder::new();
    let analysis = folder.json("analyze h8h1i8h15j8 --moves a1,g8,c3,c13 --nodes 5000");
    let mut listed = moves(&analysis);
    assert_eq!(listed[0], "g8");
    assert!(analysis["lines"][3]["mate"].as_i64().unwrap() < 0);
    listed.sort();
    assert_eq!(listed, ["a1", "c13", "c3", "g8"]);
    assert_eq!(moves(&folder.json("analyze h8 --moves g8,i8 --depth 3")).len(), 2);
    assert_has(&folder.run("analyze h8 --moves h8").unwrap_err(), "--moves: h8 is occupied");
}

#[test]
fn every_command_that_takes_a_position_takes_an_opening_by_name() {
    let folder = Folder::new();
    let solved = folder.json("solve --start kagetsu a1 --rows bottom --nodes 1");
    assert_eq!([&solved["rule"], &solved["to_move"]], ["renju", "black"]);

    folder.write("tree.sgf", "(;B[hh];W[hg](;B[hf];W[aa])(;B[ig](;W[gf])(;W[bb];B[cc])))");
    folder.run("convert tree.sgf a.txt --start kagetsu --through b14 --rows bottom").unwrap();
    assert_eq!(folder.read("a.txt"), "h8h9i9b14c13\n");

    folder.run("book import tree.sgf --rule renju --book b.db").unwrap();
    let shown = folder.json("book show --start D4 b2 --book b.db");
    assert_eq!([&shown["rule"], &shown["moves"][0]["move"]], ["renju", "c3"]);
    folder.run("book export out.sgf --start D1 --book b.db").unwrap();
    assert!(folder.read("out.sgf").contains("B[hf]") && !folder.read("out.sgf").contains("B[ig]"));

    assert_has(&folder.run("solve --start D4 h8").unwrap_err(), "the moves are h8h7i7 h8");
    assert_has(&folder.run("solve --start D4 tree.sgf").unwrap_err(), "not a file");
    assert_has(&folder.run("solve --start D4 --black a1").unwrap_err(), "cannot be used with");
}

#[test]
fn only_the_first_stone_of_swap1_is_made_to_balance() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;RU[Swap1];B[bb];W[hh];B[ii])");
    let review = folder.json("analyze a.sgf --depth 1");
    let excuses = [0, 1, 2].map(|index| &review["moves"][index]["excuse"]);
    assert_eq!(json!([review["rule"], excuses]), json!(["freestyle", ["balancing", null, null]]));
}
