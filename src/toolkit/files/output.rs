//! The formats that a file's name can ask for.

use std::path::Path;

use anyhow::Result;

use super::Kind;
use crate::formats::{self, Encoding, Format, ReadOptions, Record, renlib, sgf, tree::GameTree};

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

    pub fn kind(self) -> Kind {
        match self {
            Self::Game(Format::Sgf) => Kind::Sgf,
            Self::Game(Format::Psq) => Kind::Psq,
            _ => Kind::Unsealed,
        }
    }

    /// A whole tree is a kind of its own, so that a single game does not replace one.
    pub fn tree_kind(self) -> Kind {
        if self == Self::Lib { Kind::Unsealed } else { Kind::SgfTree }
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
