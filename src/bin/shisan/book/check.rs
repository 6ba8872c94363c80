//! `shisan book check`, with a line for each claim that is wrong.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::{HumanCount, ProgressFinish};
use shisan::{
    Stop,
    toolkit::book::{Checked, Checker},
};

use super::{BookFile, open, part};
use crate::{limits::LimitOptions, print_error::print_error, solve::spinner, source::Source};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    book: BookFile,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(Options { book, source, limits }: &Options, stop: &Stop) -> Result<()> {
    let book = open(&book.path)?.seen(source.options().rows.symmetry());
    let (part, solver) = (part(source, &book)?, &mut limits.solver(limits.memory())?);
    let checker = Checker { solver, limits: limits.question(true), stop };
    let bar = spinner()?.with_finish(ProgressFinish::AndClear);
    let checked = book.check(&part, checker, |checked, wrong| {
        bar.set_message(summary(checked));
        Ok(wrong.map_or(Ok(()), |it| bar.suspend(|| writeln!(io::stdout(), "{it}.")))?)
    })?;
    drop(bar);
    let rows = (checked.wrong > 0).then(|| format!(" Rows count from the {}.", book.rows()));
    print_error(summary(checked) + &rows.unwrap_or_default());
    Ok(())
}

fn summary(Checked { right, wrong, open }: Checked) -> String {
    let [right, wrong, open] = [right, wrong, open].map(HumanCount);
    format!("Claims: {right} proved, {wrong} wrong, {open} undecided.")
}
