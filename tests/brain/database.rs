//! A book as Yixin-Board's database.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::{
    driver::{Brain, QUIET, command_for, program},
    yixin::{launch, messages, points, set_up},
};

const NAME: &str = "定石 книга.db";

fn with_book(folder: &TempDir) -> Brain {
    let (mut brain, path) = (launch(0), folder.path().join(NAME).display().to_string());
    assert_eq!(
        messages(&mut brain, &format!("yxsetdatabase\n{path}")),
        [format!("DATABASE LOAD START {path}"), "DATABASE LOAD DONE".into()]
    );
    brain
}

fn ask(brain: &mut Brain, request: &str, moves: &str) -> Vec<String> {
    let replies = messages(brain, &format!("{request}\n{}", points(moves)));
    replies.iter().map(|line| line.replacen("DATABASE ", "", 1)).collect()
}

/// Each known move as its point and its tag.
fn tags(brain: &mut Brain, request: &str, moves: &str) -> Vec<String> {
    let lines = ask(brain, request, moves);
    assert_eq!([&lines[0], &lines[lines.len() - 1]], ["REFRESH", "DONE"]);
    let tagged = lines[1..lines.len() - 1].iter().map(|line| {
        let words = Vec::from_iter(line.split(' '));
        let tag = String::from_utf8_lossy(&words[2].parse::<i32>().unwrap().to_be_bytes())
            .replace('\0', "");
        format!("{},{} {tag}", words[0], words[1])
    });
    tagged.collect()
}

/// With its quotes and escapes.
fn comment(brain: &mut Brain, moves: &str) -> String {
    brain.chatter.clear();
    let mut lines = vec![brain.ask(&format!("yxquerydatabasetext\n{}\nABOUT", points(moves)))];
    while !lines[lines.len() - 1].starts_with("name=") {
        lines.push(brain.reply());
    }
    lines.pop();
    lines.insert(0, brain.chatter[0].replace("MESSAGE DATABASE TEXT ", ""));
    lines.join("\n")
}

#[test]
fn comments_labels_and_values_outlast_a_kill() {
    let folder = TempDir::new().unwrap();
    let mut brain = with_book(&folder);
    let text = format!("\"ends in a space \n\nend\ndone\n\\\"{}\\\\\n\"", "石".repeat(5000));
    brain.send(&format!("yxedittextdatabase {text}{}", points("h8a2")));
    ask(&mut brain, "yxeditlabeldatabase 3,4 é石石", "h8a2");
    assert_eq!(ask(&mut brain, "yxedittvddatabase 1 87 0 0", "h8a2c1"), ["ONE 119 0 0 0 w?"]);
    assert_eq!(ask(&mut brain, "yxedittvddatabase 6 -1 200 9", "h8a2c2"), ["ONE -1 200 9 0 27%"]);
    drop(brain);

    let mut brain = with_book(&folder);
    assert!(folder.path().join(NAME).is_file());
    assert_eq!(comment(&mut brain, "h8b1"), text);
    assert_eq!(
        ask(&mut brain, "yxquerydatabaseall", "h8a2"),
        ["REFRESH", "2 0 30527 0 0 0 0", "2 1 3290917 200 9 0 0", "3 4 -1 0 0 0 0 é石", "DONE"]
    );
    ask(&mut brain, "yxeditlabeldatabase 3,4 ", "h8a2");
    ask(&mut brain, "yxdeletedatabaseone", "h8a2c2");
    assert_eq!(ask(&mut brain, "yxquerydatabaseone", "h8a2c2"), ["ONE 0 0 0 0"]);
    assert_eq!(tags(&mut brain, "yxdeletedatabaseall wlinsteprecursive 30", "h8a2"), ["2,0 w?"]);
    assert_eq!(tags(&mut brain, "yxdeletedatabaseall wlnostep", "h8a2"), [""; 0]);
}

#[test]
fn a_search_is_kept_unless_it_is_weakened_or_the_switches_say_no() {
    let (folder, three) = (TempDir::new().unwrap(), "h8a1i8o1j8a15");
    let mut brain = with_book(&folder);
    let mut search = |settings: &str| {
        brain.ask_move(&format!("{settings}\n{}\nyxnbest 2", set_up(three)));
        tags(&mut brain, "yxquerydatabaseall", three)
    };
    assert!(search("info level 9").is_empty());
    assert!(search("info level 10\ninfo usedatabase 0").is_empty());
    assert!(search("info usedatabase 1\ninfo database_readonly 1").is_empty());
    let mut kept = search("info database_readonly 0");
    kept.sort();
    assert_eq!(kept, ["10,7 w3", "6,7 w3"]);

    let claim = ask(&mut brain, "yxedittvddatabase 1 108 0 0", &format!("{three}g8"));
    assert!(claim[0].starts_with("ONE 119 -29998 ") && claim[0].ends_with(" 3 w3"), "{claim:?}");
    brain.expect(
        "info database_readonly 1\nyxdeletedatabaseall\ndone",
        "ERROR the database is set to read-only",
    );
}

#[test]
fn typing_during_an_endless_search_does_not_keep_it_from_stopping() {
    let folder = TempDir::new().unwrap();
    let mut brain = with_book(&folder);
    brain.send(&format!("INFO max_node -1\n{}\nyxnbest 1", set_up(QUIET)));
    (1..=600).for_each(|count| brain.send(&format!("yxedittextdatabase \"{count}\"7,7\ndone")));
    brain.ask_move("yxstop");
    assert_eq!(comment(&mut brain, "h8"), "\"600\"");
}

#[test]
fn a_library_and_a_book_are_taken_in_and_a_foreign_file_changes_nothing() {
    let (folder, other) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let library = other.path().join("库.sgf");
    fs::write(&library, "(;B[hh]LB[ig:a];W[ig])").unwrap();
    messages(&mut with_book(&other), &format!("yxlibtodb\n{}", library.display()));

    let mut brain = with_book(&folder);
    let merge = format!("yxdbmerge\n{}", other.path().join(NAME).display());
    assert_eq!(messages(&mut brain, &merge), ["3 positions are merged"]);
    let error = brain.ask(&format!("yxsetdatabase\n{}", library.display()));
    assert!(error.starts_with("ERROR") && error.ends_with("it is not a Shisan book"), "{error}");
    assert!(ask(&mut brain, "yxquerydatabaseall", "h8").contains(&"6 8 43 0 0 0 0 a".into()));
    assert_eq!(messages(&mut brain, "yxsavedatabase")[1], "DATABASE SAVE DONE");
    brain.expect("yxdeletedatabaseall wins\ndone", "ERROR 'wins' is not a filter");
}

#[test]
fn the_settings_files_book_is_opened_only_by_a_database_command() {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let exe = folder.path().join(Path::new(&program()).file_name().unwrap());
    fs::hard_link(program(), &exe).or_else(|_| fs::copy(program(), &exe).map(drop)).unwrap();
    fs::write(folder.path().join("pbrain-shisan.cfg"), "max_node 100\nbook = \"#1; 定石.db\"\n")
        .unwrap();
    let (mut brain, book) =
        (Brain::launch_from(command_for(exe.into())), folder.path().join("#1; 定石.db"));
    brain.expect("START 15", "OK");
    brain.ask_move("TURN 7,7");
    assert!(!book.exists());
    assert_eq!(
        ask(&mut brain, "yxquerydatabaseallt", "h8")[1..],
        ["LOAD DONE", "REFRESH", "DONE", "TEXT \"\""]
    );
    assert!(book.exists());
}
