//! Old books, other files, other processes, a kill and a full disk.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
    thread,
    time::Duration,
};

use rusqlite::Connection;
use shisan::toolkit::book::{Access, Book};

use crate::{Folder, OPEN_THREE, after, assert_has, open};

const VERSION_1: &[u8] = include_bytes!("../data/book-v1.db");

pub fn with_sample() -> Folder {
    let folder = Folder::new();
    folder.write("a.db", VERSION_1);
    folder
}

pub fn sql(folder: &Folder, name: &str, statements: &str) -> Connection {
    let connection = Connection::open(folder.path(name)).unwrap();
    connection.execute_batch(statements).unwrap();
    connection
}

#[test]
fn a_file_that_is_no_book_of_ours_is_named_and_left_as_it_is() {
    let folder = with_sample();
    sql(&folder, "a.db", "PRAGMA user_version = 3");
    sql(&folder, "other.db", "CREATE TABLE positions (x)");
    folder.write("byte", "x");
    folder.write("text", "h8i9\n".repeat(1000));
    folder.write("cut.db", &VERSION_1[..VERSION_1.len() / 2]);
    for (name, cause) in [
        ("a.db", "it is of version 3, and this release knows 2"),
        ("other.db", "it is not a Shisan book"),
        ("byte", "it is not a Shisan book"),
        ("text", "it is not a Shisan book"),
        ("cut.db", "the file is damaged"),
    ] {
        let before = fs::read(folder.path(name)).unwrap();
        let told = folder.fail(&format!("solve {OPEN_THREE} --book {name}"));
        assert_eq!(told, format!("error: cannot use the book {name}: {cause}\n"));
        assert_eq!(fs::read(folder.path(name)).unwrap(), before);
    }
    assert_has(&folder.fail("solve h8 --book ."), "it is not a file");
    assert_has(&folder.fail("solve h8 --book no/such.db"), "its folder is missing");
    assert_has(&folder.fail("book show --book new.db"), "cannot use the book new.db");
    assert!(!folder.path("new.db").exists());
}

#[test]
fn a_damaged_row_stops_a_merge_whole() {
    for damage in
        ["moves = 'zz'", "moves = 'h'", "labels = '{\"zz\":\"a\"}'", "depth = -1", "size = 99"]
    {
        let folder = with_sample();
        sql(&folder, "a.db", &format!("UPDATE positions SET {damage} WHERE rule = 4"));
        assert_has(&folder.fail("book merge a.db --book b.db"), "is damaged");
        assert_eq!(folder.book("b.db").count().unwrap(), 0);
    }
}

#[test]
fn a_kill_loses_no_position_that_was_reported() {
    let folder = Folder::new();
    for reported in [1, 3, 8] {
        let mut grow = folder.command("book grow h8i9 --depth 2 --threads 1 --book a.db");
        let mut child = grow.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let seen = Vec::from_iter(lines.by_ref().take(reported));
        child.kill().and_then(|()| child.wait()).unwrap();
        let book = folder.book("a.db");
        for line in seen.into_iter().chain(lines) {
            let entry = book.entry(&after(line.split('\t').nth(1).unwrap())).unwrap().unwrap();
            assert!(entry.grown == 3 && entry.finding.is_some(), "{line}");
        }
    }
    let check = sql(&folder, "a.db", "").query_row("PRAGMA integrity_check", [], |it| it.get(0));
    assert_eq!(check, Ok("ok".to_owned()));
}

#[test]
fn two_processes_make_one_book_and_lose_none_of_each_others_moves() {
    let folder = Folder::new();
    let firsts = ["a1", "a2", "a3", "b2", "b3", "c3"];
    thread::scope(|scope| {
        for share in firsts.chunks(3) {
            let solve = |first| folder.run(&format!("solve {first}o14 --threads 1 --book a.db"));
            scope.spawn(move || Vec::from_iter(share.iter().map(solve)));
        }
    });
    assert_eq!(folder.book("a.db").entry(&after("")).unwrap().unwrap().moves.len(), firsts.len());
}

#[test]
fn while_another_writes_reading_goes_on_and_writing_waits_only_so_long() {
    let folder = with_sample();
    // The migration is a write.
    drop(folder.book("a.db"));
    let writer = sql(&folder, "a.db", "BEGIN EXCLUSIVE; DELETE FROM positions");
    let access = Access { may_create: true, patience: Duration::from_millis(1) };
    let book = Book::open(&folder.path("a.db"), access).unwrap();
    assert!(book.entry(&after(OPEN_THREE)).unwrap().is_some());
    let error = book.set_comment(&after(""), "late").unwrap_err();
    assert_has(&format!("{error:#}"), "another process is still writing to it");
    drop(writer);
    open(&folder.path("a.db")).unwrap().set_comment(&after(""), "in time").unwrap();
    assert_eq!(book.entry(&after("")).unwrap().unwrap().comment, "in time");
}

/// A limit on the size of files stands in for the disk.
#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_the_book_stays_as_it_was() {
    let folder = with_sample();
    let before = folder.book("a.db").count().unwrap();
    for (length, cause) in [
        (300 << 10, "cannot use the book a.db: reading or writing failed; is the disk full?"),
        (1 << 20, "cannot use a temporary file; is the disk full?"),
    ] {
        folder.write("big.sgf", format!("(;RU[0];B[aa];W[bb]C[{}])", "x".repeat(length)));
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", "trap '' XFSZ; ulimit -f 200; exec \"$0\" \"$@\""]);
        limited.arg(env!("CARGO_BIN_EXE_shisan"));
        let told = crate::outcome(folder.within(limited, "book import big.sgf --book a.db"));
        assert_has(&told.unwrap_err(), &format!("big.sgf was not imported: {cause}"));
        assert_eq!(folder.book("a.db").count().unwrap(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_book_is_read_without_write_access_even_if_its_log_has_changes() {
    use std::os::unix::{fs::PermissionsExt, process::CommandExt};

    let allow = |path: &std::path::Path, mode| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
    };
    let (source, folder) = (with_sample(), Folder::new());
    allow(&folder.path(""), 0o777);
    // Another user may not reach the build's folder.
    let (program, built) = (folder.path("shisan"), env!("CARGO_BIN_EXE_shisan"));
    let copied = std::process::Command::new("cp").arg(built).arg(&program).status();
    assert!(copied.unwrap().success());
    drop(source.book("a.db"));
    let writer = source.book("a.db");
    writer.set_comment(&after("h8"), "in the log").unwrap();
    for (name, mode, files, comment) in [
        ("closed 100%?", 0o555, &["a.db"][..], ""),
        ("killed", 0o555, &["a.db", "a.db-wal"], "in the log"),
        ("killed with index", 0o555, &["a.db", "a.db-wal", "a.db-shm"], "in the log"),
        ("only the file", 0o777, &["a.db"], ""),
        ("version 1", 0o555, &["a.db"], ""),
    ] {
        let shelf = folder.path(name);
        fs::create_dir(&shelf).unwrap();
        for file in files {
            fs::copy(source.path(file), shelf.join(file)).unwrap();
            if name == "version 1" {
                fs::write(shelf.join(file), VERSION_1).unwrap();
            }
            allow(&shelf.join(file), 0o444);
        }
        allow(&shelf, mode);
        let run = |arguments: &str| {
            let mut command = folder.within(std::process::Command::new(&program), arguments);
            command.arg("--book").arg(shelf.join("a.db"));
            // Permissions do not bind root.
            if fs::File::options().write(true).open(shelf.join("a.db")).is_ok() {
                command.uid(65534).gid(65534);
            }
            crate::outcome(command)
        };
        assert_has(&run("book show h8 --json").unwrap(), &format!(r#""comment":"{comment}""#));
        assert_has(&run("book export out.sgf --force").unwrap(), "Positions written");
        assert_has(&run("book import out.sgf --rule caro").unwrap_err(), "read-only");
        assert_eq!(fs::read_dir(&shelf).unwrap().count(), files.len(), "{name}");
        allow(&shelf, 0o777);
    }
}
