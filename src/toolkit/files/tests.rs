//! The files of Renju players, and whole trees.

use std::collections::BTreeSet;

use super::{Output, browse};
use crate::{
    formats::{tree::GameTree, *},
    game::{Point, Rows, Rule, move_name},
};

const HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

fn from_bottom() -> ReadOptions {
    ReadOptions { rows: Rows::Bottom, ..ReadOptions::default() }
}

fn library(records: &[u8]) -> Vec<u8> {
    [HEADER, records].concat()
}

fn open(bytes: &[u8], options: ReadOptions) -> Result<Record, String> {
    parse_bytes(bytes.to_vec(), options).map_err(|error| format!("{error:#}"))
}

fn line(record: &Record) -> String {
    let name = |it: &RecordedMove| move_name(it.played.point);
    Vec::from_iter(record.moves.iter().map(name)).join(" ")
}

fn tree(bytes: &[u8]) -> GameTree {
    parse_tree(bytes.to_vec(), ReadOptions::default()).unwrap()
}

fn convert(bytes: &[u8], to: Output) -> (Vec<u8>, Vec<String>) {
    to.write_tree(&tree(bytes), ReadOptions::default(), None).unwrap()
}

fn as_sgf(bytes: &[u8]) -> String {
    String::from_utf8(convert(bytes, Output::Game(Format::Sgf)).0).unwrap()
}

#[test]
fn each_format_is_read_by_its_own_direction() {
    let saved = r#"{"version":1,"rule":"renju","size":15,"moves":"h8 i7 j7","level":4,
        "person":"black","two_players":true}"#;
    for bytes in [
        &library(b"\x78\0\x69\0\x6a\x40")[..],
        &library(b"\0\0\x78\0\x69\0\x6a\0"),
        b"\x78\0\x69\0\x6a\x40",
        b"\x03\x70\x62\x63",
        b"15\r\n15\r\n3\r\n7 7\r\n6 8\r\n6 9\r\n",
        b"<?xml version='1.0'?><database><game><move>h8 i9\nj9</move></game></database>",
        b"[Black \"a\"]\n\n1. h8 i9 2.\nj9 1-0",
        b"(;B[hh];W[ig];B[jg])",
        b"Piskvorky 15x15, 0:0, 0\n8,8,0\n9,7,0\n10,7,0\n",
        saved.as_bytes(),
    ] {
        let [top, bottom] = [Default::default(), from_bottom()].map(|it| open(bytes, it).unwrap());
        assert_eq!([line(&top), line(&bottom)], ["h8 i7 j7", "h8 i9 j9"]);
        for format in [Format::Sgf, Format::Psq] {
            assert_eq!(write(&top, format).unwrap(), write(&bottom, format).unwrap());
        }
    }
    let typed = open(b"h8 i9 j9", from_bottom()).unwrap();
    assert_eq!([line(&typed), line(&typed.upright())], ["h8 i9 j9", "h8 i7 j7"]);
    // This has the length and the distinct bytes of a `.pos`.
    assert_eq!(line(&open(b"\nh8i9j7k6l5", from_bottom()).unwrap()), "h8 i9 j7 k6 l5");
    assert_eq!(line(&open(b"\x03\x70\xf0\x71", from_bottom()).unwrap()), "h8 pass i8");
}

#[test]
fn a_librarys_texts_and_flags_become_sgf() {
    let bytes = library(
        b"\x78\x1cT\x08a\r\nb\0\0\x68\xc1\0\x01\xcc\xec\xd4\xaa\0\0\x69\xa0{\xe1\0\x40\x11\x43\0\x01x\0",
    );
    assert_eq!(
        as_sgf(&bytes),
        "(;CA[UTF-8]FF[4]GM[4]SZ[15]\n;B[hh]C[T\na\nb]MA[hh]START[]LB[hg:天元][ab:x]\n\
         (;W[hg])\n(;W[ig]C[äa];B[]))\n"
    );
    let second = ReadOptions { variation: Some(2), ..from_bottom() };
    let record = open(&bytes, second).unwrap();
    assert_eq!((line(&record).as_str(), record.among), ("h8 i9 pass", [1, 2]));
}

/// Siblings are on distinct points, and bare labels come last, as we write them.
fn random_records(random: &mut fastrand::Rng, depth: u32, bytes: &mut Vec<u8>) {
    let mut points = Vec::from_iter((0..15).flat_map(|y| (1..16).map(move |x| 16 * y + x)));
    points.push(0);
    random.shuffle(&mut points);
    let count = random.usize(1..4);
    for (index, &point) in points[..count].iter().enumerate() {
        let (is_last, is_leaf) = (index + 1 == count, depth == 0 || random.bool());
        let mut flags = random.u8(..) & random.u8(..) & 0x1d;
        flags |= if is_last && point != 0 && random.u8(..4) == 0 { 0x02 } else { 0 };
        bytes.extend([point, flags | u8::from(!is_last) << 7 | u8::from(is_leaf) << 6]);
        bytes.extend([0, 1].iter().filter(|_| flags & 1 != 0));
        let comments = ["a]\\", "\u{8}黑胜", "T\u{8}one\r\n\r\n[two] ", " ", "(;B[aa])\u{8}"];
        let texts = [(8, comments[random.usize(..5)]), (1, ["a", "c:3", "花"][random.usize(..3)])];
        for (_, text) in texts.into_iter().filter(|(flag, _)| flags & flag != 0) {
            bytes.extend(text.bytes());
            bytes.resize((bytes.len() + 2) & !1, 0);
        }
        if !is_leaf {
            random_records(random, depth - 1, bytes);
        }
    }
}

#[test]
fn a_library_comes_back_from_sgf_byte_for_byte() {
    for seed in 0..500 {
        let mut bytes = library(b"\0\0");
        random_records(&mut fastrand::Rng::with_seed(seed), 6, &mut bytes);
        let (again, notes) = convert(as_sgf(&bytes).as_bytes(), Output::Lib);
        assert_eq!(again, bytes, "seed {seed}");
        assert!(notes.iter().all(|note| note.contains("UTF-8")), "{notes:?}");
    }
}

#[test]
fn a_stray_text_from_another_country_garbles_neither_itself_nor_the_rest() {
    let chinese = "这是连珠的花月开局，黑棋必胜。白棋最强的防守在这里，请参考下面的变化。";
    let comment = encoding_rs::GBK.encode(chinese).0;
    let records = [b"\x78\x08", &*comment, b"\0\0\x68\x48", b"bra \xf6 drag\0\0"].concat();
    let record = open(&library(&records), from_bottom()).unwrap();
    assert_eq!([&record.moves[0].comment, &record.moves[1].comment], [chinese, "bra ö drag"]);
}

#[test]
fn what_a_library_cannot_hold_is_named() {
    let (bytes, notes) = convert(b"(;PB[Ann];B[hh]TR[aa];C[x];B[ii])(;QPR[aa,bb])", Output::Lib);
    assert_eq!(bytes, library(b"\0\0\x78\x88x\0\0\0\x89\x40\x01\0\x12\x40"));
    assert!(notes.len() == 3 && notes[0].contains("PB, TR"), "{notes:?}");
    let gbk = "gbk".parse().ok();
    let write = |sgf: &str| Output::Lib.write_tree(&tree(sgf.as_bytes()), from_bottom(), gbk);
    assert_eq!(write("(;C[天])").unwrap().0, library(b"\0\x48\xcc\xec\0\0"));
    for (sgf, cause) in [
        ("(;SZ[20];B[aa])", "size is 15, not 20"),
        ("(;AB[aa])", "stones that are set up"),
        ("(;B[pa])", "off a library's board"),
        ("(;C[한])", "GBK cannot hold it"),
    ] {
        assert!(format!("{:#}", write(sgf).unwrap_err()).contains(cause), "{sgf}");
    }
}

#[test]
fn a_database_is_joined_and_one_damaged_game_spoils_no_other() {
    let rif = br#"<database><games>
        <game black="1" white="2" rule="7" bresult="0" alt="g9"><move>h8 i9</move>
          <info>a &amp; b</info></game>
        <game><move>h8 z9</move></game><game bresult="0.5"><move/></game></games>
        <rules><rule id="7" name="Taraguchi-10"/></rules>
        <players><player id="1" name="J&#246;rg" surname="O'Li"/></players></database>"#;
    let game = |number| open(rif, ReadOptions { game: Some(number), ..from_bottom() });
    let first = game(1).unwrap();
    assert_eq!((first.variant.rule, first.among), (Rule::Renju, [3, 1]));
    let facts = ["PB", "PW", "RE", "C"].map(|key| first.fact(key));
    assert_eq!(facts, [Some("Jörg O'Li"), None, Some("W+"), Some("a & b")]);
    assert_eq!(first.moves[1].comment, "Rejected fifth moves: g9 (rows from the bottom)");
    assert!(game(2).unwrap_err().starts_with("line 4: move 2: \"z9"));
    assert_eq!(game(3).unwrap().fact("RE"), Some("0"));
}

#[test]
fn a_database_without_games_is_no_tree() {
    for rif in ["<database><games/></database>", "<?xml version=\"1.0\"?>"] {
        let error = crate::formats::parse_tree(rif.into(), ReadOptions::default()).err().unwrap();
        assert_eq!(error.to_string(), "there is no game");
    }
}

#[test]
fn playoks_seats_become_colours() {
    let games = ["1. c3 d5 2. e4 white 3. -- f6 4. g7 h5 1-0", "1. c3 d5 2. e4 black 3. f6 g7 1-0"];
    let old = "1. h8 h9 2. h10 i9 3. g9 i8 4. i8 a1 0-1";
    let text = [games[0], games[1], old].map(|it| format!("[Black \"a\"]\n[White \"b\"]\n{it}\n"));
    for (number, moves, black, result) in [
        (1, "c3 d5 e4 f6 g7 h5", "a", "B+"),
        (2, "c3 d5 e4 f6 g7", "b", "W+"),
        (3, "h8 h9 h10 i9 i8 a1", "a", "W+"),
    ] {
        let options = ReadOptions { game: Some(number), ..from_bottom() };
        let game = open(text.concat().as_bytes(), options).unwrap();
        assert_eq!(line(&game), moves);
        assert_eq!([game.fact("PB"), game.fact("RE")], [Some(black), Some(result)]);
    }
}

#[test]
fn a_damaged_or_foreign_file_is_named() {
    let entity =
        b"<!DOCTYPE d [<!ENTITY e \"h8\">]><database><game><move>&e;</move></game></database>";
    for (bytes, cause) in [
        (&library(b"\x78\x08abc")[..], "byte 20: the file is cut short"),
        (&library(b"\x78\0\x10\x40"), "byte 22: 0x10 is no point"),
        (&library(b"\x78\x40\x69\x40"), "more records follow"),
        (&HEADER[..12], "header is cut short"),
        (b"15\n15\n2\n7 7\n", "line 3: 2 moves are announced, but 1 follow"),
        (b"15\n15\n1\n7 15\n", "line 4: \"7 15\" is no row and column"),
        (b"<database><game><move>h8</move></game>", "ends before </database>"),
        (b"<!doctype html><html>", "a web page (HTML)"),
        (b"<?xml version='1.0'?><svg>", "XML of the kind \"svg\""),
        (entity, "\"&e;?\" is not a point"),
        (b"[Black \"a\"]\n1. h8 p1", "line 2: \"p1\" is not a point"),
        (b"PK\x03\x04", "a ZIP archive, a format that Shisan does not read"),
        (b"\x01\0\0\0", "a binary format"),
    ] {
        let error = open(bytes, from_bottom()).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    let cut = open(&library(b"\x78\0\x69\xc0\x68\x80"), from_bottom()).unwrap();
    assert_eq!(cut.notes, ["it ends before its last variations: is it cut short?"]);
}

#[test]
fn branches_are_counted_over_all_games_and_a_line_is_found_by_its_moves() {
    let tree =
        tree(b"(;B[hh]LB[ig:a](;W[hg])(;W[ig](;B[aa])(;B[bb];W[])))(;QPR[hh,ig,cc])(;B[hh])");
    let path = |moves| browse::parse_path(moves).unwrap();
    let branches = browse::branches(&tree, &path("H8"), from_bottom()).unwrap();
    let found = branches.all.iter().map(|it| (it.next.and_then(|it| it.point), it.lines, it.label));
    let [h9, i9] = ["h9", "i9"].map(|it| it.parse::<Point>().ok());
    assert_eq!(
        BTreeSet::from_iter(found),
        BTreeSet::from([(h9, 1, None), (i9, 3, Some("a")), (None, 1, None)])
    );
    let through = |moves| browse::line_through(&tree, &path(moves), from_bottom());
    assert_eq!(line(&through("h8i9b14").unwrap()), "h8 i9 b14 pass");
    assert_eq!(line(&through("h8 i9 b14 pass").unwrap()), "h8 i9 b14 pass");
    assert_eq!(line(&through("h8i9c13").unwrap()), "h8 i9 c13");
    assert_eq!(
        through("h8i7").unwrap_err().to_string(),
        "no line goes on with i7 as move 2; rows count from the bottom; \
        turned or mirrored, the file has these moves as h8 i9"
    );
    assert!(through("h8v9").unwrap_err().to_string().ends_with("from the bottom"));
}
