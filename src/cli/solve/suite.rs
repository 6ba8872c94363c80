//! Solves each row of a table. Its first line names the columns.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use shisan::{Point, Stop};

use super::{Account, Options};
use crate::{
    board::RuleName,
    proof::{self, Proof},
    records::{Game, Reading},
    source::{self, Side},
    text::{self, quoted},
};

struct Puzzle {
    id: String,
    game: Game,
    first: Option<Point>,
    /// What the table says that it is. It only groups the totals.
    kind: String,
}

#[derive(Default)]
struct Total {
    puzzles: usize,
    wins: usize,
    time: Duration,
}

pub fn run(path: &Path, options: &Options, stop: &Stop) -> Result<()> {
    let puzzles = text::read(path).and_then(|text| parse(&text));
    let puzzles =
        puzzles.with_context(|| format!("cannot read puzzles from {}", path.display()))?;
    let (mut totals, mut bad_proofs) = (BTreeMap::<_, Total>::new(), 0);
    for Puzzle { id, game, first, kind } in puzzles.iter().take_while(|_| !stop.is_set()) {
        let (board, position) = (game.board, game.position(0)?);
        let (mut solver, mut question) = (options.effort.solver()?, options.effort.question(true));
        question.first = *first;
        let solution = solver.solve(&position, &question, stop, |_| {})?;
        let account = Account { board, position: &position, first: *first, solution: &solution };
        let won = account.kind().is_some();
        // By way of the text, so that what is checked is what a file would hold.
        let checked = (options.verify && won).then(|| {
            let text = proof::export(&mut solver, &position, board, &solution, stop)?.to_sgf();
            proof::verify(&Proof::parse(&text)?)
        });
        if stop.is_set() {
            break;
        } else if let Some(Err(error)) = &checked {
            eprintln!("{}: {error:#}", text::plain(id));
            bad_proofs += 1;
        }

        let mut json = account.json();
        (json["id"], json["verified"]) = (id.as_str().into(), checked.map(|it| it.is_ok()).into());
        if options.json {
            writeln!(io::stdout(), "{json}")?;
        } else {
            let first = solution.line.first().filter(|_| won).map_or("-".into(), Point::to_string);
            let (id, result, found) =
                (text::plain(id), account.result(), account.kind().unwrap_or("-"));
            writeln!(io::stdout(), "{id}\t{result}\t{found}\t{first}\t{} ms", json["time_ms"])?;
        }
        let total = totals.entry(kind).or_default();
        (total.puzzles, total.wins) = (total.puzzles + 1, total.wins + usize::from(won));
        total.time += solution.elapsed;
    }
    for (kind, Total { puzzles, wins, time }) in totals {
        eprintln!("{}: {wins} of {puzzles} won in {:.1} s", text::plain(kind), time.as_secs_f64());
    }
    ensure!(bad_proofs == 0, "{bad_proofs} proofs failed");
    Ok(())
}

fn parse(text: &str) -> Result<Vec<Puzzle>> {
    let mut lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    let (_, header) = lines.next().context("it is empty")?;
    let columns =
        Vec::from_iter(cells(header).map(|name| name.to_lowercase().replace([' ', '-'], "_")));
    for needed in ["black", "white", "to_move"] {
        ensure!(
            columns.iter().any(|name| name == needed),
            "its first line has no column {needed}; tabs must part the columns"
        );
    }
    let each = lines.map(|(number, line)| {
        let row: BTreeMap<_, _> = columns.iter().map(String::as_str).zip(cells(line)).collect();
        puzzle(&row, number).with_context(|| format!("line {number}"))
    });
    each.collect()
}

/// Spreadsheets may put quotes around a cell.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split('\t').map(|cell| cell.trim().trim_matches('"'))
}

fn puzzle(row: &BTreeMap<&str, &str>, line: usize) -> Result<Puzzle> {
    let cell = |name| row.get(name).copied().filter(|cell| !matches!(*cell, "" | "-"));
    let bad = |what, text| anyhow!("{} is not {what}", quoted(text));
    let rule = cell("rule").map(|text| RuleName::named(text).ok_or_else(|| bad("a rule", text)));
    let size = cell("size").map(|text| text.parse().map_err(|_| bad("a size", text)));
    let board = Reading::default().board(rule.transpose()?, size.transpose()?);
    let mut game =
        source::set_up(board, ["black", "white"].map(|name| cell(name).unwrap_or_default()))?;
    let side = cell("to_move").unwrap_or_default();
    game.first = Side::from_str(side, true).map_err(|_| bad("black or white", side))?.colour();
    let first: Option<Point> = cell("move").map(str::parse).transpose()?;
    if let Some(point) = first {
        ensure!(game.position(0)?.judge(point).is_ok(), "{point} is occupied or off the board");
    }
    let id = cell("id").map_or_else(|| format!("line {line}"), str::to_owned);
    Ok(Puzzle { id, game, first, kind: cell("kind").unwrap_or("all").to_lowercase() })
}
