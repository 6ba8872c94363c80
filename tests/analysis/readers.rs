//! Game files and links as people have them.

use std::{fs, io::Write};

use base64::{Engine, engine::general_purpose::URL_SAFE};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};
use shisan::{
    Colour, Point, ReadOptions, Rule,
    internals::{
        Rows, Symmetry, Variant,
        formats::{self, Record},
        written,
    },
    toolkit::{files::browse, opening_sets::file as openings, study::Study},
};

use super::{Folder, assert_has};

fn from_bottom() -> ReadOptions {
    let mut options = ReadOptions::default();
    options.rows = Rows::Bottom;
    options
}

fn open(bytes: impl AsRef<[u8]>) -> Result<Record, String> {
    formats::parse_bytes(bytes.as_ref().into(), from_bottom()).map_err(|error| format!("{error:#}"))
}

fn moves(record: &Record) -> String {
    written(&Vec::from_iter(record.moves.iter().filter_map(|it| it.played.point)))
}

fn facts<const N: usize>(record: &Record, keys: [&str; N]) -> String {
    keys.map(|key| record.fact(key).unwrap_or("-")).join("|")
}

/// Each game's moves, and the notes.
fn games(bytes: impl AsRef<[u8]>) -> (String, String) {
    let tree = formats::parse_tree(bytes.as_ref().into(), from_bottom()).unwrap();
    let line = |root| moves(&browse::main_line(&tree, root, from_bottom()).unwrap());
    (Vec::from_iter(browse::games(&tree).map(line)).join(" "), tree.notes.join("\n"))
}

fn column(review: &Value, key: &str) -> Value {
    review["moves"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

fn packed(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn rif(rule: &str, category: u8, moves: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><database>
        <rules><rule id="1" name="{rule}" category="{category}"><info>text</info></rule></rules>
        <players><player id="1" name="Taro" surname="Yamada" native_name="山田太郎"/>
        <player id="2" name="Tõnu" surname="Šašek"/></players>
        <tournaments><tournament id="1" name="Caf~" rule="1"/></tournaments>
        <games><game tournament="1" rule="1" black="1" white="2"><move>{moves}</move></game></games>
        </database>"#
    )
}

fn playok(game_type: &str, turns: &str) -> String {
    format!("[Black \"first\"]\n[White \"second\"]\n[GameType \"{game_type}\"]\n\n{turns}\n")
}

#[test]
fn a_databases_category_decides_the_rule_and_it_stays_in_sgf() {
    let renju = "Classic|Swap-5 free|Swap gomoku + Taraguchi-10|Rejection|Experimental|LianHuan-5|\
        Yamasyrv-8|Super Sakata|Soosyrv-8 (with indulgence)|Free swap|Pro|Next year's|";
    let gomoku =
        "Gomoku - Pro|Gomoku - Swap 2|Gomoku - Experimental|Gomoku|Taraguchi|Renju opening|";
    for (category, names, rule) in [
        (1, renju, Rule::Renju),
        (2, gomoku, Rule::ExactFive),
        (2, "Gomoku - Freestyle", Rule::Freestyle),
    ] {
        for name in names.split('|') {
            for file in
                [rif(name, category, "h8"), rif(name, category, "h8").replace(r#"rule="1" b"#, "b")]
            {
                let record = open(file).unwrap();
                let again = open(formats::write(&record, shisan::Format::Sgf).unwrap()).unwrap();
                assert_eq!([record.variant.rule, again.variant.rule], [rule; 2], "{name}");
            }
        }
    }
    let folder = Folder::new();
    folder.write("a.rif", &rif("Swap-5 free", 1, "h8 a1 g8 a3 i9 a5 i10 o1 i8"));
    assert_eq!(folder.json("analyze a.rif --depth 1")["moves"][8]["remark"], "forbidden");
    folder.write("b.rif", &rif("Yamasyrv-8", 1, "h8 i9"));
    folder.run("book import b.rif --book b.db").unwrap();
    assert_has(&folder.run("book show h8 --rule renju --rows bottom --book b.db").unwrap(), "i9");
}

#[test]
fn a_bad_byte_in_a_database_spoils_one_character() {
    let bytes = rif("Classic", 1, "h8").into_bytes().into_iter();
    let bytes = Vec::from_iter(bytes.map(|byte| if byte == b'~' { 0xe9 } else { byte }));
    assert_eq!(facts(&open(bytes).unwrap(), ["PW", "EV"]), "Tõnu Šašek|Caf\u{fffd}");
    let declared = b"<?xml version='1.0' encoding='windows-1251'?>\
        <database><player id='1' name='\xdf\xed'/><game black='1'/></database>";
    assert_eq!(facts(&open(declared).unwrap(), ["PB"]), "Ян");
}

#[test]
fn a_download_is_read_as_it_comes_and_a_player_is_found_by_either_name() {
    let (folder, text) = (Folder::new(), rif("Classic", 1, "h8 h9 i9"));
    fs::write(folder.0.path().join("all.rif.gz"), packed(&text)).unwrap();
    folder.run("convert all.rif.gz all.sgf").unwrap();
    for (name, count) in [("all.rif.gz", 1), ("all.sgf", 1), (".", 2)] {
        for player in ["山田", "yamada"] {
            let review = folder.json(&format!("analyze {name} --player {player} --depth 1"));
            assert_eq!(review["games"].as_array().unwrap().len(), count);
            assert_eq!(review["games"][0]["black"], "Taro Yamada");
        }
    }
    let (head, tail) = text.as_bytes().split_at(50);
    assert_eq!(games([packed(head), packed(tail), b"\r\n".into()].concat()).0, "h8h9i9");
    assert_has(&open(&packed(&text)[..100]).unwrap_err(), "damaged or cut short");
    assert_has(&open(packed(packed(&text))).unwrap_err(), "within a gzip file");
}

#[test]
fn limits_hold_for_the_unpacked_size() {
    let (folder, megabyte) = (Folder::new(), packed(vec![b' '; 1 << 20]));
    assert_eq!(open(megabyte.repeat(65)).unwrap_err(), "unpacked, the file is over 64 MB");
    fs::write(folder.0.path().join("a.gz"), megabyte.repeat(20)).unwrap();
    assert_has(&folder.run("solve a.gz --memory-mb 30").unwrap_err(), "takes --memory-mb 56");
}

#[test]
fn a_name_that_many_games_refer_to_does_not_multiply() {
    let (name, game) =
        ("é".repeat(20_000), r#"<game black="1" white="1" tournament="1" opening="1"/>"#);
    let rows = ["player", "tournament", "opening"]
        .map(|it| format!(r#"<{it} id="1" name="{name}" native_name="{name}" start="{name}"/>"#));
    let file = format!("<database>{}{}</database>", rows.concat(), game.repeat(100));
    let tree = formats::parse_tree(file.clone().into(), from_bottom()).unwrap();
    let held: usize = tree.nodes().flat_map(|it| it.properties()).map(|it| it.1.len()).sum();
    assert!(held < file.len(), "{held}");
    assert_has(&tree.notes[0], "is cut to 256 bytes");
}

#[test]
fn playoks_last_choice_settles_the_colours_whatever_gaps_follow() {
    for (turns, expected) in [
        ("1. h8 i9 2. j8 black 3. a1 i8 4. a3 -- 5. g8 a5 6. k8 0-1", "second|first|B+"),
        ("1. h8 i9 2. j8 white 3. -- i8 4. a3 -- 5. g8 a5 0-1", "first|second|W+"),
        ("1. h8 i9 2. j8 a1 3. a3 -- 4. white -- 5. g8 a5 6. -- k8 1-0", "second|first|W+"),
        ("1. h8 i9 2. j8 a1 3. a3 b5 4. -- g8 1-0", "first|second|B+"),
    ] {
        let record = open(playok("61,15", turns)).unwrap();
        assert_eq!(facts(&record, ["PB", "PW", "RE"]), expected, "{turns}");
    }
}

#[test]
fn playoks_six_does_not_end_the_review() {
    let folder = Folder::new();
    let turns = "1. c8 a15 2. d8 white 3. -- c1 4. e8 d1 5. g8 e1 6. h8 f1 7. f8 g1 0-1";
    folder.write("six.txt", &playok("61,15", turns));
    let review = folder.json("analyze six.txt --depth 1");
    assert_eq!(review["rule"], "exact-five");
    assert_has(review["ending"].as_str().unwrap(), "12");
    let excuses = column(&review, "excuse");
    assert_eq!([&excuses[2], &excuses[3]], [&json!("balancing"), &Value::Null]);
    let plain = open(playok("60,19", "1. s19")).unwrap();
    assert_eq!(plain.variant, Variant { rule: Rule::ExactFive, size: 19 });
    assert_eq!(open(playok("7,15", "1. h8")).unwrap().rule_name, None);
}

#[test]
fn a_managers_opening_is_excused_also_after_converting() {
    let folder = Folder::new();
    let given = ";B[ab]C[opening move];W[cd]C[opening move];B[bn]C[opening move]";
    folder.write("a.sgf", &format!("(;RU[0]{given};W[ee]C[40ms];B[dd]C[47ms])"));
    folder.run("convert a.sgf a.psq").unwrap();
    folder.run("analyze a.sgf --depth 1 --sgf reviewed.sgf").unwrap();
    for name in ["a.sgf", "a.psq", "reviewed.sgf"] {
        let excuses = column(&folder.json(&format!("analyze {name} --depth 1")), "excuse");
        assert_eq!(excuses, json!(["prescribed", "prescribed", "prescribed", null, null]));
    }
    assert_eq!(open("(;;B[hh]C[0ms];W[ii]C[9ms])").unwrap().given, Some(0));
}

#[test]
fn the_lines_of_a_text_are_games_or_run_on() {
    let (ten, three) = ("a1 b1 c1 d1 e2 f2 g2 h2 i3 j3", "k3 l3 m4");
    let wrapped = format!("{ten}\n{three}");
    for (text, expected, note) in [
        ("h8 i9 j10\ng7 g8 f6", "h8i9j10g7g8f6", "taken as one game"),
        ("h8 i9 j10\ng7 h8 f6", "h8i9j10 g7h8f6", ""),
        ("h8 i9 j10 # start\nh9 h7\nk8 1-0", "h8i9j10h9h7k8", "taken as one game"),
        ("https://gomocalc.com/#/g7 # mine", "g7", ""),
        ("h8i9j10\n\nh8g8 # short\ng7h8f6\n", "h8i9j10 h8g8 g7h8f6", ""),
        ("h8 i9\nh8 h9", "h8i9 h8h9", ""),
        ("1. h8 i9 j10\n2. g7 g8 f6\n3. a1", "h8i9j10 g7g8f6 a1", ""),
        ("h8 i9 1-0\ng7 g8 *", "h8i9 g7g8", ""),
        ("1. h8 i9\n2. j10\n1. g7 g8\n2. f6", "h8i9j10 g7g8f6", ""),
        ("1. h8 i9 2. j10 g7 3.\ng8 f6 4. a1", "h8i9j10g7g8f6a1", ""),
        ("h8\ni9\nj10", "h8i9j10", ""),
        ("h8 i9\nj10 g7", "h8i9j10g7", "taken as one game"),
        ("h8, i9, j10,\ng7", "h8i9j10g7", "taken as one game"),
        (&wrapped, &wrapped.replace([' ', '\n'], ""), "taken as one game"),
        ("h8 i9 j10\nhttps://gomocalc.com/#/g7\na1", "h8i9j10 g7 a1", ""),
    ] {
        let (found, notes) = games(text);
        assert_eq!((&*found, notes.is_empty()), (expected, note.is_empty()), "{text}");
        assert_has(&notes, note);
    }
    assert_eq!(open("h8 i9 j10\n".repeat(20_000)).unwrap().among, [20_000, 1]);
    assert_eq!(open("h8 i9 j10\nh8 i9 z").unwrap_err(), "line 2: \"z\" is not a point such as h8");
}

#[test]
fn a_game_in_one_node_is_read_but_is_no_proof() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;SZ[15]RU[Soosyrv-8]PB[Ann]RE[0]B[hh]W[ig]B[jf]W[gh]B[ii])");
    assert_eq!(
        folder.run("list a.sgf h8i7j6g8").unwrap(),
        "move\tlines\tlabel\tcomment\ni9\t1\t\t\n"
    );
    folder.run("book import a.sgf --book b.db").unwrap();
    assert_has(&folder.run("book show h8i7j6g8 --rule renju --book b.db").unwrap(), "i9");
    folder.write("b.sgf", "(;B[hh]B[ig])");
    assert_has(&folder.run("list b.sgf").unwrap_err(), "line 1: one node has two moves");
    let proof = shisan::verify_proof(b"(;AB[aa][ba][ca][da]PL[B];B[ea]W[hh])");
    assert_has(&proof.unwrap_err().to_string(), "one node has two moves");
}

#[test]
fn a_binary_file_may_end_in_a_line_end() {
    let header = [&b"\xffRenLib\xff\x03\0"[..], &[0xff; 10]].concat();
    let library = |records: &[u8]| [&header, records].concat();
    for file in [
        library(b"\x78\0\x69\0\x5a\x40"),
        library(b"\x78\0\x69\0\x5a\0"),
        b"\x03\x70\x62\x54".into(),
    ] {
        for end in ["", "\n", "\r\n", "\r\n\x1a"] {
            assert_eq!(games([&file, end.as_bytes()].concat()), ("h8i9j10".into(), "".into()));
        }
    }
    // As a point, a line feed is j15.
    assert_eq!(games(library(b"\x78\0\n\x40\n")).0, "h8j15");
}

#[test]
fn the_chinese_competitions_records_are_read_in_both_their_encodings() {
    let text = "{[C5][甲队][乙队][先手胜][2024.08.01 09:00 某市][2024 CCGC];\
        B(H,8);W(H,9);B(I,9)MARK[1];W(G,7);B(G,9)}";
    for bytes in [text.as_bytes(), &encoding_rs::GBK.encode(text).0] {
        let record = open(bytes).unwrap();
        assert_eq!(moves(&record), "h8h9i9g7g9");
        let found = facts(&record, ["PB", "PW", "RE", "DT", "PC", "EV"]);
        assert_eq!(found, "甲队|乙队|B+|2024-08-01|某市|2024 CCGC");
    }
    let short = "{{C5}[[x]a][b][后手胜]\n; b(h, 8)；W（O，15）;}\n";
    assert_eq!(facts(&open(short).unwrap(), ["PB", "RE"]), "[x]a|W+");
    assert_eq!(games([short, text].concat()).0, "h8o15 h8h9i9g7g9");
    assert_has(&open("{[C5];\nB(P,1)}").unwrap_err(), "line 2: \"B(P,1)}\" is not a move");
    assert_has(&open("{[C5];B(H,8)").unwrap_err(), "ends before");
}

#[test]
fn a_link_gives_its_position_with_rows_from_the_bottom() {
    let record = URL_SAFE.encode(playok("61,15", "1. h8 i9 2. j10 white 3. -- 0-1"));
    let folder = Folder::new();
    folder.write("tree.sgf", "(;B[hh];W[ig];B[jf];W[aa])");
    for link in [
        "https://www.gomocalc.com/#/h8i9j10",
        "gomocalc.com/#/h8i9j10",
        "https://renju-note.com/#gid:7,g:H8I9J10,c:3,p:A1",
        "https://renju-note.com/#g%3AH8I9J10%2Cc%3A3",
        "https://www.playok.com/p/?g=gm+h8i9j10#2",
        "https://www.playok.com/p/?g=gm%2Bh8i9j10",
        &format!("https://www.playok.com/p/?g=gm.{record}"),
        "https://example.org/shisan/#v=1&rule=freestyle&size=15&moves=h8i9j10",
    ] {
        assert_eq!(games(link).0, "h8i9j10", "{link}");
        assert_eq!(written(&openings::parse(link, Variant::DEFAULT).unwrap()[0]), "h8i7j6");
        folder.run(&format!("convert {link} a.txt --force")).unwrap();
        assert_eq!(folder.read("a.txt"), "h8i7j6\n");
        assert_has(&folder.run(&format!("list tree.sgf {link}")).unwrap(), "\na1\t1");
        folder.run(&format!("convert tree.sgf a.txt --force --through {link}")).unwrap();
        assert_eq!(folder.read("a.txt"), "h8i7j6a1\n");
    }
    let by_link = folder.json("solve https://gomocalc.com/#/h9a1i9a3j9o1k9g9");
    assert_eq!(by_link["line"][0], "l7");

    // Renju Note's own stones, its order of colours, and its place in the game.
    let link = "https://renju-note.com/#g:K9O1L9,o:i,c:2,b:A1G9,w:H9I9J9";
    let record = open(link).unwrap();
    assert_eq!((record.first, record.setup.len(), record.moves.len()), (Colour::White, 5, 3));
    assert_eq!(folder.json(&format!("solve {link} --rows bottom"))["line"][0], "l9");
    let (study, _) = Study::open(link.into(), ReadOptions::default(), Rule::Renju).unwrap();
    assert_eq!(study.record().moves.len(), 2);

    for (link, cause) in [
        ("https://www.playok.com/p/?g=gm148862421#38", "only numbers a game on PlayOK's server"),
        ("https://renju-note.com/#gid:7", "has no moves"),
        ("https://renju-note.com/#g:H8,I9", "\"i9\" is not a field"),
        ("https://www.gomocalc.com/#/h8t20", "t20 is off a board of size 15"),
        ("https://example.org/game.sgf", "holds no position"),
    ] {
        assert_has(&folder.run(&format!("solve {link}")).unwrap_err(), cause);
    }
}

#[test]
fn a_format_that_is_not_read_is_refused_by_its_name() {
    let folder = Folder::new();
    let unpacked = b"\x02\0\0\0\x03\0\0\0\0\x14\0\0\0\0\0\0charset=\"UTF-8\"";
    for (name, bytes, format) in [
        ("a.txt", &b"Test Cup,=[Ann,Bo,+,8889997779,,,]\r\n"[..], "a ShowRenju collection"),
        ("a.WZQ", b"\x01\x02\x03\0\0\0\0", "a Basecity game"),
        ("a.txt", b"{[C6][a][b];B(J,10)}", "record of the game C6"),
        ("a.sgf", b"<html><body>", "a web page"),
        ("a.rif", b"\xfd7zXZ\0", "an xz archive"),
    ] {
        fs::write(folder.0.path().join(name), bytes).unwrap();
        let error = folder.run(&format!("convert {name} out.sgf")).unwrap_err();
        assert_has(&error, format);
        assert_eq!(error.matches("a format that Shisan does not read").count(), 1, "{error}");
    }
    for (name, bytes) in [("a.db", &b"\x04\x22\x4d\x18\x64\x40"[..]), ("a.bin", unpacked)] {
        fs::write(folder.0.path().join(name), bytes).unwrap();
        let error = folder.run(&format!("convert {name} out.sgf")).unwrap_err();
        assert_has(&error, "a Rapfi or Yixin database (.db), which has positions and no games");
    }
}

#[test]
fn a_collection_counts_every_image_of_a_position_once() {
    let image = |moves: &str, symmetry: Symmetry| {
        let points = shisan::parse_points(moves).unwrap().into_iter();
        written(&Vec::<Point>::from_iter(points.map(|it| symmetry.apply(it, 15))))
    };
    let all = Symmetry::ALL.map(|symmetry| image("h8h9j10i9", symmetry)).join("\n");
    let folder = Folder::new();
    folder.write("a.txt", &format!("{all}\nj10h9h8a1\nh8h7j6\nh9h8j10b2"));
    let rows =
        |moves: &str| folder.run(&format!("list a.txt {moves}")).unwrap().replace("\t\t\n", " ");
    for symmetry in Symmetry::ALL {
        let [i9, a1] = ["i9", "a1"].map(|it| image(it, symmetry));
        let found = rows(&image("h8h9j10", symmetry));
        let mut found = Vec::from_iter(found.lines().nth(1).unwrap().trim_end().split(' '));
        let mut expected = [format!("{i9}\t8"), format!("{a1}\t1"), "end\t1".into()];
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    }
    // A symmetrical position has each game once, and its equal moves in one row.
    assert_eq!(rows("h8"), "move\tlines\tlabel\tcomment\nh9\t9 ");
    assert_eq!(rows("h8i8").lines().nth(1).unwrap().split('\t').nth(1), Some("9 "));

    // A label is found at the file's own point, and a repeated stone reaches nothing.
    folder.write("b.sgf", "(;B[hh];W[hg];B[jf]LB[ig:a];W[ig])(;B[hh];W[hi];B[hh];W[aa])");
    assert_eq!(
        folder.run("list b.sgf h8h9j10").unwrap(),
        "move\tlines\tlabel\tcomment\ni9\t1\ta\t\n"
    );
}

#[test]
fn an_ampersand_does_not_shut_a_database() {
    for (info, expected) in [
        ("a & b", "a & b"),
        ("a &amp; b", "a & b"),
        ("<![CDATA[a & b]]>", "a & b"),
        ("a&nbsp;b", "a&nbsp;b"),
    ] {
        let file = format!(
            r#"<database><rules><rule id="1" name="RIF" category="1"/></rules>
            <players><player id="1" name="A" surname="B & C"/></players>
            <games><game id="1" rule="1" black="1"><move>h8</move><info>{info}</info></game></games>
            </database>"#
        );
        assert_eq!(facts(&open(file).unwrap(), ["PB", "C"]), format!("A B & C|{expected}"));
    }
}

#[test]
fn a_game_with_the_colours_reversed_has_not_reached_the_position() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;B[hh];W[hg];B[ig];W[aa])(;W[hh];B[ih];W[ii];B[cc])");
    assert_eq!(folder.run("list a.sgf h8h7i7").unwrap().lines().count(), 2);
    assert_has(&folder.run("list a.sgf h8i8i9").unwrap(), "c3");
}
