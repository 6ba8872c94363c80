//! The names of the formats that people try to open as game files, and that are none of Shisan's.

use std::path::Path;

use anyhow::{Error, anyhow};

use super::{c5, gzip};

const DATABASE: &str = "a Rapfi or Yixin database (.db)";
const BOOK: &str = "an SQLite database";
const SHOWRENJU: &str = "a ShowRenju collection (.bdt)";
const GORENJER: &str = "a GoRenjer database (.pdb)";

/// An offset, and the bytes that stand there.
const SIGNATURES: [(usize, &[u8], &str); 19] = [
    (0, b"PK\x03\x04", "a ZIP archive"),
    (0, gzip::MAGIC, "a gzip file within a gzip file"),
    (0, b"7z\xbc\xaf", "a 7-Zip archive"),
    (0, b"Rar!\x1a", "a RAR archive"),
    (0, b"BZh", "a bzip2 archive"),
    (0, b"\xfd7zXZ\0", "an xz archive"),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
    (257, b"ustar\0", "a tar archive"),
    (257, b"ustar  \0", "a tar archive"),
    (0, b"\x04\x22\x4d\x18", DATABASE),
    (14, b"\0\0charset=", DATABASE),
    (0, b"SQLite format", BOOK),
    (0, b"%PDF-", "a PDF document"),
    (0, b"{\\rtf", "an RTF document"),
    (0, b"\xd0\xcf\x11\xe0", "an Office document"),
    (0, b"\x89PNG", "a PNG picture"),
    (0, b"\xff\xd8\xff", "a JPEG picture"),
    (0, b"GIF8", "a GIF picture"),
    (8, b"WEBPVP8", "a WebP picture"),
];

/// For the formats whose contents show nothing certain.
const ENDINGS: [(&str, &str); 9] = [
    ("db", DATABASE),
    ("bdt", SHOWRENJU),
    ("pdb", GORENJER),
    ("wzq", "a Basecity game (.wzq)"),
    ("buf", "a Datafree game (.buf)"),
    ("rdf", "a Renju Dynamic Figure (.rdf)"),
    ("ren", "a RenJS game (.ren)"),
    ("renjs", "a RenJS game (.renjs)"),
    ("bmp", "a BMP picture"),
];

/// A format that was told by the contents, so that the file's ending adds nothing.
#[derive(Debug)]
struct Foreign(String);

impl std::fmt::Display for Foreign {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sequel = match &*self.0 {
            DATABASE => "which has positions and no games; `shisan book import` reads it",
            BOOK => "which has no games; if it is a book, `shisan book merge` reads it",
            _ => "a format that Shisan does not read",
        };
        write!(f, "it is {}, {sequel}", self.0)
    }
}

pub fn by_signature(bytes: &[u8]) -> Option<Error> {
    let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let (.., name) = SIGNATURES.into_iter().find(|&(at, mark, _)| has(at, mark))?;
    Some(anyhow!(Foreign(name.into())))
}

/// For a text that no reader has taken.
pub fn by_text(text: &str) -> Option<Error> {
    let first = text.trim_start().lines().next()?.trim_end();
    let starts = |it: &str| first.get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it));
    let has_fields = |(_, game): (_, &str)| game.ends_with(']') && game.matches(',').count() > 2;
    let name = if first.split_once("=[").is_some_and(has_fields) {
        SHOWRENJU.into()
    } else if starts("<html") || starts("<!doctype html") {
        "a web page (HTML)".into()
    } else {
        let game = c5::game_named(first).filter(|_| !c5::is_c5(first))?;
        format!("the Chinese computer-games competition's record of the game {game}")
    };
    Some(anyhow!(Foreign(name)))
}

/// Adds to the reason why a file could not be read what its ending says that it is.
pub fn by_ending(path: &Path, error: Error) -> Error {
    let ending = path.extension().unwrap_or_default();
    match ENDINGS.into_iter().find(|(known, _)| ending.eq_ignore_ascii_case(known)) {
        Some((_, name)) if !error.is::<Foreign>() => {
            error.context(format!("by its ending {}", Foreign(name.into())))
        }
        _ => error,
    }
}
