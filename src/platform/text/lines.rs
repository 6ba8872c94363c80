//! Lines of UTF-8 from a pipe, in bounded memory.

use std::io::{self, BufRead, Read};

use encoding_rs::UTF_8;

const MAX_LINE_BYTES: usize = 4096;

/// A line with its line end, or a piece of an overlong one.
pub struct Piece {
    pub text: String,
    /// The line goes on after this.
    pub is_cut: bool,
}

/// The rest of the current line, or as much of it as the bound allows. `None` at the end.
pub fn read_piece(input: &mut impl BufRead) -> io::Result<Option<Piece>> {
    let mut bytes = Vec::new();
    let length = input.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
    let is_cut = length == MAX_LINE_BYTES && !bytes.ends_with(b"\n");
    // A piece never ends in the middle of a character.
    while is_cut && bytes.len() < length + 3 {
        let Some(&byte @ 0x80..0xc0) = input.fill_buf()?.first() else { break };
        bytes.push(byte);
        input.consume(1);
    }
    let text = UTF_8.decode_with_bom_removal(&bytes).0.into_owned();
    Ok((length > 0).then_some(Piece { text, is_cut }))
}

/// The next line, or the start of an overlong one, whose rest is skipped.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<Piece>> {
    let piece = read_piece(input)?;
    if piece.as_ref().is_some_and(|piece| piece.is_cut) {
        input.skip_until(b'\n')?;
    }
    Ok(piece)
}
