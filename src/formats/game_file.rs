//! Game files as an embedder sees them.

use std::{fmt, path::Path};

use super::{Format, ReadOptions, Record};
use crate::game::Game;

/// Why a game file or a proof was refused. It prints the cause, with the line or the move.
#[derive(Debug)]
pub struct FileError(anyhow::Error);

impl FileError {
    pub(crate) fn new(error: anyhow::Error) -> Self {
        Self(error)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for FileError {}

/// One line of play as a file holds it: the [`Game`], and its names, comments and times.
///
/// It is read from SGF, `.lib`, `.rif`, `.psq`, `.rec`, `.sav`, `.pos`, PlayOK's text, the Chinese
/// competition's records, links or bare moves, whichever the contents are, and also from within
/// gzip. `GameFile::from(&game)` makes one to write.
///
/// ```
#[doc = include_str!("../../examples/files.rs")]
/// ```
#[derive(Clone, Debug)]
pub struct GameFile(Record);

impl GameFile {
    /// Reads the file at `path`, which may have 64 MB.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`Self::parse`].
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, FileError> {
        super::read(path.as_ref(), *options).map(Self).map_err(FileError)
    }

    /// Reads the contents of a file.
    ///
    /// # Errors
    /// If they are damaged, or lack the game or the variation that `options` ask for.
    pub fn parse(bytes: &[u8], options: &ReadOptions) -> Result<Self, FileError> {
        super::parse_bytes(bytes.to_vec(), *options).map(Self).map_err(FileError)
    }

    /// The game, up to the five or the foul that ends it.
    ///
    /// # Errors
    /// If the stones that are set up already hold a five.
    pub fn game(&self) -> Result<Game, FileError> {
        self.0.game().map_err(FileError)
    }

    /// Whether neither the file nor the options named a rule. The game is then read as Freestyle,
    /// and is written without a rule.
    pub fn is_rule_assumed(&self) -> bool {
        self.0.rule_name.is_none()
    }

    /// What the user should be told: each names a line of the file that was left out, and why.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What the file says about the game under an SGF key, such as `PB` and `PW` for the players,
    /// `RE` for the result or `C` for the comment.
    pub fn fact(&self, key: &str) -> Option<&str> {
        self.0.fact(key)
    }

    /// Sets such a fact.
    ///
    /// # Errors
    /// If `key` is not one of SGF's keys for information about a game.
    pub fn set_fact(&mut self, key: &str, value: &str) -> Result<(), FileError> {
        super::properties::require_fact(key).map_err(FileError)?;
        self.0.facts.retain(|(known, _)| known != key);
        self.0.facts.push((key.to_owned(), value.to_owned()));
        Ok(())
    }

    /// The contents of a file in `format`, to be saved as UTF-8.
    ///
    /// # Errors
    /// If the format cannot hold a pass, a move out of turn or a stone that is set up.
    pub fn to_text(&self, format: Format) -> Result<String, FileError> {
        super::write(&self.0, format).map_err(FileError)
    }
}

impl From<&Game> for GameFile {
    fn from(game: &Game) -> Self {
        Self(game.into())
    }
}
