//! Any bytes as each kind of file. What opens must also be written and read back.

#![no_main]

use std::io::Cursor;

use shisan::{
    Format, ReadOptions,
    internals::{
        Rows, Variant,
        formats::{self, Record, SavedGame, builder::TreeBuilder, rapfi, sgf, tree::GameTree},
    },
    toolkit::{
        files::{Output, browse, suite::Suite},
        opening_sets::file,
    },
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = formats::decode(bytes, None).unwrap();
    let _ = browse::path_of(&text, ReadOptions::default());
    let _ = SavedGame::parse(bytes);
    let _ = file::parse(&text, Variant::DEFAULT);
    let _ = Suite::parse(text.clone()).map(|suite| suite.puzzles().count());
    tree(&text);
    library(bytes);
    database(bytes);
    let mut options = ReadOptions::default();
    if let Some([games, _]) = game(bytes, options) {
        (options.game, options.variation) = (Some(games as u32), Some(2));
        game(bytes, options);
        (options.variation, options.rows) = (None, Rows::Bottom);
        game(bytes, options);
    }
});

fn tree(text: &str) {
    let Ok(tree) = sgf::read(text, TreeBuilder::default()) else { return };
    let again = sgf::read(&sgf::write(&tree, ""), TreeBuilder::default()).unwrap();
    let [old, new] = [tree, again].map(|it| Vec::from_iter(it.nodes().map(|it| it.subtree_length)));
    assert_eq!(old, new);
}

/// A whole tree in any format. The SGF and the library that it makes must open.
fn library(bytes: &[u8]) {
    let mut options = ReadOptions::default();
    let Ok(tree) = formats::parse_tree(bytes.to_vec(), options) else { return };
    browse::games(&tree).for_each(|root| _ = browse::main_line(&tree, root, options));
    positions(&tree);
    let (as_sgf, _) = Output::Game(Format::Sgf).write_tree(&tree, options, None).unwrap();
    assert_eq!(formats::parse_tree(as_sgf, options).unwrap().among, tree.among);
    let Ok((written, _)) = Output::Lib.write_tree(&tree, options, None) else { return };
    options.encoding = "utf-8".parse().ok();
    match formats::parse_tree(written, options) {
        Ok(again) => _ = Output::Lib.write_tree(&again, options, None).unwrap(),
        // Bare labels are siblings in a library, so it may nest deeper than its source.
        Err(error) => assert!(error.to_string().contains("nest"), "{error:#}"),
    }
}

/// What is written of a database opens, and has as many positions.
fn database(bytes: &[u8]) {
    let rewritten = |bytes: &[u8], is_packed| {
        let (mut writer, mut written) = (rapfi::Writer::default(), Vec::new());
        let mut reader = rapfi::Reader::open(Cursor::new(bytes), None).ok()?;
        let copied = reader.for_each(|stored| {
            stored.iter().for_each(|it| writer.add(it));
            Ok(())
        });
        copied.unwrap();
        let count = writer.count();
        writer.write(&mut written, is_packed).unwrap();
        Some((written, count))
    };
    let Some((written, count)) = rewritten(bytes, true) else { return };
    assert_eq!(rewritten(&written, false).unwrap().1, count);
}

/// A line that is found is also counted, and no line is counted twice.
fn positions(tree: &GameTree) {
    for moves in ["", "h8", "h8i9", "h8 pass j10"] {
        let (path, options) = (browse::parse_path(moves).unwrap(), ReadOptions::default());
        let branches = browse::branches(tree, &path, options).map_or(Vec::new(), |it| it.all);
        let lines: usize = branches.iter().map(|branch| branch.lines).sum();
        assert!(lines <= tree.nodes().filter(|node| node.subtree_length == 1).count());
        assert!(lines > 0 || browse::line_through(tree, &path, options).is_err());
    }
}

/// How many games and variations there are, if this one opens.
fn game(bytes: &[u8], options: ReadOptions) -> Option<[usize; 2]> {
    let record = formats::parse_bytes(bytes.to_vec(), options).ok()?;
    let _ = record.game();
    let moves = |record: &Record| Vec::from_iter(record.moves.iter().map(|it| it.played));
    let rule = |record: &Record| record.rule_name.as_ref().map(|_| record.variant.rule);
    let (rows, mut options) = (options.rows, ReadOptions::default());
    (options.size, options.rows) = (Some(record.variant.size), rows);
    let as_text = (!record.moves.is_empty()).then_some(Format::Text);
    for format in [Format::Sgf, Format::Psq].into_iter().chain(as_text) {
        let Ok(written) = formats::write(&record, format) else { continue };
        let again =
            formats::parse(&formats::decode(written.as_bytes(), None).unwrap(), options).unwrap();
        assert_eq!((moves(&again), again.setup.len()), (moves(&record), record.setup.len()));
        assert!(format == Format::Text || rule(&again) == rule(&record));
        assert_eq!(again.notes, [""; 0]);
    }
    Some(record.among)
}
