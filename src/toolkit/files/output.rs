//! The formats that a file's name can ask for.

use std::path::Path;

use anyhow::Result;

use super::Kind;
use crate::formats::{
    self, Encoding, Format, ReadOptions, Record, SavedGame, renlib, sgf, tree::GameTree,
};

pub const SAVED_GAME: Kind =
    Kind { name: "a saved game", is_ours: |text| SavedGame::parse(text.as_bytes()).is_ok() };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Game(Format),
    Lib,
}

/// A file's contents, and what the user should know that it lacks.
type Written = (Vec<u8>, Vec<String>);

impl Output {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "sgf" => Some(Self::Game(Format::Sgf)),
            "psq" => Some(Self::Game(Format::Psq)),
            "txt" => Some(Self::Game(Format::Text)),
            "lib" => Some(Self::Lib),
            _ => None,
        }
    }

    /// A game file is ours if it is just what we would write, our mark included. So one that has
    /// gained a variation, or been through another program, is the user's. Bare moves and libraries
    /// have no room for a mark.
    pub fn kind(self) -> Kind {
        fn is_as_written(text: &str, format: Format) -> bool {
            let record = formats::parse(text, ReadOptions::default());
            record.and_then(|it| formats::write(&it, format)).is_ok_and(|again| again == text)
        }
        match self {
            Self::Game(Format::Sgf) => {
                Kind { name: "an SGF game", is_ours: |it| is_as_written(it, Format::Sgf) }
            }
            Self::Game(Format::Psq) => {
                Kind { name: "a .psq game", is_ours: |it| is_as_written(it, Format::Psq) }
            }
            _ => Kind { name: "known to be a file", is_ours: |_| false },
        }
    }

    pub fn holds_trees(self) -> bool {
        matches!(self, Self::Lib | Self::Game(Format::Sgf))
    }

    /// `encoding` is for a library.
    pub fn write(self, record: &Record, encoding: Option<Encoding>) -> Result<Written> {
        match self {
            Self::Game(format) => Ok((formats::write(record, format)?.into(), Vec::new())),
            Self::Lib => renlib::write(&record.to_tree()?, None, encoding),
        }
    }

    /// For a format that [holds trees](Self::holds_trees). The rule and the size of `options`
    /// replace those of each game.
    pub fn write_tree(
        self,
        tree: &GameTree,
        options: ReadOptions,
        encoding: Option<Encoding>,
    ) -> Result<Written> {
        if self == Self::Lib {
            return renlib::write(tree, options.size, encoding);
        }
        let rule = options.rule.map(|rule| ("RU", rule.number().to_string()));
        let size = options.size.map(|size| ("SZ", size.to_string()));
        let head = Vec::from_iter([("CA", "UTF-8".into())].into_iter().chain(size).chain(rule));
        Ok((sgf::write_with_head(tree, "\n", &head).into(), Vec::new()))
    }
}
