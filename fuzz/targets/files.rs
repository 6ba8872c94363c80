//! Any bytes as a game file and as a proof. What opens must also be written and read back.

#![no_main]
// The command's modules are taken in whole, for the few functions that read files.
#![allow(dead_code, unused_imports)]

#[path = "../../src/cli/board.rs"]
mod board;
#[path = "../../src/cli/proof/mod.rs"]
mod proof;
#[path = "../../src/cli/records/mod.rs"]
mod records;
#[path = "../../src/cli/source.rs"]
mod source;
#[path = "../../src/cli/text.rs"]
mod text;

use records::{Game, Reading};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = text::decode(bytes);
    if let Ok(proof) = proof::Proof::parse(&text) {
        let _ = proof::verify(&proof);
    }
    let Ok(game) = records::parse(&text, Reading::default()) else { return };
    let _ = source::ending(&game);
    let played = |game: &Game| Vec::from_iter(game.moves.iter().map(|it| (it.colour, it.point)));
    let same_size = Reading { size: Some(game.board.size), ..Reading::default() };
    let as_text = game.to_text().ok().filter(|_| !game.moves.is_empty());
    for written in [Some(game.to_sgf()), game.to_psq().ok(), as_text].into_iter().flatten() {
        let again = records::parse(&text::decode(written.as_bytes()), same_size).unwrap();
        assert_eq!((played(&again), again.setup.len()), (played(&game), game.setup.len()));
    }
});
