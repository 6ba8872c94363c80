//! `analyze` and `solve` build on what the book has.

use serde_json::{Value as Json, json};

use crate::{Folder, after, assert_has};

const QUIET: &str = "e6c8b5f5h7";

fn column(analysis: &Json, field: &str) -> Vec<Json> {
    analysis["lines"].as_array().unwrap().iter().map(|line| line[field].clone()).collect()
}

#[test]
fn an_analysis_repeats_no_stored_depth_and_goes_past_it_when_asked() {
    let folder = Folder::new();
    let analyze = |rest: &str| folder.json(&format!("analyze {rest} --threads 1 --book a.db"));
    let first = analyze(&format!("{QUIET} --depth 11"));
    assert_eq!(column(&first, "from_book"), [false; 3]);
    for limit in ["--depth 11", "--nodes 500"] {
        let again = analyze(&format!("{QUIET} {limit}"));
        assert_eq!(column(&again, "win_rate"), column(&first, "win_rate"));
        assert_eq!(column(&again, "depth"), [11; 3]);
        assert_eq!(column(&again, "from_book"), [true; 3]);
        assert!(10 * again["nodes"].as_u64().unwrap() < first["nodes"].as_u64().unwrap());
        assert_eq!(again["book"], first["book"]);
    }
    let wider = analyze(&format!("{QUIET} --depth 4 --lines 5"));
    assert_eq!(column(&wider, "from_book"), [true, true, true, false, false]);
    let rates = Vec::from_iter(column(&wider, "win_rate").iter().map(|it| it.as_f64().unwrap()));
    assert!(rates.is_sorted_by(|a, b| a >= b), "{rates:?}");
    assert_eq!(column(&analyze(&format!("{QUIET} --depth 14")), "depth"), [14; 3]);
}

#[test]
fn mirror_images_of_a_stored_move_count_as_one_unless_one_is_named() {
    let folder = Folder::new();
    let analyze = |rest: &str| folder.json(&format!("analyze h8 {rest} --threads 1 --book a.db"));
    let first = analyze("--depth 7");
    let again = analyze("--depth 2");
    assert_eq!(column(&again, "win_rate"), column(&first, "win_rate"));
    let best: shisan::Point = first["lines"][0]["move"].as_str().unwrap().parse().unwrap();
    let image = shisan::Point::new(14 - best.x, 14 - best.y);
    let named = analyze(&format!("--depth 2 --moves {image}"));
    assert_eq!(column(&named, "move"), [json!(image.to_string())]);
    assert_eq!(column(&named, "depth"), [7]);
}

#[test]
fn a_proof_of_any_kind_answers_solve_and_analyze() {
    let folder = Folder::new();
    let [o15, a1] = ["o15", "a1"].map(|it| it.parse().unwrap());
    // Both are made up, so no search finds them.
    folder.book("a.db").add_win(&after(QUIET), o15, Some(31)).unwrap();
    folder.book("a.db").add_win(&after(&format!("{QUIET}o14")), a1, None).unwrap();
    let solve = |rest: &str| {
        let told = folder.json(&format!("solve {QUIET}{rest} --nodes 1000 --book a.db"));
        json!(["result", "kind", "line", "refutation", "from_book"].map(|it| &told[it]))
    };
    assert_eq!(solve(""), json!(["win", "deep", ["o15"], null, true]));
    assert_eq!(solve(" --move o15"), solve(""));
    assert_eq!(solve(" --move o14"), json!(["none", null, [], "a1", true]));
    assert_eq!(solve("o15"), json!(["none", null, [], null, true]));
    assert_eq!(solve(" --move o13")[4], false);
    assert_has(
        &folder.run(&format!("solve {QUIET} --book a.db")),
        "White wins with o15.\nFrom the book",
    );

    let analysis = folder.json(&format!("analyze {QUIET} --nodes 1000 --book a.db"));
    assert_eq!(column(&analysis, "mate"), [json!(31), Json::Null, Json::Null]);
    assert_eq!(analysis["lines"][0]["move"], "o15");
}

#[test]
fn a_best_move_that_came_with_an_earlier_line_gets_a_row_of_its_own() {
    let folder = Folder::new();
    let analyze = |rest: &str| folder.json(&format!("analyze {rest} --threads 1 --book a.db"));
    let first = analyze(&format!("{QUIET} --depth 9 --lines 1"));
    let next = format!("{QUIET}{}", column(&first, "move")[0].as_str().unwrap());
    let second = analyze(&format!("{next} --depth 4"));
    let known = column(&second, "from_book").iter().position(|it| it == true).unwrap();
    let rows = second["book"]["moves"].as_array().unwrap();
    assert!(rows.iter().any(|row| row["move"] == second["lines"][known]["move"]), "{second}");
}
