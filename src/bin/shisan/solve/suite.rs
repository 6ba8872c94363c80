//! Solves each row of a table.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::Path,
    time::Duration,
};

use anyhow::{Result, ensure};
use shisan::{
    Point, Stop,
    internals::{
        proof::{self, Proof},
        sanitise,
    },
    toolkit::{
        analysis::proof::{ProofBudget, export},
        files::suite::{Puzzle, Suite},
    },
};

use super::{Options, SolutionView, look_up};
use crate::print_error::print_error;

#[derive(Default)]
struct Total {
    puzzles: usize,
    wins: usize,
    time: Duration,
}

pub fn run(path: &Path, options: &Options, stop: &Stop) -> Result<()> {
    let (suite, name) = (Suite::read(path, options.source.options().encoding)?, path.display());
    suite.notes.iter().for_each(|note| print_error(format_args!("{name}, {note}.")));
    ensure!(suite.puzzles().next().is_some(), "{name} has no rows below its first line");
    if suite.without_rule > 0 {
        print_error(format_args!(
            "{name}: Freestyle is assumed where a row names no rule; a column \"rule\" sets it."
        ));
    }
    // In whole megabytes, so that a small table fits into the least limit that a solver takes.
    let memory = options.limits.memory().saturating_sub(suite.bytes() >> 20 << 20);
    let budget = ProofBudget::to_check(memory);
    let memory = if options.verify { budget.solver_bytes } else { memory };
    let rows = options.source.options().rows;
    let book = options.book.open(rows)?;
    let (mut totals, mut bad_proofs) = (BTreeMap::<_, Total>::new(), 0);
    for puzzle in suite.puzzles().take_while(|_| !stop.is_set()) {
        let Puzzle { id, position, first, kind, .. } = &puzzle;
        let (mut solver, mut question) =
            (options.limits.solver(memory)?, options.limits.question(true));
        question.first = *first;
        let from_book = look_up(book.as_ref().filter(|_| !options.verify), position, *first)?;
        let is_from_book = from_book.is_some();
        let solution =
            from_book.map_or_else(|| solver.solve(position, &question, stop, |_| {}), Ok)?;
        let view =
            SolutionView { position, first: *first, solution: &solution, rows, is_from_book };
        let won = view.kind().is_some();
        // By way of the text, so that what is checked is what a file would hold.
        let checked = (options.verify && won).then(|| {
            let text = export(solver, position, &solution, budget, stop)?.to_sgf()?;
            proof::verify(&Proof::parse(&text)?)
        });
        if stop.is_set() {
            break;
        } else if let Some(Err(error)) = &checked {
            print_error(format_args!("{id}: {error:#}"));
            bad_proofs += 1;
        }
        if let Some(book) =
            book.as_ref().filter(|_| !is_from_book && !matches!(checked, Some(Err(_))))
        {
            book.add_solution(position, *first, &solution)?;
        }

        let mut json = view.json();
        (json["id"], json["verified"]) = (id.as_str().into(), checked.map(|it| it.is_ok()).into());
        if options.json {
            writeln!(io::stdout(), "{json}")?;
        } else {
            let first = solution.line.first().filter(|_| won).map_or("-".into(), Point::to_string);
            let (id, result, found) = (sanitise(id), view.result(), view.kind().unwrap_or("-"));
            writeln!(io::stdout(), "{id}\t{result}\t{found}\t{first}\t{} ms", json["time_ms"])?;
        }
        let total = totals.entry(kind.clone()).or_default();
        (total.puzzles, total.wins) = (total.puzzles + 1, total.wins + usize::from(won));
        total.time += solution.elapsed;
    }
    for (kind, Total { puzzles, wins, time }) in totals {
        print_error(format_args!("{kind}: {wins} of {puzzles} won in {:.1} s", time.as_secs_f64()));
    }
    ensure!(bad_proofs == 0, "{bad_proofs} proofs failed");
    Ok(())
}
