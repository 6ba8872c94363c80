//! Any bytes as each kind of file. A game that opens must also be written and read back.

#![no_main]

use shisan::{
    Format, ReadOptions,
    internals::{
        Variant,
        formats::{self, Record, openings, suite},
    },
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = formats::decode(bytes, None);
    let _ = shisan::verify_proof(bytes);
    let _ = suite::parse(&text);
    let _ = openings::parse(&text, Variant::DEFAULT);

    let mut options = ReadOptions::default();
    let Ok(record) = formats::parse(&text, options) else { return };
    let _ = record.game();
    let moves = |record: &Record| Vec::from_iter(record.moves.iter().map(|it| it.played));
    options.size = Some(record.variant.size);
    let as_text = (!record.moves.is_empty()).then_some(Format::Text);
    for format in [Format::Sgf, Format::Psq].into_iter().chain(as_text) {
        let Ok(written) = formats::write(&record, format) else { continue };
        let again = formats::parse(&formats::decode(written.as_bytes(), None), options).unwrap();
        assert_eq!((moves(&again), again.setup.len()), (moves(&record), record.setup.len()));
    }
});
