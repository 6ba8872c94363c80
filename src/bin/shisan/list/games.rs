//! The table of `shisan list` that has a row for each game.

use std::io::{self, Write};

use serde::Serialize;
use shisan::{
    internals::{Rows, sanitise},
    toolkit::files::{browse, explorer::ListedGame},
};

use super::{View, name};

const SHOWN_MOVES: usize = 7;

/// A database is too large to be made into JSON values first. The field names are promised.
#[derive(Serialize)]
struct Table<'a> {
    version: u32,
    rows: Rows,
    games: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    game: &'a ListedGame<'a>,
    /// How many moves it has, and the first of them. A game that cannot be read has only an error.
    moves: Option<usize>,
    start: Option<String>,
    error: Option<String>,
}

pub fn write<'a>(
    output: &mut impl Write,
    view: View,
    games: impl Iterator<Item = &'a ListedGame<'a>>,
) -> io::Result<()> {
    let rows = games.map(|game| Row::of(game, view));
    if view.is_json {
        let table = Table { version: 1, rows: view.read.rows, games: rows.collect() };
        serde_json::to_writer(&mut *output, &table)?;
        return writeln!(output);
    }
    writeln!(output, "game\tblack\twhite\tresult\tdate\tmoves\tstart")?;
    for Row { game, moves, start, error } in rows {
        let facts = [game.black, game.white, game.result, game.date];
        let facts = facts.map(|fact| sanitise(fact.unwrap_or("-"))).join("\t");
        let moves = moves.map_or("-".into(), |count| count.to_string());
        let start = sanitise(&start.or(error).unwrap_or_default());
        writeln!(output, "{}\t{facts}\t{moves}\t{start}", game.number)?;
    }
    Ok(())
}

impl<'a> Row<'a> {
    fn of(game: &'a ListedGame<'a>, view: View) -> Self {
        match browse::main_line(view.tree, game.root, view.read) {
            Ok(record) => {
                let start = record.moves.iter().take(SHOWN_MOVES).map(|it| name(it.played));
                let start = Some(Vec::from_iter(start).join(" "));
                Self { game, moves: Some(record.moves.len()), start, error: None }
            }
            Err(error) => {
                Self { game, moves: None, start: None, error: Some(format!("{error:#}")) }
            }
        }
    }
}
