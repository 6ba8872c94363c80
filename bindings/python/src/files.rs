//! Reading and writing game files.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use pyo3::prelude::*;
use shisan::{
    Format, ReadOptions,
    internals::{
        SIZES,
        formats::{self, Record},
    },
    toolkit::files::{Collection, FilesInUse, Output},
};

use crate::{
    arguments::{self, Contents, number, one_of, within},
    errors::{raised, warn},
    game::Game,
};

/// Reads one game from a file in any format that Shisan knows.
///
/// `rule`, `size` and `encoding` override what the file says. `game` and `variation` count from 1.
/// What the file has that is left out comes as a warning.
#[pyfunction]
#[pyo3(signature = (
    path, *, rule=None, size=None, rows="top", encoding=None, game=1, variation=1
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn read_game(
    py: Python,
    path: PathBuf,
    rule: Option<&str>,
    #[pyo3(from_py_with = number)] size: Option<i64>,
    rows: &str,
    encoding: Option<&str>,
    #[pyo3(from_py_with = number)] game: i64,
    #[pyo3(from_py_with = number)] variation: i64,
) -> PyResult<Game> {
    let options = choosing(options(rule, size, rows, encoding)?, game, variation)?;
    opened(py, py.detach(|| formats::read(&path, options)).map_err(raised)?)
}

/// Like `read_game`, for the contents of a file, or for a link.
#[pyfunction]
#[pyo3(signature = (
    contents, *, rule=None, size=None, rows="top", encoding=None, game=1, variation=1
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn parse_game(
    py: Python,
    #[pyo3(from_py_with = Contents::of)] contents: Contents,
    rule: Option<&str>,
    #[pyo3(from_py_with = number)] size: Option<i64>,
    rows: &str,
    encoding: Option<&str>,
    #[pyo3(from_py_with = number)] game: i64,
    #[pyo3(from_py_with = number)] variation: i64,
) -> PyResult<Game> {
    let mut options = choosing(options(rule, size, rows, encoding)?, game, variation)?;
    options.encoding = contents.encoding.or(options.encoding);
    opened(py, py.detach(|| formats::parse_bytes(contents.bytes, options)).map_err(raised)?)
}

/// Like `read_game`, for the main line of every game in a file. A damaged game is left out, with a
/// warning.
#[pyfunction]
#[pyo3(signature = (path, *, rule=None, size=None, rows="top", encoding=None))]
pub fn read_games(
    py: Python,
    path: PathBuf,
    rule: Option<&str>,
    #[pyo3(from_py_with = number)] size: Option<i64>,
    rows: &str,
    encoding: Option<&str>,
) -> PyResult<Vec<Game>> {
    let options = options(rule, size, rows, encoding)?;
    let collection = py.detach(|| Collection::read(&path, options)).map_err(raised)?;
    if !collection.has_several() {
        return Ok(vec![opened(py, collection.into_first(&path).map_err(raised)?)?]);
    }
    warn(py, &collection.tree().notes)?;
    let mut games = Vec::new();
    for (number, record) in collection.games() {
        py.check_signals()?;
        let notes = match record.and_then(with_notes) {
            Ok((game, notes)) => {
                games.push(game);
                notes
            }
            Err(error) => vec![format!("it is left out: {error:#}")],
        };
        warn(py, &Vec::from_iter(notes.iter().map(|note| format!("game {number}: {note}"))))?;
    }
    Ok(games)
}

pub fn to_text(record: &Record, word: &str) -> PyResult<String> {
    let formats = [("sgf", Format::Sgf), ("psq", Format::Psq), ("txt", Format::Text)];
    let found = formats.into_iter().find(|(known, _)| *known == word);
    let (_, format) = one_of("format", word, found, &formats.map(|(known, _)| known))?;
    formats::write(record, format).map_err(raised)
}

pub fn write(py: Python, record: &Record, path: &Path, force: bool) -> PyResult<()> {
    let notes = py.detach(|| {
        let ending = || format!("{} must end in .sgf, .lib, .psq or .txt", path.display());
        let output = Output::of(path).with_context(ending)?;
        let (bytes, notes) = output.write(record, None)?;
        FilesInUse::default().target(path, output.kind(), force)?.write(bytes)?;
        anyhow::Ok(notes)
    });
    warn(py, &notes.map_err(|error| raised(with_force_as_keyword(error)))?)
}

/// The library's refusals name the command's option.
fn with_force_as_keyword(error: anyhow::Error) -> anyhow::Error {
    match format!("{error:#}").strip_suffix("--force replaces it") {
        Some(refusal) => anyhow!("{refusal}force=True replaces it"),
        None => error,
    }
}

fn opened(py: Python, record: Record) -> PyResult<Game> {
    let (game, notes) = with_notes(record).map_err(raised)?;
    warn(py, &notes).map(|()| game)
}

fn with_notes(mut record: Record) -> anyhow::Result<(Game, Vec<String>)> {
    let (mut notes, recorded) = (std::mem::take(&mut record.notes), record.moves.len());
    let game = Game::of(record)?;
    let played = game.with(|game| game.moves().len());
    if played < recorded {
        notes.push(format!("the game ends with move {played}, so the later moves are left out"));
    }
    Ok((game, notes))
}

fn options(
    rule: Option<&str>,
    size: Option<i64>,
    rows: &str,
    encoding: Option<&str>,
) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    options.rule = rule.map(arguments::rule).transpose()?;
    options.size = size.map(|size| within("size", size, SIZES)).transpose()?;
    options.rows = arguments::rows(rows)?;
    options.encoding = encoding.map(str::parse).transpose().map_err(raised)?;
    Ok(options)
}

fn choosing(mut options: ReadOptions, game: i64, variation: i64) -> PyResult<ReadOptions> {
    options.game = Some(within("game", game, 1..=u32::MAX)?);
    options.variation = Some(within("variation", variation, 1..=u32::MAX)?);
    Ok(options)
}
