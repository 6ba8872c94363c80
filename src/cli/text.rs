//! Users' text files, in the forms in which editors and other programs save them.

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Far above any real game file, table or proof.
const MAX_BYTES: u64 = 64 << 20;
const MAX_QUOTED: usize = 40;

pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "the file is over {} MB", MAX_BYTES >> 20);
    Ok(decode(&bytes))
}

/// The text with line feeds for line ends.
pub fn decode(bytes: &[u8]) -> String {
    // A byte-order mark overrides the guess.
    let text: Cow<str> = guess_encoding(bytes).decode(bytes).0;
    // Joined files have byte-order marks in the middle, and DOS ended files with Ctrl-Z.
    text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{feff}', '\u{1a}'], "")
}

/// SGF files often declare one encoding and use another, so what the bytes say comes first.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let declared = || {
        let start = bytes.windows(3).position(|word| word.eq_ignore_ascii_case(b"CA["))? + 3;
        Encoding::for_label(bytes[start..].split(|&byte| byte == b']').next()?)
    };
    // Chinese, the commonest undeclared encoding, has two high bytes for each common character.
    let in_pairs = || bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0);
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => declared()
            .filter(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
            .unwrap_or_else(|| if in_pairs() { GBK } else { WINDOWS_1252 }),
    }
}

/// Safe to show in a terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Short and safe enough for a message.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTED).collect();
    format!("\"{}{}\"", plain(&start), if start.len() < text.len() { "..." } else { "" })
}
