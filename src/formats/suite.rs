//! A table of puzzles, with tabs between its columns. Its first line names them.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Encoding, ReadOptions, colour_named, read_text, rule_named, set_up};
use crate::{
    game::{Point, Position},
    text::quoted,
};

pub struct Puzzle {
    pub id: String,
    pub position: Position,
    /// The move that is asked about.
    pub first: Option<Point>,
    /// What the table says that it is. It only groups the totals.
    pub kind: String,
}

pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<Vec<Puzzle>> {
    let puzzles = read_text(path, encoding).and_then(|text| parse(&text));
    puzzles.with_context(|| format!("cannot read puzzles from {}", path.display()))
}

pub fn parse(text: &str) -> Result<Vec<Puzzle>> {
    let mut rows = rows(text)?.into_iter();
    let (_, header) = rows.next().context("it is empty")?;
    let columns =
        Vec::from_iter(header.iter().map(|name| name.to_lowercase().replace([' ', '-'], "_")));
    for needed in ["black", "white", "to_move"] {
        ensure!(
            columns.iter().any(|name| name == needed),
            "its first line has no column {needed}; tabs must part the columns"
        );
    }
    let each = rows.map(|(line, cells)| {
        let row = columns.iter().map(String::as_str).zip(&cells).collect();
        puzzle(&row, line).with_context(|| format!("line {line}"))
    });
    each.collect()
}

/// The rows that are not blank, each with the line on which it ends.
fn rows(text: &str) -> Result<Vec<(u64, csv::StringRecord)>> {
    // With a last line end, the reader stands on the line after each row that it has read.
    let text = format!("{text}\n");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .comment(Some(b'#'))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut row) = (Vec::new(), csv::StringRecord::new());
    while reader.read_record(&mut row)? {
        let line = reader.position().line() - 1;
        if let Some(cell) = row.iter().find(|cell| cell.contains('\n') && cell.contains('\t')) {
            bail!("the quote before {} is not closed, and takes in other rows", quoted(cell));
        }
        row.trim();
        if row.iter().any(|cell| !cell.is_empty()) {
            rows.push((line, row.clone()));
        }
    }
    Ok(rows)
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
        ensure!(position.judge(point).is_ok(), "{point} is occupied or off the board");
    }
    let id = cell("id").map_or_else(|| format!("line {line}"), str::to_owned);
    Ok(Puzzle { id, position, first, kind: cell("kind").unwrap_or("all").to_lowercase() })
}
