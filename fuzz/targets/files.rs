//! Any bytes as each kind of file. What opens must also be written and read back.

#![no_main]

use shisan::{
    Format, ReadOptions,
    internals::{
        Variant,
        formats::{self, Record, SavedGame, builder::TreeBuilder, openings, sgf, suite::Suite},
    },
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = formats::decode(bytes, None);
    let _ = shisan::verify_proof(bytes);
    let _ = SavedGame::parse(bytes);
    let _ = openings::parse(&text, Variant::DEFAULT);
    let _ = Suite::parse(text.clone()).map(|suite| suite.puzzles().count());
    tree(&text);
    let mut options = ReadOptions::default();
    if let Some([games, _]) = game(&text, options) {
        (options.game, options.variation) = (Some(games as u32), Some(2));
        game(&text, options);
    }
});

fn tree(text: &str) {
    let Ok(tree) = sgf::read(text, TreeBuilder::default()) else { return };
    let again = sgf::read(&sgf::write(&tree, ""), TreeBuilder::default()).unwrap();
    let [old, new] = [tree, again].map(|it| Vec::from_iter(it.nodes().map(|it| it.subtree_length)));
    assert_eq!(old, new);
}

/// How many games and variations there are, if this one opens.
fn game(text: &str, options: ReadOptions) -> Option<[usize; 2]> {
    let record = formats::parse(text, options).ok()?;
    let _ = record.game();
    let moves = |record: &Record| Vec::from_iter(record.moves.iter().map(|it| it.played));
    let rule = |record: &Record| record.rule_name.as_ref().map(|_| record.variant.rule);
    let mut options = ReadOptions::default();
    options.size = Some(record.variant.size);
    let as_text = (!record.moves.is_empty()).then_some(Format::Text);
    for format in [Format::Sgf, Format::Psq].into_iter().chain(as_text) {
        let Ok(written) = formats::write(&record, format) else { continue };
        let again = formats::parse(&formats::decode(written.as_bytes(), None), options).unwrap();
        assert_eq!((moves(&again), again.setup.len()), (moves(&record), record.setup.len()));
        assert!(format == Format::Text || rule(&again) == rule(&record));
        assert_eq!(again.notes, [""; 0]);
    }
    Some(record.among)
}
