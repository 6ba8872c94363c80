//! Books of version 1.

use std::{fs, process::Stdio, thread, time::Duration};

use rusqlite::types::Value as Column;
use serde_json::{Value as Json, json};

use crate::{
    Folder, OPEN_THREE, assert_has,
    safety::{sql, with_sample},
};

/// Unlike the other sample, it has the table `starts`, and searches that follow each other.
const GROWN: &[u8] = include_bytes!("../data/book-v1-grown.db");

fn rows(folder: &Folder, query: &str, columns: usize) -> Vec<Vec<Column>> {
    let connection = sql(folder, "a.db", "");
    let mut query = connection.prepare(query).unwrap();
    let rows = query.query_map([], |row| (0..columns).map(|it| row.get(it)).collect());
    rows.unwrap().map(Result::unwrap).collect()
}

/// All that version 1 has.
fn contents(folder: &Folder) -> [Vec<Vec<Column>>; 2] {
    [rows(folder, "SELECT * FROM positions", 19), rows(folder, "SELECT * FROM starts", 1)]
}

fn version(folder: &Folder) -> i32 {
    sql(folder, "a.db", "").query_row("PRAGMA user_version", [], |it| it.get(0)).unwrap()
}

#[test]
fn a_book_of_version_1_is_read_and_added_to() {
    let folder = with_sample();
    let mut shown = folder.json("book show h8i7k8 --rule renju --book a.db");
    assert!(shown.as_object_mut().unwrap().remove("backed_up").unwrap().is_object());
    for known in shown["moves"].as_array_mut().unwrap() {
        known
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key != "backed_up" && key != "open_defences");
    }
    assert_eq!(shown, serde_json::from_str::<Json>(include_str!("../data/book-v1.json")).unwrap());
    let solved = folder.json(&format!("solve {OPEN_THREE} --book a.db"));
    assert_eq!([&solved["from_book"], &solved["line"][0]], [&json!(true), &json!("g8")]);
    folder.run("analyze --black h8,k8 --white i7 --rule renju --depth 2 --book a.db");
    assert_has(&folder.run("book merge a.db --book b.db"), "is merged");
}

#[test]
fn a_kill_leaves_version_1_whole_and_the_next_start_backs_its_values_up() {
    let folder = Folder::new();
    folder.write("a.db", GROWN);
    // Copies under other rules and sizes, with long comments, so that the log grows long before the end.
    let copies = "WITH RECURSIVE sizes(n) AS (SELECT 15 UNION SELECT n + 1 FROM sizes WHERE n < 22),
            rules(r) AS (VALUES (0), (1), (4), (8))
        INSERT OR IGNORE INTO positions SELECT r, n, to_move, black, white, score, proved, plies, depth,
            line, solved, solved_line, claimed, claimed_score, claimed_depth, moves, grown, labels,
            hex(zeroblob(4000))
        FROM positions, sizes, rules";
    sql(&folder, "a.db", copies);
    let (before, show) = (contents(&folder), "book show h8i9i7 --rule renju --book a.db");
    let whole = fs::read(folder.path("a.db")).unwrap();
    let is_writing = || fs::metadata(folder.path("a.db-wal")).is_ok_and(|it| it.len() > 0);
    // On a busy machine, a migration may be over before the kill.
    let was_cut = (0..20).any(|_| {
        folder.write("a.db", &whole);
        let mut child = folder.command(show).stdout(Stdio::null()).spawn().unwrap();
        while !is_writing() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(contents(&folder) == before);
        version(&folder) == 1
    });
    assert!(was_cut);

    let shown = folder.json(show);
    assert!(version(&folder) == 2 && contents(&folder) == before);
    let (best, line) = (&shown["moves"][0], shown["backed_up"]["line"].as_array().unwrap());
    assert_ne!(shown["backed_up"]["win_rate"], shown["found"]["win_rate"]);
    assert_eq!(shown["backed_up"]["win_rate"], best["backed_up"]["win_rate"]);
    assert_eq!([&line[0], &json!(line[1..])], [&best["move"], &best["backed_up"]["line"]]);
}
