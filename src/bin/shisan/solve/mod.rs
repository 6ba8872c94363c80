//! `shisan solve`: is there a forcing win? See `docs/analysis.md`.

mod account;
mod suite;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use shisan::{
    Point, Stop,
    internals::{formats, proof},
};

use self::account::Account;
use crate::{limits::LimitOptions, source::Source};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shisan solve h8h9i8g8i9j10i10 --rule renju\n  \
    shisan solve --black \"h8 i8 h9\" --white \"a1 b3\" --to-move black --proof win.sgf\n  \
    shisan solve game.psq --after 20 --move k9")]
pub struct Options {
    /// Ask only whether this move wins
    #[arg(long = "move", value_name = "POINT")]
    first: Option<Point>,
    /// Write the proof of a win, as SGF, for `shisan verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Solve each row of a table with tabs between its columns
    #[arg(long, value_name = "FILE", conflicts_with_all = ["first", "proof", "given", "black", "white", "to_move", "rule", "size", "game", "variation"])]
    suite: Option<PathBuf>,
    /// Build and check the proof of each win in the suite
    #[arg(long, requires = "suite")]
    verify: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    if let Some(path) = &options.suite {
        return suite::run(path, options, stop);
    }
    let position = options.source.position()?;
    if let Some(path) = &options.proof {
        options.source.require_other_file(path)?;
    }
    if let Some(point) = options.first {
        ensure!(position.judge(point).is_ok(), "{point} is occupied or off the board");
    }
    let (mut solver, mut question) = (options.limits.solver()?, options.limits.question(false));
    question.first = options.first;
    let bar =
        ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{elapsed}: {msg}")?);
    let progress =
        |nodes| bar.set_message(format!("{} positions; Ctrl-C stops", HumanCount(nodes)));
    let solution = solver.solve(&position, &question, stop, progress)?;
    bar.finish_and_clear();

    let account = Account { position: &position, first: options.first, solution: &solution };
    match options.json {
        true => writeln!(io::stdout(), "{}", account.json())?,
        false => write!(io::stdout(), "{}", account.text())?,
    }
    match &options.proof {
        Some(path) if account.kind().is_some() => {
            let proof = proof::export(&mut solver, &position, &solution, stop);
            let written = proof.and_then(|proof| formats::replace(path, proof.to_sgf()));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Some(path) => eprintln!("{} was not written, since no win was found.", path.display()),
        None => {}
    }
    Ok(())
}
