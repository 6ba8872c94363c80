//! A table of puzzles, with tabs between its columns. Its first line names them.

use std::{collections::BTreeMap, io::Read, iter, path::Path};

use anyhow::{Context, Result, anyhow, bail};
use csv::StringRecord;

use super::set_up;
use crate::{
    formats::{Encoding, ReadOptions, builder::note, colour_named, read_text, rule_named},
    game::{Point, Position},
    platform::text::quoted,
};

const NEEDED: [&str; 3] = ["black", "white", "to_move"];
const OPTIONAL: [&str; 5] = ["id", "rule", "size", "move", "kind"];
/// A full board takes 2,000.
const MAX_LINE_BYTES: usize = 100_000;

/// A table whose rows are all sound. It stays text, since a position is larger than its row.
pub struct Suite {
    text: String,
    /// What is left out, for the user.
    pub notes: Vec<String>,
    /// How many rows name no rule, and so are taken as Freestyle.
    pub without_rule: usize,
}

pub struct Puzzle {
    pub id: String,
    pub position: Position,
    /// The move that is asked about.
    pub first: Option<Point>,
    /// What the table says that it is. It only groups the totals.
    pub kind: String,
    names_rule: bool,
}

impl Suite {
    pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let suite = read_text(path, encoding).and_then(Self::parse);
        suite.with_context(|| format!("cannot read puzzles from {}", path.display()))
    }

    pub fn parse(text: String) -> Result<Self> {
        if let Some(index) = text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
            bail!("line {} has over {MAX_LINE_BYTES} bytes", index + 1);
        }
        let (mut notes, mut without_rule) = (Vec::new(), 0);
        for puzzle in puzzles(&text, |line, what| note(&mut notes, line, || what))? {
            without_rule += usize::from(!puzzle?.names_rule);
        }
        Ok(Self { text, notes, without_rule })
    }

    pub fn puzzles(&self) -> impl Iterator<Item = Puzzle> {
        let puzzles = puzzles(&self.text, |_, _| {}).expect("the header was checked");
        puzzles.map(|puzzle| puzzle.expect("the rows were checked"))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.text.len() as u64
    }
}

/// A line that starts with `#` is a comment only if it is not a row, since ids such as `#1` are
/// common.
fn puzzles(
    text: &str,
    mut leave_out: impl FnMut(u64, String),
) -> Result<impl Iterator<Item = Result<Puzzle>>> {
    let is_marked = |cells: &StringRecord| cells[0].starts_with('#');
    let mut rows = rows(text);
    let columns = loop {
        let (_, cells) = rows.next().context("it is empty")??;
        match columns(&cells) {
            Err(_) if is_marked(&cells) => {}
            columns => break columns?,
        }
    };
    let mut read = move |(line, cells): (u64, StringRecord)| {
        let row = columns.iter().map(String::as_str).zip(&cells).collect();
        let filled_from = |start| cells.iter().skip(start).find(|cell| !cell.is_empty());
        match puzzle(&row, line) {
            Err(error) if is_marked(&cells) => {
                if filled_from(1).is_some() {
                    leave_out(line, format!("it is taken as a comment, since {error:#}"));
                }
                Ok(None)
            }
            puzzle => {
                if let Some(cell) = filled_from(columns.len()) {
                    leave_out(line, format!("{} has no column, and is left out", quoted(cell)));
                }
                puzzle.map(Some).with_context(|| format!("line {line}"))
            }
        }
    };
    Ok(rows.filter_map(move |row| row.and_then(&mut read).transpose()))
}

fn columns(header: &StringRecord) -> Result<Vec<String>> {
    let name =
        |cell: &str| cell.trim_start_matches(['#', ' ']).to_lowercase().replace([' ', '-'], "_");
    let columns = Vec::from_iter(header.iter().map(name));
    let count = |wanted| columns.iter().filter(|name| *name == wanted).count();
    if let Some(needed) = NEEDED.into_iter().find(|&name| count(name) == 0) {
        bail!("its first line has no column {needed}; tabs must part the columns");
    } else if let Some(twice) = NEEDED.into_iter().chain(OPTIONAL).find(|&name| count(name) > 1) {
        bail!("its first line has two columns {twice}");
    }
    Ok(columns)
}

/// The rows that are not blank, each with the line on which it ends.
fn rows(text: &str) -> impl Iterator<Item = Result<(u64, StringRecord)>> {
    // With a last line end, the reader stands on the line after each row that it has read.
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().chain(&b"\n"[..]));
    let mut next = move || {
        let mut row = StringRecord::new();
        while reader.read_record(&mut row)? {
            if let Some(cell) = row.iter().find(|cell| cell.contains('\n') && cell.contains('\t')) {
                bail!("the quote before {} is not closed, and takes in other rows", quoted(cell));
            }
            row.trim();
            if row.iter().any(|cell| !cell.is_empty()) {
                return Ok(Some((reader.position().line() - 1, row)));
            }
        }
        Ok(None)
    };
    iter::from_fn(move || next().transpose())
}

fn puzzle(row: &BTreeMap<&str, &str>, line: u64) -> Result<Puzzle> {
    let cell = |name| row.get(name).copied().filter(|cell| !matches!(*cell, "" | "-"));
    let bad = |what, text| anyhow!("{} is not {what}", quoted(text));
    let rule = cell("rule").map(|text| rule_named(text).ok_or_else(|| bad("a rule", text)));
    let size = cell("size").map(|text| text.parse().map_err(|_| bad("a size", text)));
    let options =
        ReadOptions { rule: rule.transpose()?, size: size.transpose()?, ..ReadOptions::default() };
    let stones = ["black", "white"].map(|name| cell(name).unwrap_or_default());
    let mut position = set_up(options, stones)?.position(0)?;
    let side = cell("to_move").unwrap_or_default();
    position.set_to_move(colour_named(side).ok_or_else(|| bad("black or white", side))?);
    let first: Option<Point> = cell("move").map(str::parse).transpose()?;
    if let Some(point) = first {
        position.judge(point)?;
    }
    let id = cell("id").map_or_else(|| format!("line {line}"), str::to_owned);
    let kind = cell("kind").unwrap_or("all").to_lowercase();
    Ok(Puzzle { id, position, first, kind, names_rule: options.rule.is_some() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suite_takes_a_spreadsheets_quotes_and_loses_no_row_to_an_open_one() {
        let table =
            "# mine\n\nBlack\twhite\tTo move\tid\n \t\n\"h8,i9\"\ta1\t w \n#\nh8\t\tb\t\"a\nb\"";
        assert_eq!(suite(table).unwrap(), (vec!["line 5".into(), "a\nb".into()], vec![]));
        let open_quote = "black\twhite\tto_move\tid\nh8\ta1\tb\t\"one\nh8\ta1\tb\ttwo\n";
        assert!(suite(open_quote).unwrap_err().contains("is not closed"));
    }

    /// The ids and the notes.
    fn suite(table: &str) -> Result<(Vec<String>, Vec<String>), String> {
        let suite = Suite::parse(table.into()).map_err(|error| error.to_string())?;
        Ok((suite.puzzles().map(|puzzle| puzzle.id).collect(), suite.notes.clone()))
    }

    #[test]
    fn a_suite_drops_no_row_without_a_word() {
        let table = "#id\tblack\twhite\tto_move\n#1\th8\ta1\tb\n# words\n2\th8\ta1\tb\tmore\n#3\th8\ta1\tred";
        let (ids, notes) = suite(table).unwrap();
        assert_eq!(ids, ["#1", "2"]);
        assert_eq!(
            notes,
            [
                "line 4: \"more\" has no column, and is left out",
                "line 5: it is taken as a comment, since \"red\" is not black or white",
            ]
        );
        assert_eq!(
            suite("black\twhite\tto_move\tBlack").unwrap_err(),
            "its first line has two columns black"
        );
    }
}
