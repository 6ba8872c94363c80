use super::*;
use crate::game::{Colour, Point, written};

fn open(bytes: &[u8], options: ReadOptions) -> Result<Record, String> {
    parse(&decode(bytes, options.encoding).unwrap(), options).map_err(|error| format!("{error:#}"))
}

fn moves(game: &Record) -> String {
    written(&Vec::from_iter(game.moves.iter().filter_map(|it| it.played.point)))
}

#[test]
fn each_format_opens_in_each_form_that_people_save() {
    for (text, size, rule, black) in [
        (
            "Piskvorky 20x20, 11:11, 0\n8,8,0\n9,7,31\nAnn\nBo\n-1\n1,Renju\n",
            20,
            Rule::Renju,
            "ann",
        ),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9,7,31\n-1\n2,Caro", 15, Rule::CaroExact, ""),
        ("Ann\nBo\n7,7,703\n8,6,31\n", 20, Rule::Freestyle, "ann"),
        ("(;GM[4]SZ[19]RU[1]PB[Ann]\n;B[hh]\n;W[ig];)\n", 19, Rule::ExactFive, "ann"),
        ("# mine (;B[aa])\n1. h8\n2.i7,\n", 15, Rule::Freestyle, ""),
    ] {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
            Vec::from_iter(text.encode_utf16().flat_map(unit))
        };
        let marked = format!("\u{feff}{text}");
        let texts = [
            text.replace('\n', "\r\n") + "\u{1a}",
            text.replace('\n', "\r"),
            format!("\n{}", text.replace('\n', " \n\n  ")),
            text.to_uppercase(),
            text.to_lowercase(),
            marked.clone(),
        ];
        let wide = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)];
        for bytes in texts.map(String::into_bytes).into_iter().chain(wide) {
            let game = open(&bytes, ReadOptions::default()).unwrap();
            assert_eq!(
                (moves(&game).as_str(), game.variant),
                ("h8i7", Variant { rule, size }),
                "{text}"
            );
            assert_eq!(game.fact("PB").unwrap_or_default().to_lowercase(), black);
        }
    }
}

#[test]
fn a_name_keeps_its_letters_in_any_encoding() {
    for (bytes, name) in [
        (&b"(;CA[UTF-8]PB[\xcc\xec\xd4\xaa];B[hh])"[..], "天元"),
        ("(;CA[gb2312]PB[天元];B[hh])".as_bytes(), "天元"),
        // The second byte is that of a backslash.
        (b"(;CA[Shift_JIS]PB[\x94\x5c];B[hh])", "能"),
        (b"(;PB[Gr\xf6\xdfe];B[hh])", "Größe"),
        (b"(;PB[Jos\xe9];B[hh])", "José"),
        (b"(;PlayerBlack[a\\]\\\\\\\nb];Black[hh])", "a]\\b"),
    ] {
        let game = open(bytes, ReadOptions::default()).unwrap();
        assert_eq!((game.fact("PB"), moves(&game).as_str()), (Some(name), "h8"));
    }
}

#[test]
fn a_given_encoding_overrides_the_declared_and_the_detected_one() {
    let given = |label: &str| ReadOptions { encoding: label.parse().ok(), ..Default::default() };
    let wide = Vec::from_iter("(;PB[Ян])".encode_utf16().flat_map(u16::to_le_bytes));
    for (bytes, label) in [(&b"(;CA[gbk]PB[\xdf\xed])"[..], "Windows-1251"), (&wide, "utf-16le")] {
        assert_eq!(open(bytes, given(label)).unwrap().fact("PB"), Some("Ян"));
    }
    assert!("ebcdic".parse::<Encoding>().unwrap_err().to_string().contains("not an encoding"));
}

#[test]
fn a_damaged_move_harms_only_its_own_line_and_tt_is_a_pass_where_it_is_no_point() {
    let file = b"(;;B[hh](;W[tt])(;W[h8]))";
    let second_move = |size, variation| {
        let options = ReadOptions { size, variation, ..ReadOptions::default() };
        open(file, options).map(|record| record.moves[1].played.point)
    };
    assert_eq!(second_move(None, None), Ok(None));
    assert_eq!(second_move(Some(20), None), Ok(Some(Point::new(19, 19))));
    assert!(second_move(None, Some(2)).unwrap_err().contains("is not a point"));
    assert_eq!(second_move(None, Some(0)).unwrap_err(), "there is no variation 0, only 2");
}

#[test]
fn a_tree_is_written_with_all_its_games_variations_and_properties() {
    let text =
        "(;SZ[15]LB[aa:x][bb:y];B[hh]\n(;W[ii]C[a\\]]\n(;B[])\n(;B[tt]))\n(;W[h8]))\n(;B[aa])\n";
    assert_eq!(sgf::write(&sgf::read(text, TreeBuilder::default()).unwrap(), ""), text);
}

#[test]
fn games_and_variations_are_picked_by_number() {
    let file = b"(;;B[aa](;W[bb](;B[cc])(;B[dd]))(;W[ee]))\nand then\n(;AB[aa:ba];W[ff];B[];W[gg])";
    let pick = |game, variation| {
        open(
            file,
            ReadOptions { game: Some(game), variation: Some(variation), ..ReadOptions::default() },
        )
    };
    let lines =
        [(1, 1), (1, 2), (1, 3), (2, 1)].map(|(game, line)| moves(&pick(game, line).unwrap()));
    assert_eq!(lines, ["a1b2c3", "a1b2d4", "a1e5", "f6g7"]);
    assert_eq!((pick(1, 1).unwrap().among, pick(2, 1).unwrap().setup.len()), ([2, 3], 2));
    assert_eq!(pick(3, 1).unwrap_err(), "there is no game 3, only 2");
    assert_eq!(pick(2, 2).unwrap_err(), "there is no variation 2, only 1");
}

#[test]
fn a_comment_without_a_move_joins_the_one_before() {
    let game = open(b"(;;C[a];B[hh]C[b];C[c])", ReadOptions::default()).unwrap();
    assert_eq!((game.fact("C"), game.moves[0].comment.as_str()), (Some("a"), "b\nc"));
}

#[test]
fn what_is_written_reads_back() {
    let mut game =
        open(b"Piskvorky 22x22\n22,22,5\n20,20,6\n\"7,7,7\"\n[x]\\\n-1", ReadOptions::default())
            .unwrap();
    assert_eq!(
        open(write(&game, Format::Psq).unwrap().as_bytes(), ReadOptions::default()).as_ref(),
        Ok(&game)
    );
    assert_eq!(write(&game, Format::Text).unwrap(), "v22t20\n");
    game.moves
        .iter_mut()
        .for_each(|played| (played.ms, played.comment) = (0, "a];B[aa]\n\\".into()));
    game.setup = vec![(Colour::White, Point::new(0, 0))];
    assert_eq!(
        open(write(&game, Format::Sgf).unwrap().as_bytes(), ReadOptions::default()).as_ref(),
        Ok(&game)
    );
    assert_eq!(
        write(&game, Format::Psq).unwrap_err().to_string(),
        "only SGF can hold the stones that are set up"
    );
}

#[test]
fn a_name_that_looks_like_a_game_or_a_move_stays_a_name() {
    let game = open(b"(;PB[(;B[aa\\]]PW[z,1,2];B[hh])", ReadOptions::default()).unwrap();
    assert_eq!(
        open(write(&game, Format::Psq).unwrap().as_bytes(), ReadOptions::default()),
        Ok(game)
    );
}

#[test]
fn damage_is_named_with_its_line_or_move() {
    let deep = "(;".repeat(3000);
    for (text, cause) in [
        (" \n", "it is empty"),
        ("Piskvorky 20x15, 0:0, 0", "line 1: the board is 20x15, not a square from 5 to 22"),
        ("Piskvorky 15x15\n8,8,0\n8,x\n9,9,0", "line 3: expected x,y,time, got \"8,x\""),
        ("Piskvorky 15x15\n8,8,0\n12,", "line 3: expected x,y,time, got \"12,\""),
        ("Piskvorky 15x15\n\n8,8,0\n8,8,0\n9,9,0", "line 4: move 2: h8 is occupied"),
        ("Piskvorky 15x15\n8,8,0\n9;9;0\n-1", "line 3: expected x,y,time, got \"9;9;0\""),
        ("Ann\n7,7,0\n8,8,0", "line 1: \"A\" is not a point such as h8"),
        ("h1 0 i9", "line 1: \"0\" is neither a point such as h8 nor the number of move 2"),
        ("h8 2,2 i9", "line 1: \"2\" is neither a point such as h8 nor the number of move 2"),
        ("h8 2", "no move follows the number 2"),
        ("h8 1-0 i9", "line 1: \"0\" is neither a point such as h8 nor the number of move 2"),
        (";B[hh]\n(;W[ii])", "line 1: a node is outside the game: is a ( missing?"),
        ("(;SZ[15];SZ[19])", "line 1: the size is both \"15\" and \"19\"; name one with --size"),
        ("(;QPR[hh,h])", "line 1: move 1: \"h\" is not a point such as hh"),
        ("Piskvorky 15x15\nz7,8,0", "line 2: expected x,y,time, got \"z7,8,0\""),
        ("Piskvorky 15x15\n16,1,0", "line 2: 16,1 is off the board"),
        ("h8\nt20", "line 2: move 2: t20 is off the board; is the size right?"),
        ("h8 \u{1b}[2J", "line 1: \" [2\" is not a point such as h8"),
        ("(;B[hh]\n;W[hh])", "line 2: move 2: h8 is occupied"),
        ("(;B[hh]\n;W[h8])", "line 2: move 2: \"h8\" is not a point such as hh"),
        ("(;B[hh]\n;W[ii]", "line 2: the file ends before the game's closing )"),
        ("(;B[hh]\nC[\n\n)", "line 2: a [ is never closed"),
        ("(;B[hh]);W[ii])", "line 1: a node is outside the game: is a ( missing?"),
        ("(;B[hh];AB[ii])", "line 1: stones are set up after the first move"),
        ("(;AB[hh];AE[hh])", "line 1: stones are taken off the board"),
        ("(;SZ[99])", "line 1: the size is \"99\", not a square from 5 to 22"),
        ("(;RU[Go])", "line 1: the rule \"Go\" is unknown; name one with --rule"),
        (&deep, "line 1: variations nest over 2000 deep"),
    ] {
        assert_eq!(open(text.as_bytes(), ReadOptions::default()).unwrap_err(), cause);
    }
}

#[test]
fn real_files_give_all_their_moves_or_a_note() {
    let quest = "h8h7i8f6j8";
    for (text, expected, note) in [
        ("(;GM[4];QPR[hh,hg,ih];QSLW[ff];B[jh])", quest, ""),
        ("(;GM[4];QPR[hh,hg,ih];QSLB[];W[ff];B[jh])", quest, ""),
        ("ann\nbo\n10,10,0\n9,9,0\n11,10,0\n", "k11j10l11", ""),
        ("ann\nbo\n2,5,0\n0,5,0\n1,6,0\n", "c6a6b7", ""),
        ("h8_i9", "h8i9", ""),
        ("1 h8 2 i9 3 j10", "h8i9j10", ""),
        ("1) h8 - i9\n2) j10 1/2-1/2\n# mine", "h8i9j10", ""),
        ("h8\u{a0}i9 B+R", "h8i9", ""),
        ("h8 i9\nWhite wins.", "h8i9", ""),
        ("1. h8 3. i9", "h8i9", "line 1: move 2 is numbered 3: is one missing?"),
        ("h8 #2 i9", "h8", "line 1: \"2 i9\" is a comment, so its moves are left out"),
        ("(;B[hh];XW[ii];W[jj])", "h8j10", "line 1: XW is an unknown key, so \"ii\" is left out"),
        (
            "(;B[hh])\n17; 1[K11]",
            "h8",
            "line 2: \"17; 1[K11]\" is outside the game, and is left out",
        ),
        (
            "Piskvorky 15x15\n8,8,0\n9,9,10\n8,8,10\none\ntwo\n-1",
            "h8i9",
            "line 4: the last move is illegal, and is left out: h8 is occupied",
        ),
        (
            "Piskvorky 15x15\n8,8,0\n0,16,0\n-1",
            "h8",
            "line 3: the last move is illegal, and is left out: 0,16 is off the board",
        ),
        ("Piskvorky 15x15\n8,8,0\ni9\n-1", "h8", "line 3: \"i9\" is not a move, and is left out"),
    ] {
        let game = open(text.as_bytes(), ReadOptions::default()).unwrap();
        assert_eq!((&*moves(&game), &*game.notes.join("\n")), (expected, note), "{text}");
        assert!(game.alternating_points().is_ok(), "{text}");
    }
}

#[test]
fn a_servers_names_offers_and_late_information_are_kept() {
    let text = "(;5A[gg][ii]PW[[club]bo]PB[ann [5d] (x)]GN[a[b]EV[c];SZ[19]RU[4]\
        ;B[hh];W[hg];B[ig];W[gi];B[gg];W[ss];RE[W+])";
    let game = open(text.as_bytes(), ReadOptions::default()).unwrap();
    let facts = ["PW", "PB", "GN", "EV", "RE"].map(|key| game.fact(key).unwrap());
    assert_eq!(facts, ["[club]bo", "ann [5d] (x)", "a[b", "c", "W+"]);
    assert_eq!(game.variant, Variant { rule: Rule::Renju, size: 19 });
    assert_eq!(
        (&*moves(&game), &*game.moves[4].comment),
        ("h8h7i7g9g7s19", "Rejected fifth moves: g7 i9 (rows from the top)")
    );
}

#[test]
fn rules_are_known_by_the_names_that_files_give() {
    for (rule, names) in [
        (
            Some(Rule::Renju),
            "4|5|Free Renju|Standard Renju|Classic|RIF|Yamaguchi|Soosõrv-8|Soosyrv8|Tarannikov|\
            Super Taraguchi-10|Sakata|Jonsson|basicruleRENJUvcnruleNOVCfirstpasswin0maxmoves0",
        ),
        (
            Some(Rule::ExactFive),
            "Gomoku - Pro|Gomoku - Swap2|Long Pro|Swap|Standard1|basicruleSTANDARDvcn",
        ),
        (
            Some(Rule::Freestyle),
            "Gomoku|Free-style|Freestyle15_1|Freestyle Swap2|basicruleFREESTYLEvcn",
        ),
        (Some(Rule::Caro), "8|Caro"),
        (None, "2|55|Japanese|Gomoku - Classic|Freeze|Protocol"),
    ] {
        names.split('|').for_each(|name| assert_eq!(rule_named(name), rule, "{name}"));
    }
}

#[test]
fn a_rule_is_written_as_the_file_named_it_and_never_if_it_was_assumed() {
    for (said, given, written, again) in [
        ("", None, "", None),
        ("", Some(Rule::Caro), "RU[8]", Some(Rule::Caro)),
        ("RU[Sakata]", None, "RU[Sakata]", Some(Rule::Renju)),
        ("RU[Sakata]", Some(Rule::Renju), "RU[Sakata]", Some(Rule::Renju)),
        ("RU[Sakata]", Some(Rule::Freestyle), "RU[0]", Some(Rule::Freestyle)),
    ] {
        let options = ReadOptions { rule: given, ..ReadOptions::default() };
        let game = open(format!("(;{said};B[hh])").as_bytes(), options).unwrap();
        let sgf = write(&game, Format::Sgf).unwrap();
        assert!(sgf.ends_with(&format!("SZ[15]{written}\n;B[hh])\n")), "{sgf}");
        let psq = parse(&write(&game, Format::Psq).unwrap(), ReadOptions::default()).unwrap();
        assert_eq!((psq.rule_name.map(|_| psq.variant.rule), psq.notes.len()), (again, 0));
    }
}

#[test]
fn one_line_keeps_nothing_of_the_rest_of_its_file() {
    let (others, comments) = ("(;W[aa]C[other];B[bb])".repeat(1000), ";C[x]".repeat(200_000));
    let text = format!("(;{others})(;B[hh]{others}(;W[ii]{comments}){others})(;{others})");
    let options = ReadOptions { game: Some(2), variation: Some(1001), ..ReadOptions::default() };
    let tree = detect::read_text(&text, options, TreeBuilder::for_line(options)).unwrap();
    assert_eq!((tree.ids().len(), tree.among), (2, [3, 2001]));
    assert!(tree.text.len() < comments.len());
    let game = Record::from_tree(&tree, options).unwrap();
    assert_eq!((&*moves(&game), game.moves[1].comment.lines().count()), ("h8i9", 200_000));
}

#[test]
fn a_file_may_have_exactly_its_stated_size() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 20).unwrap();
    assert_eq!(encoding::read_bytes(file.path(), 1).unwrap().len(), 1 << 20);
    file.as_file().set_len((64 << 20) + 1).unwrap();
    assert_eq!(read_text(file.path(), None).unwrap_err().to_string(), "the file is over 64 MB");
}
