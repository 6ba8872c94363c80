//! A book as Yixin-Board's database.

use std::fs;

use rusqlite::Connection;
use tempfile::TempDir;

use crate::{
    driver::{Brain, QUIET, installed},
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
        ["REFRESH", "2 0 16215 0 0 0 0", "2 1 3290917 200 9 0 0", "3 4 -1 0 0 0 0 é石", "DONE"]
    );
    ask(&mut brain, "yxeditlabeldatabase 3,4 ", "h8a2");
    ask(&mut brain, "yxdeletedatabaseone", "h8a2c2");
    assert_eq!(ask(&mut brain, "yxquerydatabaseone", "h8a2c2"), ["ONE 0 0 0 0"]);
    assert_eq!(tags(&mut brain, "yxdeletedatabaseall wlinsteprecursive 30", "h8a2"), ["2,0 ?W"]);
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
fn a_win_that_is_found_later_in_a_line_shows_on_the_move_that_allows_it() {
    let folder = TempDir::new().unwrap();
    let mut brain = with_book(&folder);
    // By another order of moves, so that only minimax connects the two.
    brain.ask_move(&format!("{}\nyxnbest 1", set_up("h8a1i8o1j8b15g8")));
    ask(&mut brain, "yxeditlabeldatabase 0,5 x", "h8a1g8o1j8b15");
    let drawn = tags(&mut brain, "yxquerydatabaseall", "h8a1g8o1j8");
    assert!(drawn.len() == 1 && drawn[0].ends_with(" l4"), "{drawn:?}");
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
fn a_database_of_rapfis_is_merged_and_is_not_opened_as_a_book() {
    let folder = TempDir::new().unwrap();
    let (file, mut brain) = (folder.path().join("rapfi.db"), with_book(&folder));
    let charset = b"\x02\0\0\0\x03\0\0\0\0\x14\0\0\0\0\0\0charset=\"UTF-8\"";
    fs::write(&file, [&charset[..], b"\x05\0\0\x0f\x0f\x07\x07\x07\0\xff\0\0\0\0hi"].concat())
        .unwrap();
    let error = brain.ask(&format!("yxsetdatabase\n{}", file.display()));
    assert!(error.ends_with("which has to be imported into a book"), "{error}");
    let told = messages(&mut brain, &format!("yxdbmerge\n{}", file.display()));
    assert!(told[0].ends_with("rapfi.db is imported"), "{told:?}");
    assert_eq!(comment(&mut brain, "h8"), "\"hi\"");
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
fn the_settings_files_book_is_made_only_by_a_database_command() {
    let (folder, command) = installed();
    fs::write(folder.path().join("pbrain-shisan.cfg"), "max_node 100\nbook = \"#1; 定石.db\"\n")
        .unwrap();
    let (mut brain, book) = (Brain::launch_from(command()), folder.path().join("#1; 定石.db"));
    brain.expect("START 15", "OK");
    brain.ask_move("TURN 7,7");
    assert!(!book.exists());
    assert_eq!(
        ask(&mut brain, "yxquerydatabaseallt", "h8")[1..],
        ["LOAD DONE", "REFRESH", "DONE", "TEXT \"\""]
    );
    assert!(book.exists());
}

fn import(brain: &mut Brain, folder: &TempDir, nodes: &str) -> Vec<String> {
    let path = folder.path().join("in.sgf");
    fs::write(&path, format!("(;{nodes})")).unwrap();
    messages(brain, &format!("yxlibtodb\n{}", path.display()))
}

#[test]
fn no_claim_is_drawn_as_a_proof_and_no_tag_is_cut() {
    let (folder, three) = (TempDir::new().unwrap(), "h8a1i8o1j8a15");
    let mut brain = with_book(&folder);
    import(&mut brain, &folder, ";B[hh];W[ab]LB[aa:W7][bb:73%][cc:7%][dd:L12]");
    ask(&mut brain, "yxeditlabeldatabase 9,9 W5", "h8b1");
    brain.ask_move(&format!("{}\nyxnbest 1", set_up(three)));
    for (detail, rate) in [(3, "1,1 73%"), (1, "1,1 73")] {
        let query = format!("info show_detail {detail}\nyxquerydatabaseall");
        let mut drawn = tags(&mut brain, &query, "h8b1");
        drawn.retain(|it| !it.starts_with("9,9"));
        assert_eq!(drawn, ["0,0 ?W", rate, "2,2 7%", "3,3 ?L"]);
        assert!(ask(&mut brain, &query, "h8b1").contains(&"9 9 -1 0 0 0 0 ?W5".into()));
        assert!(tags(&mut brain, &query, three)[0].ends_with(" w3"));
    }
    assert!(!messages(&mut brain, "yxsavedatabase").concat().contains("DATABASE"));
}

#[test]
fn the_book_is_exported_but_never_over_a_file_of_the_users() {
    let (folder, other) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let (mut brain, library) = (with_book(&folder), folder.path().join("库.lib"));
    import(&mut brain, &folder, ";B[hh]LB[ig:A];W[ig]C[mine]");
    let export = format!("yxdbtolib\n{}", library.display());
    assert!(messages(&mut brain, &export).last().unwrap().starts_with("3 positions are written"));
    assert!(brain.ask(&export).ends_with("so it stays; delete it, or choose another name"));
    let error = brain.ask(&format!("yxdbtolib\n{}", folder.path().join(NAME).display()));
    assert!(error.starts_with("ERROR") && error.contains("the book"), "{error}");

    let mut second = with_book(&other);
    messages(&mut second, &format!("yxlibtodb\n{}", library.display()));
    let [old, new] = [&mut brain, &mut second].map(|it| ask(it, "yxquerydatabaseall", "h8"));
    assert_eq!(old, new);
    assert_eq!(comment(&mut second, "h8g9"), "\"mine\"");
}

#[test]
fn edits_that_wait_behind_a_search_outlast_end() {
    let folder = TempDir::new().unwrap();
    let mut brain = with_book(&folder);
    brain.send(&format!("INFO max_node -1\n{}\nyxnbest 1", set_up(QUIET)));
    brain.wait_until_thinking();
    brain.send("start 15\nyxedittextdatabase \"late\"7,7\ndone\nEND");
    assert_eq!(brain.finish(false).0, [""; 0]);
    assert_eq!(comment(&mut with_book(&folder), "h8"), "\"late\"");
}

/// Under Wine or an emulator, the brain need not see this process's locks.
fn lock(folder: &TempDir) -> Option<Connection> {
    let is_native = std::env::var_os("SHISAN_RUNNER").is_none();
    let writer = is_native.then(|| Connection::open(folder.path().join(NAME)).unwrap());
    writer.inspect(|it| it.execute_batch("BEGIN IMMEDIATE").unwrap())
}

#[test]
fn while_another_process_writes_moves_and_queries_go_on_and_changes_wait() {
    let folder = TempDir::new().unwrap();
    let mut brain = with_book(&folder);
    let Some(writer) = lock(&folder) else { return eprintln!("skipped: not native") };
    let told = messages(&mut brain, "yxedittextdatabase \"first\"7,7\ndone");
    assert_eq!(told, ["another process is writing to the book, so changes wait for it"]);
    brain.ask_move(&format!("{}\nyxnbest 2", set_up(QUIET)));
    brain.ask_move(&format!(
        "yxedittextdatabase \"second\"7,7\ndone\n{}\nyxnbest 1",
        set_up("h8a1")
    ));
    assert!(tags(&mut brain, "yxquerydatabaseall", QUIET).is_empty());
    drop(writer);
    messages(&mut brain, "yxsavedatabase");
    assert_eq!(tags(&mut brain, "yxquerydatabaseall", QUIET).len(), 2);
    assert_eq!(comment(&mut brain, "h8"), "\"second\"");
}

#[test]
fn changes_that_still_wait_at_the_end_go_into_a_second_book() {
    let folder = TempDir::new().unwrap();
    let mut brain = with_book(&folder);
    let Some(writer) = lock(&folder) else { return eprintln!("skipped: not native") };
    brain.ask_move(&format!("{}\nyxnbest 2", set_up(QUIET)));
    brain.send("yxedittextdatabase \"kept\"7,7\ndone\nyxdeletedatabaseone\n0,0\ndone\nEND");
    brain.finish(false);
    let told = brain.chatter.join("\n");
    assert!(
        told.contains("a deletion was not carried out") && told.ends_with("unsaved.db instead: 2"),
        "{told}"
    );
    drop(writer);

    let (mut brain, book) = (launch(0), folder.path().join(NAME));
    let told = messages(&mut brain, &format!("yxsetdatabase\n{}", book.display()));
    assert!(told[2].ends_with("merge it, and delete it"), "{told:?}");
    messages(&mut brain, &format!("yxdbmerge\n{}", book.with_extension("unsaved.db").display()));
    assert_eq!(tags(&mut brain, "yxquerydatabaseall", QUIET).len(), 2);
    assert_eq!(comment(&mut brain, "h8"), "\"kept\"");
}

#[test]
fn the_memory_limit_holds_with_a_book_and_what_would_break_it_is_refused() {
    const LIMIT: u64 = 30 << 20;
    let folder = TempDir::new().unwrap();
    let mut brain = launch(0);
    let open = format!("yxsetdatabase\n{}", folder.path().join(NAME).display());
    brain.expect(
        &format!("INFO max_memory 17825792\n{open}"),
        "ERROR a book needs a max_memory of at least 20971520",
    );
    let search =
        format!("INFO max_node 9000000\nINFO timeout_turn 600\n{}\nyxnbest 1", set_up(QUIET));
    brain.ask_move(&format!("INFO max_memory {LIMIT}\n{search}"));
    messages(&mut brain, &open);

    let point =
        |at: usize| String::from_iter([at % 15, at / 15].map(|it| char::from(b'a' + it as u8)));
    let line =
        |at: usize| format!("(;B[{}];W[{}]C[{at:0>200}])", point(at % 100), point(100 + at / 100));
    for part in 0..4 {
        let told = import(
            &mut brain,
            &folder,
            &String::from_iter((0..2000).map(|it| line(2000 * part + it))),
        );
        assert!(told.iter().any(|it| it.ends_with("is imported")), "{told:?}");
    }
    let large = folder.path().join("large.sgf");
    fs::write(&large, format!("({})", ";".repeat(500_000))).unwrap();
    let wordy = folder.path().join("wordy.sgf");
    fs::write(&wordy, format!("(;B[hh]C[{}])", "x".repeat(700_000))).unwrap();
    for (command, path) in
        [("yxlibtodb", large), ("yxlibtodb", wordy), ("yxdbtolib", folder.path().join("out.lib"))]
    {
        let error = brain.ask(&format!("{command}\n{}", path.display()));
        assert!(error.starts_with("ERROR") && error.contains("memory"), "{error}");
    }
    brain.ask_move(&search);
    assert_eq!(tags(&mut brain, "yxdeletedatabaseall", ""), [""; 0]);
    #[cfg(target_os = "linux")]
    if std::env::var_os("SHISAN_RUNNER").is_none() {
        assert!(brain.peak_bytes() <= LIMIT, "{}", brain.peak_bytes());
    }
}
