//! Game files. Each format is read into one [`GameTree`], from which a [`Record`] takes one line.
//! `docs/analysis.md` describes the formats.

#[cfg(feature = "internals")]
mod atomic;
pub mod builder;
mod encoding;
mod game_file;
mod lines;
mod move_list;
mod names;
#[cfg(feature = "internals")]
pub mod openings;
mod piskvork;
pub mod properties;
mod record;
#[cfg(feature = "internals")]
mod saved_game;
pub mod sgf;
#[cfg(feature = "internals")]
mod stones;
#[cfg(feature = "internals")]
pub mod suite;
#[cfg(feature = "internals")]
mod target;
#[cfg(test)]
mod tests;
pub mod tree;
#[cfg(feature = "internals")]
pub mod versioned;

use std::path::Path;

use anyhow::{Context, Result, ensure};
pub use encoding::{Encoding, decode, read_text};
pub use game_file::{FileError, GameFile};
pub use names::rule_named;
#[cfg(feature = "internals")]
pub use names::{colour_named, rule_aliases, rule_by_keyword, rule_keyword};
pub use record::Record;
#[cfg(feature = "internals")]
pub use {
    atomic::replace,
    encoding::MAX_FILE_MB,
    record::RecordedMove,
    saved_game::SavedGame,
    stones::set_up,
    target::{Kind, Target},
};
use {builder::TreeBuilder, tree::GameTree};

use crate::game::{Rule, Variant};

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

#[cfg(feature = "internals")]
impl Format {
    /// A game file is ours if it is just what we would write, our mark included. So one that has
    /// gained a variation, or been through another program, is the user's. Bare moves have no mark.
    pub fn kind(self) -> Kind {
        fn is_as_written(text: &str, format: Format) -> bool {
            let again = parse(text, ReadOptions::default()).and_then(|it| write(&it, format));
            again.is_ok_and(|again| again == text)
        }
        match self {
            Self::Sgf => Kind { name: "an SGF game", is_ours: |it| is_as_written(it, Self::Sgf) },
            Self::Psq => Kind { name: "a .psq game", is_ours: |it| is_as_written(it, Self::Psq) },
            Self::Text => Kind { name: "known to be a file", is_ours: |_| false },
        }
    }
}

pub fn read(path: &Path, options: ReadOptions) -> Result<Record> {
    // The text is gone before the record copies from the tree.
    let tree = read_text(path, options.encoding).and_then(|text| parse_tree(&text, options));
    let record = tree.and_then(|tree| Record::from_tree(&tree, options));
    record.with_context(|| format!("cannot read a game from {}", path.display()))
}

pub fn parse(text: &str, options: ReadOptions) -> Result<Record> {
    Record::from_tree(&parse_tree(text, options)?, options)
}

/// Tells the format by the contents, since files get renamed.
fn parse_tree(text: &str, options: ReadOptions) -> Result<GameTree> {
    ensure!(!text.trim().is_empty(), "it is empty");
    if !piskvork::is_psq(text) && sgf::is_sgf(text) {
        return sgf::read(text, TreeBuilder::for_line(options));
    }
    let lines = lines::numbered_lines(text)?;
    piskvork::read(&lines, options)?.map_or_else(|| move_list::read(&lines, options), Ok)
}

pub fn write(record: &Record, format: Format) -> Result<String> {
    match format {
        Format::Sgf => Ok(sgf::write(&record.to_tree()?, "\n")),
        Format::Psq => piskvork::write(record),
        Format::Text => move_list::write(record),
    }
}
