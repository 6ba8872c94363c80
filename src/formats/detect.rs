//! Tells a file's format by its contents, since files get renamed, and hands it to its reader.

use anyhow::{Result, ensure};

use super::{
    ReadOptions, builder::TreeBuilder, c5, decode, foreign, lines, move_list, piskvork, playok,
    pos, renlib, rif, sav, sgf, tree::GameTree,
};

/// The endings of the files that are tried in a folder. A library is left out, since its first line is nobody's game.
pub const ENDINGS: [&str; 9] = ["sgf", "psq", "rec", "rif", "sav", "pos", "pgn", "txt", "json"];

pub fn read_bytes(bytes: Vec<u8>, options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    // A few short texts have the form of a `.pos` too.
    let as_text = || read_text(&decode(&bytes, options.encoding)?, options, TreeBuilder::default());
    if pos::is_pos(&bytes) && as_text().is_err() {
        return pos::read(&bytes, tree);
    } else if renlib::is_library(&bytes) {
        return renlib::read(&bytes, options.encoding, tree);
    } else if let Some(refusal) = foreign::by_signature(&bytes) {
        return Err(refusal);
    }
    let of_format = || rif::encoding(&bytes).or_else(|| c5::encoding(&bytes));
    let text = decode(&bytes, options.encoding.or_else(of_format))?;
    drop(bytes);
    read_text(&text, options, tree).map_err(|error| match text.contains('\0') {
        true => {
            error.context("it is damaged, UTF-16, or a binary format that Shisan does not read")
        }
        false => error,
    })
}

pub fn read_text(text: &str, options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    read_known_text(text, options, tree).map_err(|error| foreign::by_text(text).unwrap_or(error))
}

fn read_known_text(text: &str, options: ReadOptions, tree: TreeBuilder) -> Result<GameTree> {
    ensure!(!text.trim().is_empty(), "it is empty");
    if rif::is_xml(text) {
        return rif::read(text, tree);
    } else if playok::is_playok(text) {
        return playok::read(text, tree);
    } else if c5::is_c5(text) {
        return c5::read(text, tree);
    } else if !piskvork::is_psq(text) && sgf::is_sgf(text) {
        return sgf::read(text, tree);
    }
    #[cfg(feature = "internals")]
    if super::SavedGame::is_json(text) {
        return super::SavedGame::read(text, tree);
    }
    let head = Vec::from_iter(lines::filled_lines(text).take(3));
    if sav::is_sav(&head) {
        sav::read(&lines::numbered_lines(text)?, tree)
    } else if piskvork::is_psq(text) || piskvork::is_rec(&head) {
        piskvork::read(&lines::numbered_lines(text)?, options, tree)
    } else {
        move_list::read(text, options, tree)
    }
}
