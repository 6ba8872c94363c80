//! `shisan solve --deep`, which keeps its work in a book.

use std::{fs, thread, time::Duration};

use shisan::{Rule, internals::formats::gzip};

use crate::{Folder, assert_has, position};

/// Black has no threat yet, and wins with a quiet move.
const QUIET: &str = "solve h8a1i8o1 --rule exact-five --deep";

#[test]
fn a_win_is_kept_and_its_proof_is_built_from_the_book() {
    let folder = Folder::new();
    let first = folder.json(&format!("{QUIET} --book a.db"));
    assert!(first["result"] == "win" && first["proved_lemmas"].as_u64() > Some(0), "{first}");
    let again = folder.json(&format!("{QUIET} --book a.db"));
    assert_eq!((&again["nodes"], &again["plies"]), (&0.into(), &first["plies"]));

    let told = folder.run(&format!("{QUIET} --book a.db --proof a.sgf --verify --rows bottom"));
    assert_has(&told, "The proof holds: Black wins with");
    assert_has(&folder.run("verify a.sgf"), "(Exact Five, 15x15)");
    // Our own proof may be replaced.
    folder.run(&format!("{QUIET} --book a.db --proof a.sgf"));
}

#[test]
fn shares_in_books_of_their_own_add_up_to_the_win() {
    let (folder, solve) = (Folder::new(), format!("{QUIET} --move j8"));
    let shares = [1, 2].map(|it| folder.json(&format!("{solve} --shard {it}/2 --book {it}.db")));
    assert!(
        shares.iter().all(|it| it["result"] == "share" && it["proved_lemmas"] != 0),
        "{shares:?}"
    );
    let start = position(Rule::ExactFive, 15, "h8a1i8o1");
    assert_eq!(folder.book("1.db").entry(&start).unwrap().and_then(|it| it.proved()), None);

    folder.run("book merge 1.db 2.db --trust --book all.db");
    let whole = folder.json(&format!("{solve} --book all.db"));
    assert!(whole["result"] == "win" && whole["proved_lemmas"] == 1, "{whole}");
}

#[test]
fn a_claim_proves_nothing() {
    let folder = Folder::new();
    folder.run(&format!("{QUIET} --book own.db"));
    folder.run("book merge own.db --book other.db");
    let stopped = folder.json(&format!("{QUIET} --book other.db --nodes 0"));
    assert_eq!(stopped["result"], "unknown");
}

#[test]
fn what_was_proved_before_a_kill_is_not_proved_again() {
    let (folder, solve) =
        (Folder::new(), "solve h8a1i8o1 --move l8 --rule exact-five --deep --book a.db");
    let book = folder.book("a.db");
    let mut child = folder.command(&format!("{solve} --threads 1")).spawn().unwrap();
    let sql = "SELECT black, white FROM positions WHERE proved = 'win'";
    let reader = rusqlite::Connection::open(book.path()).unwrap();
    let won = loop {
        match reader.query_row(sql, [], |row| <(String, String)>::try_from(row)) {
            Ok(stones) => break [stones.0, stones.1],
            Err(_) => assert!(child.try_wait().unwrap().is_none()),
        }
        thread::sleep(Duration::from_millis(20));
    };
    child.kill().and_then(|()| child.wait()).unwrap();

    let [black, white] = won.map(|letters| {
        let point = |it: &[u8]| shisan::Point::new(it[0] - b'a', it[1] - b'a').to_string();
        String::from_iter(letters.as_bytes().chunks(2).map(point))
    });
    let stones = format!("--black {black} --white {white} --to-move black");
    let again = folder.json(&solve.replace("h8a1i8o1 --move l8", &stones));
    assert!(again["result"] == "win" && again["nodes"] == 0, "{again}");
}

#[test]
fn a_run_in_short_pieces_goes_on_from_its_open_work_and_shows_what_is_left() {
    let folder = Folder::new();
    // The first step takes more than a piece has, so only the open work gets a run past it.
    let piece = |book: &str| {
        folder.json(&format!("{QUIET} --move l8 --threads 1 --nodes 600000 --book {book}"))
    };
    let first = piece("a.db");
    let left = |told: &serde_json::Value| told["left"]["replies"].as_array().unwrap().len();
    assert!(
        first["result"] == "unknown" && first["left"]["move"] == "l8" && left(&first) > 0,
        "{first}"
    );
    assert_eq!(first["proved_lemmas"], 0);
    let reply = first["left"]["replies"][0]["reply"].as_str().unwrap();
    let hardest = position(Rule::ExactFive, 15, &format!("h8a1i8o1l8{reply}"));
    let kept = folder.book("a.db").open_lemma(&hardest).unwrap();
    assert!(kept.is_some());

    folder.run("book merge a.db --book b.db");
    assert_eq!(folder.book("b.db").open_lemma(&hardest).unwrap(), kept);
    assert_has(
        &folder.run(&format!("{QUIET} --move l8 --nodes 1")),
        "Open replies to l8, with a guess",
    );
    let last = (0..100).map(|_| piece("b.db")).find(|told| told["result"] != "unknown").unwrap();
    assert!(last["result"] == "win" && last["left"].is_null(), "{last}");
    assert_eq!(folder.book("b.db").open_lemma(&hardest).unwrap(), None);
}

#[test]
fn a_proof_whose_name_ends_in_gz_is_packed_and_serves_as_any_other() {
    let folder = Folder::new();
    let solve =
        |name: &str| format!("solve h8a1i8o1 --rule renju --deep --threads 1 --proof {name}");
    folder.run(&solve("a.sgf"));
    assert_has(&folder.run(&solve("a.sgf.gz --verify")), "White's passes fail too.");
    let [plain, packed] = ["a.sgf", "a.sgf.gz"].map(|name| fs::read(folder.path(name)).unwrap());
    assert!(4 * packed.len() < plain.len());
    assert_eq!(gzip::unpack(packed.clone(), 64).unwrap(), plain);
    assert_eq!(folder.json("verify a.sgf.gz"), folder.json("verify a.sgf"));
    for name in ["a.sgf", "a.sgf.gz"] {
        folder.run(&format!("convert {name} {name}.lib --tree"));
    }
    assert_eq!(
        fs::read(folder.path("a.sgf.lib")).unwrap(),
        fs::read(folder.path("a.sgf.gz.lib")).unwrap()
    );

    folder.run(&solve("a.sgf.gz"));
    for damaged in [packed[..packed.len() - 5].to_vec(), [&packed[..], b"mine"].concat()] {
        folder.write("a.sgf.gz", damaged);
        assert_has(&folder.fail("verify a.sgf.gz"), "gzip file");
        assert_has(&folder.fail(&solve("a.sgf.gz")), "--force replaces it");
    }
}

#[test]
fn the_other_answers_and_wrong_options_are_named() {
    let folder = Folder::new();
    let lost = "solve h8a1i8o1j8a15k8 --deep";
    assert_has(&folder.run(lost), "White has no win.");
    assert_has(&folder.run(&format!("{lost} --move g8")), "g8 does not win.");
    assert_has(&folder.run("solve --deep"), "Black wins within");
    for (arguments, cause) in [
        (format!("{lost} --proof a.sgf --verify"), "there is no proof to verify"),
        (format!("{QUIET} --verify"), "--verify with --deep needs --proof"),
        (format!("{QUIET} --shard 1/2"), "--move"),
        (format!("{QUIET} --memory-mb 100"), "the deep solver needs 224 MB"),
        ("solve --deep --suite a.tsv".into(), "cannot be used with"),
    ] {
        assert_has(&folder.fail(&arguments), cause);
    }
}
