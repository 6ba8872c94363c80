//! Tells a file's format by its contents, since files get renamed, and hands it to its reader.

use anyhow::{Result, bail, ensure};

use super::{
    ReadOptions, builder::TreeBuilder, decode, lines, move_list, piskvork, playok, pos, renlib,
    rif, sav, sgf, tree::GameTree,
};

/// What people try to open, by its first bytes.
const FOREIGN: [(&[u8], &str); 10] = [
    (b"PK\x03\x04", "a ZIP archive"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"\x04\x22\x4d\x18", "LZ4 data, such as a Yixin database"),
    (b"SQLite format", "an SQLite database"),
    (b"%PDF-", "a PDF document"),
    (b"\xd0\xcf\x11\xe0", "an Office document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
];

pub fn read_bytes(bytes: Vec<u8>, options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    // A few short texts have the form of a `.pos` too.
    let as_text = || read_text(&decode(&bytes, options.encoding)?, options, TreeBuilder::default());
    if pos::is_pos(&bytes) && as_text().is_err() {
        return pos::read(&bytes, tree);
    } else if renlib::is_library(&bytes) {
        return renlib::read(&bytes, options.encoding, tree);
    } else if let Some((_, name)) = FOREIGN.iter().find(|(start, _)| bytes.starts_with(start)) {
        bail!("it is {name}, a format that Shisan does not read");
    }
    let text = decode(&bytes, options.encoding)?;
    drop(bytes);
    read_text(&text, options, tree).map_err(|error| match text.contains('\0') {
        true => {
            error.context("it is damaged, UTF-16, or a binary format that Shisan does not read")
        }
        false => error,
    })
}

pub fn read_text(text: &str, options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    ensure!(!text.trim().is_empty(), "it is empty");
    if rif::is_xml(text) {
        return rif::read(text, tree);
    } else if playok::is_playok(text) {
        return playok::read(text, tree);
    } else if !piskvork::is_psq(text) && sgf::is_sgf(text) {
        return sgf::read(text, tree);
    }
    #[cfg(feature = "internals")]
    if super::SavedGame::is_json(text) {
        return super::SavedGame::read(text, tree);
    }
    let lines = lines::numbered_lines(text)?;
    if sav::is_sav(&lines) {
        sav::read(&lines, tree)
    } else if piskvork::is_psq(text) || piskvork::is_rec(&lines) {
        piskvork::read(&lines, options, tree)
    } else {
        move_list::read(&lines, options, tree)
    }
}
