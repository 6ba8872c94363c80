//! `shisan solve`: is there a forcing win? See `docs/proofs.md`.

mod deep;
mod suite;
mod view;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use shisan::toolkit::files::Kind;
use shisan::{
    Point, Position, Solution, Stop,
    toolkit::{
        analysis::proof::{ProofBudget, export},
        arena::Shard,
        book::Book,
    },
};

use self::view::SolutionView;
use crate::{
    arguments::ForceOption, book::BookOption, limits::LimitOptions, print_error::print_error,
    source::Source,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shisan solve g8a1h8o1i9a15i10o15\n  \
    shisan solve --black \"h8 i8 h9\" --white \"a1 b3\" --to-move black --proof win.sgf\n  \
    shisan solve game.psq --after 20 --move k9\n  \
    shisan solve h8h9i9g7 --rule renju --deep --book my.db")]
#[command(group = clap::ArgGroup::new("checked").args(["suite", "deep"]))]
pub struct Options {
    /// Ask only whether this move wins
    #[arg(long = "move", value_name = "POINT")]
    first: Option<Point>,
    /// Write the proof of a win, as SGF, for `shisan verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    force: ForceOption,
    /// Solve each row of a table with tabs between its columns
    #[arg(long, value_name = "FILE", conflicts_with_all = ["first", "proof", "given", "start", "black", "white", "to_move", "rule", "size", "game", "variation", "through"])]
    suite: Option<PathBuf>,
    /// Let the attacker play quiet moves too. Without a position, the empty board is solved
    #[arg(long)]
    deep: bool,
    /// Take on only share I of N of the replies to --move, as in 2/8
    #[arg(long, value_name = "I/N", requires_all = ["deep", "first", "book"], conflicts_with = "proof")]
    shard: Option<Shard>,
    /// Build and check the proof of each win in the suite, or check the --proof of --deep
    #[arg(long, requires = "checked")]
    verify: bool,
    #[command(flatten)]
    book: BookOption,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    let Options { source, limits, .. } = options;
    let file = options.suite.as_deref().or(source.file());
    file.map(|file| limits.require_room_for(file)).transpose()?;
    if let Some(path) = &options.suite {
        return suite::run(path, options, stop);
    }
    ensure!(!options.verify || options.proof.is_some(), "--verify with --deep needs --proof");
    let files = &mut options.book.files_in_use(file);
    let target = options.proof.as_ref().map(|path| options.force.target(path, Kind::Proof, files));
    let target = target.transpose()?;
    let position = if options.deep { source.position_or_empty() } else { source.position() }?;
    if let Some(point) = options.first {
        position.judge(point)?;
    }
    if options.deep {
        return deep::run(options, &position, target, stop);
    }
    let budget = ProofBudget::to_write(limits.memory());
    let memory = if target.is_some() { budget.solver_bytes } else { limits.memory() };
    let (mut solver, mut question) = (limits.solver(memory)?, limits.question(false));
    question.first = options.first;
    let bar = spinner()?;
    let progress =
        |nodes| bar.set_message(format!("{} positions; Ctrl-C stops", HumanCount(nodes)));
    let (first, rows) = (options.first, source.options().rows);
    let book = options.book.open(rows)?;
    let from_book = look_up(book.as_ref().filter(|_| target.is_none()), &position, first)?;
    let is_from_book = from_book.is_some();
    let solution =
        from_book.map_or_else(|| solver.solve(&position, &question, stop, progress), Ok)?;
    bar.finish_and_clear();
    // The answer is shown even if the book cannot take it.
    let kept =
        book.filter(|_| !is_from_book).map(|it| it.add_solution(&position, first, &solution));

    let view = SolutionView { position: &position, first, solution: &solution, rows, is_from_book };
    // The proof is written even if nobody reads the output to its end.
    let printed = match options.json {
        true => writeln!(io::stdout(), "{}", view.json()),
        false => write!(io::stdout(), "{}", view.text()),
    };
    if let Some(target) = target {
        let path = target.path().display();
        if view.kind().is_some() {
            let proof = export(solver, &position, &solution, budget, stop);
            let text = proof.and_then(|proof| proof.turned(rows).to_sgf());
            target.write(text.with_context(|| format!("{path} was not written"))?)?;
        } else {
            print_error(format_args!("{path} was not written, since no win was found."));
        }
    }
    kept.transpose()?;
    Ok(printed?)
}

pub fn spinner() -> Result<ProgressBar> {
    Ok(ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{elapsed}: {msg}")?))
}

/// Not for a win whose proof is wanted: that is built from the solver's own memory.
fn look_up(
    book: Option<&Book>,
    position: &Position,
    first: Option<Point>,
) -> Result<Option<Solution>> {
    book.map_or(Ok(None), |book| book.answer(position, first))
}
