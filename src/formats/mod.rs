//! Game files. Each format is read into one [`GameTree`], from which a [`Record`] takes one line.
//! `docs/files.md` describes the formats.

#[cfg(feature = "book")]
mod bounded;
pub mod builder;
mod c5;
mod detect;
mod encoding;
mod foreign;
mod game_file;
pub mod gzip;
mod header;
mod lines;
pub mod link;
mod move_list;
mod names;
mod piskvork;
mod playok;
mod pos;
pub mod properties;
#[cfg(feature = "internals")]
pub mod rapfi;
mod record;
pub(crate) mod renlib;
mod result;
mod rif;
mod sav;
#[cfg(feature = "internals")]
mod saved_game;
pub mod sgf;
#[cfg(test)]
mod tests;
pub mod tree;
#[cfg(feature = "internals")]
pub mod versioned;

use std::path::Path;

use anyhow::{Context, Result};
#[cfg(feature = "book")]
pub use bounded::read_tree_within;
use builder::TreeBuilder;
pub use detect::ENDINGS;
pub use encoding::{Encoding, MAX_FILE_MB, decode, head_of, read_bytes, read_text};
pub use game_file::{FileError, GameFile};
pub use move_list::parse_path;
pub use names::{
    colour_named, name_has, opening_rule_named, rule_aliases, rule_by_keyword, rule_keyword,
    rule_name, rule_named,
};
pub use record::{Record, RecordedMove};
pub use result::GameResult;
#[cfg(feature = "internals")]
pub use saved_game::SavedGame;

use crate::game::{Rows, Rule, Variant};

/// What the caller says about a file. It overrides what the file says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Without it or a rule in the file, Freestyle.
    pub rule: Option<Rule>,
    /// The side of the board. Without it or a size in the file, 15.
    pub size: Option<u8>,
    /// Which game of a file that has several, from 1.
    pub game: Option<u32>,
    /// Which line of a game with variations, from 1 for the main line.
    pub variation: Option<u32>,
    /// Without it, the encoding is detected.
    pub encoding: Option<Encoding>,
    /// For the `shisan` command, which turns the whole game for those who count from the bottom.
    #[doc(hidden)]
    pub rows: Rows,
}

impl ReadOptions {
    /// Given what the file says.
    pub(crate) fn variant(self, rule: Option<Rule>, size: Option<u8>) -> Variant {
        let rule = self.rule.or(rule).unwrap_or(Variant::DEFAULT.rule);
        Variant { rule, size: self.size.or(size).unwrap_or(Variant::DEFAULT.size) }
    }
}

/// A format in which a game can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// SGF, which alone keeps comments, passes and stones that are set up.
    Sgf,
    /// Piskvork's `.psq`.
    Psq,
    /// The moves alone, as `h8i9`.
    Text,
}

/// The SGF of the largest tree that we hold fits.
const MAX_TREE_MB: u64 = 256;

pub fn read(path: &Path, options: ReadOptions) -> Result<Record> {
    read_unnamed(path, options).with_context(|| failure(path))
}

/// Its errors do not name the file.
pub fn read_unnamed(path: &Path, options: ReadOptions) -> Result<Record> {
    Record::from_tree(&read_line(path, options)?, options)
}

/// The tree of the one line that `options` choose. Its errors do not name the file.
pub(crate) fn read_line(path: &Path, options: ReadOptions) -> Result<tree::GameTree> {
    open(path, MAX_FILE_MB, |bytes| parse_line(bytes, options))
}

/// Every game and variation.
pub fn read_tree(path: &Path, options: ReadOptions) -> Result<tree::GameTree> {
    open(path, MAX_TREE_MB, |bytes| parse_tree(bytes, options)).with_context(|| failure(path))
}

/// A link may stand wherever the name of a game file does.
fn open(
    path: &Path,
    max_mb: u64,
    parse: impl FnOnce(Vec<u8>) -> Result<tree::GameTree>,
) -> Result<tree::GameTree> {
    match path.to_str().filter(|name| link::is_link(name) && !path.exists()) {
        Some(link) => parse(link.into()),
        None => parse(read_bytes(path, max_mb)?).map_err(|error| foreign::by_ending(path, error)),
    }
}

pub fn parse_tree(bytes: Vec<u8>, options: ReadOptions) -> Result<tree::GameTree> {
    detect::read_bytes(gzip::unpack(bytes, MAX_TREE_MB)?, options, TreeBuilder::default())
}

fn parse_line(bytes: Vec<u8>, options: ReadOptions) -> Result<tree::GameTree> {
    detect::read_bytes(gzip::unpack(bytes, MAX_FILE_MB)?, options, TreeBuilder::for_line(options))
}

/// The bytes and their text are gone before the record copies from the tree.
pub fn parse_bytes(bytes: Vec<u8>, options: ReadOptions) -> Result<Record> {
    Record::from_tree(&parse_line(bytes, options)?, options)
}

pub fn parse(text: &str, options: ReadOptions) -> Result<Record> {
    Record::from_tree(&detect::read_text(text, options, TreeBuilder::for_line(options))?, options)
}

/// The game of a link, up to the position at which it opens.
pub fn parse_link(link: &str, options: ReadOptions) -> Result<Record> {
    let mut tree = TreeBuilder::for_line(ReadOptions::default());
    link::read(link, 0, options, &mut tree)?;
    let mut record = Record::from_tree(&tree.finish()?, options)?;
    record.moves.truncate(record.shown.take().unwrap_or(usize::MAX));
    Ok(record)
}

pub fn failure(path: &Path) -> String {
    format!("cannot read a game from {}", path.display())
}

pub fn write(record: &Record, format: Format) -> Result<String> {
    match format {
        Format::Sgf => Ok(sgf::write(&record.to_tree()?, "\n")),
        Format::Psq => piskvork::write(&record.upright()),
        Format::Text => move_list::write(record),
    }
}
