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
