//! Rapfi's `.db`. The records are spelt out here, in the form in which Rapfi writes them.

use std::{fs, io::Write};

use lz4_flex::frame::{BlockMode, BlockSize, FrameEncoder, FrameInfo};
use serde_json::{Value as Json, json};
use shisan::{Rule, internals::Symmetry, parse_points};

use crate::{Folder, OPEN_THREE, after, assert_has, position};

type Record = [Vec<u8>; 2];

const RENJU: [u8; 3] = [2, 15, 15];
const FREESTYLE: [u8; 3] = [0, 15, 15];
const UPPER: i16 = 1;
const LOWER: i16 = 2;
const EXACT: i16 = 3;

fn record(
    board: [u8; 3],
    stones: &[u8],
    numbers: (u8, i16, i16),
    text: impl AsRef<[u8]>,
) -> Record {
    let (mark, score, depth_and_bound) = numbers;
    let value = [&[mark][..], &score.to_le_bytes(), &depth_and_bound.to_le_bytes(), text.as_ref()];
    [[&board, stones].concat(), value.concat()]
}

fn plain(board: [u8; 3], stones: &[u8], text: impl AsRef<[u8]>) -> Record {
    record(board, stones, (0xff, 0, 0), text)
}

fn old_database(records: &[Record]) -> Vec<u8> {
    let mut bytes = (records.len() as u32).to_le_bytes().to_vec();
    for part in records.as_flattened() {
        bytes.extend((part.len() as u16).to_le_bytes().iter().chain(part));
    }
    bytes
}

fn database(records: &[Record]) -> Vec<u8> {
    old_database(&[&[record([0; 3], &[], (0, 0, 0), "charset=\"UTF-8\"")], records].concat())
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let frame = FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked);
    let mut packer = FrameEncoder::with_frame_info(frame.content_checksum(true), Vec::new());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn exported(folder: &Folder, rest: &str) -> Vec<u8> {
    folder.run(&format!("book export out.db --uncompressed --force --book {rest}"));
    fs::read(folder.path("out.db")).unwrap()
}

/// In Rapfi's order.
fn sample() -> Vec<u8> {
    database(&[
        record([0, 20, 20], &[0, 3, 19, 2], (b'd', 0, EXACT), "@BTXT@JAfar"),
        record([1, 9, 9], &[4, 4], (b'x', 77, 0), "@BTXT@\u{8}@BTXT@ is how labels start"),
        record(RENJU, &[7, 7], (0xff, -120, 12 * 4 + EXACT), "@BTXT@66a\n76胜\u{8}黑必胜\n第二行"),
        record(RENJU, &[7, 7, 6, 6], (b'l', 29_990, 20 * 4 + LOWER), "Shisan: value 53%"),
        record(RENJU, &[7, 7, 6, 7], (0xff, 300, 9 * 4 + UPPER), "@BTXT@01W5"),
        record(RENJU, &[5, 7, 7, 7, 6, 6], (b'w', -29_500, EXACT), ""),
        record(RENJU, &[0, 1, 3, 3, 5, 9, 9, 9], (b'w', 0, 0), "alone"),
    ])
}

#[test]
fn a_database_goes_into_a_book_as_claims_and_comes_out_as_it_was() {
    let folder = Folder::new();
    for (name, bytes) in [("a", packed(&sample())), ("b", sample())] {
        folder.write("in.bin", bytes);
        for _ in 0..2 {
            let told = folder.run(&format!("book import in.bin --book {name}.book"));
            assert_eq!(told, "in.bin is imported. Positions: 9.\n");
        }
        assert_eq!(exported(&folder, &format!("{name}.book")), sample());
    }
    folder.run("book export packed.db --book a.book");
    assert!(fs::read(folder.path("packed.db")).unwrap().starts_with(&packed(&[])[..4]));
    folder.run("book import packed.db --book c.book");
    folder.run("book merge c.book --book d.book");
    assert_eq!(exported(&folder, "d.book"), sample());

    let show = |moves: &str| folder.json(&format!("book show {moves} --rule renju --book a.book"));
    let claimed =
        |result, plies: Json, rate| json!({ "result": result, "plies": plies, "win_rate": rate });
    let shown = show("h8");
    assert_eq!([&shown["comment"], &shown["found"]], [&json!("黑必胜\n第二行"), &Json::Null]);
    assert_eq!(shown["claimed"]["win_rate"], 0.354);
    assert_eq!(show("h8i9")["claimed"], claimed("win", 10.into(), 1.0));
    assert_eq!(show("h8g7f8")["claimed"], claimed("loss", Json::Null, 0.0));
    assert_eq!(show("h8h9")["claimed"], Json::Null, "a bound is no win rate");
}

#[test]
fn moves_are_stored_between_its_positions_and_one_that_none_reaches_starts_a_line() {
    let folder = Folder::new();
    folder.write("in.db", sample());
    folder.run("book import in.db --book a.book");
    let export = "book export out.lib --rule renju --book a.book";
    assert_has(&folder.run(export), "Positions written: 5 of");
    folder.run("book import out.lib --rule renju --book b.book");
    let [book, copy] = ["a.book", "b.book"].map(|name| folder.book(name));
    for moves in ["h8", "h8g7", "h8g8", "h8g7f8"] {
        let [old, new] =
            [&book, &copy].map(|it| it.entry(&position(Rule::Renju, 15, moves)).unwrap().unwrap());
        assert_eq!((old.claim, old.labels, old.comment), (new.claim, new.labels, new.comment));
    }
    let alone = position(Rule::Renju, 15, "a2f10d4j10");
    book.set_comment(&alone, "now a line leads here").unwrap();
    book.prune(&position(Rule::Renju, 15, ""), |_| true, false).unwrap();
    assert!(book.entry(&alone).unwrap().is_some());
}

#[test]
fn every_image_of_a_position_is_written_as_the_one_that_rapfi_looks_for() {
    let folder = Folder::new();
    let points = parse_points("h8i9j8b1").unwrap();
    for (number, symmetry) in Symmetry::ALL.into_iter().enumerate() {
        let name = format!("{number}.book");
        let (book, image) = (folder.book(&name), symmetry.image(&after("h8i9j8")));
        book.set_label(&image, symmetry.apply(points[3], 15), "L").unwrap();
        // Of two points that mirror each other, Rapfi looks at the upper one.
        book.set_label(&symmetry.image(&after("h8i9")), symmetry.apply(points[2], 15), "M")
            .unwrap();
        let expected = [
            plain(FREESTYLE, &[7, 7], ""),
            plain(FREESTYLE, &[7, 7, 6, 6], "@BTXT@75M"),
            plain(FREESTYLE, &[5, 7, 7, 7, 6, 6], "@BTXT@DEL"),
        ];
        assert_eq!(exported(&folder, &name), database(&expected), "{symmetry:?}");
    }
}

#[test]
fn labels_on_moves_that_mirror_each_other_are_both_written() {
    let folder = Folder::new();
    folder.write("in.sgf", "(;RU[0];B[hh]LB[gh:A][hg:B])");
    folder.run("book import in.sgf --book a.book");
    assert_eq!(
        exported(&folder, "a.book"),
        database(&[plain(FREESTYLE, &[7, 7], "@BTXT@67A\n76B")])
    );
}

#[test]
fn an_export_has_shisans_own_results_and_says_what_it_cannot_hold() {
    let folder = Folder::new();
    folder.run(&format!("solve {OPEN_THREE} --move g8 --book a.book"));
    folder.write("in.sgf", format!("(;RU[8];B[hh])(;RU[0];B[aa]C[{}];W[])", "好".repeat(30_000)));
    folder.run("book import in.sgf --book a.book");
    let told = folder.run("book export all.db --book a.book");
    for note in ["Caro. Positions left out: 1.", "pass. Positions left out: 1.", "cut short: 1."] {
        assert_has(&told, note);
    }
    let part = folder.run(&format!("book export part.db {OPEN_THREE} --book a.book"));
    assert_eq!(part, "Positions written: 7 of the book's 12.\n");
    assert_has(&folder.run("book export none.db --rule renju --book a.book"), "written: 0 of");
    assert_has(&folder.fail("book export all.db --book a.book"), "--force replaces it");

    folder.run("book import all.db --book b.book");
    let shown = folder.json(&format!("book show {OPEN_THREE} --book b.book"));
    assert_eq!([&shown["found"], &shown["claimed"]["plies"]], [&Json::Null, &json!(3)]);
    assert_eq!(folder.json("book show a1 --book b.book")["comment"], "好".repeat(21_843));
}

#[test]
fn an_old_database_has_no_header_and_is_in_a_code_page() {
    let folder = Folder::new();
    let comment = "黑棋必胜，白棋没有办法防守";
    let text = [&encoding_rs::GBK.encode(comment).0[..], b"\x08two\0"].concat();
    let passed = plain(RENJU, &[7, 7, 0xff, 0xff], "");
    folder
        .write("old.DB", old_database(&[plain(RENJU, &[7, 7], text), [passed[0].clone(), vec![]]]));
    folder.run("book import old.DB --book a.book");
    let shown = folder.json("book show h8 --rule renju --book a.book");
    assert_eq!(
        [&shown["comment"], &shown["moves"][0]["move"]],
        [&format!("{comment}\ntwo"), "pass"]
    );
}

#[test]
fn a_record_that_is_no_position_is_left_out_and_the_rest_is_taken() {
    let folder = Folder::new();
    for (bad, cause) in [
        (plain([3, 15, 15], &[], ""), "rule 3 is unknown"),
        (plain([0, 15, 20], &[], ""), "its board is 15x20"),
        (plain(RENJU, &[15, 0], ""), "a stone is off the board"),
        (plain(RENJU, &[7, 7, 7, 7], ""), "h8 is occupied"),
        (plain(RENJU, &[7], ""), "its key ends within a stone"),
    ] {
        folder.write("in.db", database(&[bad.clone(), plain(RENJU, &[7, 7], "")]));
        let told = folder.fail("book import in.db --book a.book");
        assert_has(&told, &format!("record 2: {cause}, so it is left out"));
        assert_has(&told, "only in part, and that part is in the book. Positions: 2.");
        folder.write("in.db", database(&[bad]));
        assert_has(
            &folder.fail("book import in.db --book a.book"),
            "no positions that can be read",
        );
    }
}

#[test]
fn a_damaged_or_huge_database_is_refused_before_a_book_is_made() {
    let folder = Folder::new();
    let (whole, frame) = (sample(), packed(&sample()));
    let mut changed = frame.clone();
    *changed.last_mut().unwrap() ^= 1;
    let bomb = database(&vec![plain(RENJU, &[7, 7], [b' '; 60_000]); 400]);
    for (bytes, cause) in [
        (vec![], "damaged or cut short"),
        (whole[..whole.len() - 1].to_vec(), "damaged or cut short"),
        (frame[..frame.len() / 2].to_vec(), "damaged or cut short"),
        (changed, "damaged or cut short"),
        ([&whole[..], b"more"].concat(), "more follows its last record"),
        (packed(&[0; 1000]), "more follows its last record"),
        (b"some other text".to_vec(), "has over 50000000 records"),
        (packed(&bomb), "unpacks to over 32 times its length"),
    ] {
        folder.write("in.db", bytes);
        assert_has(&folder.fail("book import in.db --book a.book"), cause);
        assert!(!folder.path("a.book").exists());
    }
    folder.write("in.db", sample());
    assert_has(&folder.fail("book grow --book in.db"), "has to be imported into a book");
    assert_eq!(fs::read(folder.path("in.db")).unwrap(), sample());
    folder.book("mine.db");
    assert_has(&folder.fail("book import mine.db --book a.book"), "`shisan book merge` reads it");
}

#[test]
fn a_forbidden_move_stays_one_in_a_database_and_never_shows_a_proof() {
    let (folder, before) = (Folder::new(), "f8a1g8o1h6a15h7o15 --rule renju");
    folder
        .write("in.sgf", "(;RU[4];B[fh];W[aa];B[gh];W[oa];B[hf];W[ao];B[hg];W[oo]LB[hh:L*];B[hh])");
    folder.run("book import in.sgf --book a.book");
    folder.run("book export a.db --book a.book");
    folder.run("book import a.db --book b.book");
    let told = folder.run("book check --threads 1 --nodes 50000 --book b.book");
    assert_has(&told, "0 proved, 0 wrong");
    assert_eq!(exported(&folder, "b.book"), exported(&folder, "a.book"));

    // In this order, the same stones are a legal win.
    folder.run("solve f8a1g8o1h6a15h8o15 --move h7 --rule renju --book b.book");
    let shown = &folder.json(&format!("book show {before} --book b.book"))["moves"][0];
    assert_eq!([&shown["move"], &shown["claimed"]["result"]], ["h8", "loss"]);
    assert_eq!([&shown["backed_up"], &shown["found"]], [&Json::Null; 2]);
}

#[test]
fn a_shallower_search_does_not_replace_a_bound() {
    let folder = Folder::new();
    let bound = record(RENJU, &[7, 7, 6, 7], (0xff, 350, 40 * 4 + LOWER), "");
    folder.write("in.db", database(std::slice::from_ref(&bound)));
    folder.run("book import in.db --book a.book");
    folder.run("analyze h8g8 --rule renju --depth 1 --lines 1 --threads 1 --book a.book");
    let bytes = &old_database(&[bound])[4..];
    assert!(exported(&folder, "a.book").windows(bytes.len()).any(|it| it == bytes));
}
