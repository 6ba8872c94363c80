//! The review of one game, with a progress bar.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shisan::toolkit::files::Kind;
use shisan::{
    Solver, Stop,
    internals::formats::Record,
    toolkit::{
        analysis::{Review, Scope, annotated_sgf, review_json, review_page},
        book::Book,
    },
};

use super::{Options, text};

pub fn run(record: Record, options: &Options, stop: &Stop) -> Result<()> {
    let record = record.under(options.opening_rule);
    options.source.mention(&record);
    let files = &mut options.book.files_in_use(options.source.file());
    let page =
        options.html.as_ref().map(|path| options.force.target(path, Kind::ReviewPage, files));
    let (page, sgf) = (page.transpose()?, options.sgf_target(files)?);
    let (moves, length) = (options.moves_to_judge(&record)?, record.game()?.moves().len());
    ensure!(moves > 0 || options.from.is_none(), "the game ends at move {length}");
    let review = Reviewer::new(options, moves)?.review(record, stop)?;
    // The files are written even if nobody reads the output to its end.
    let printed = match options.json || options.stream {
        true => writeln!(io::stdout(), "{}", review_json(&review)),
        false => write!(io::stdout(), "{}", text::review(&review)),
    };
    page.map(|page| page.write(review_page(&review))).transpose()?;
    sgf.map(|sgf| sgf.write(annotated_sgf(&review)?)).transpose()?;
    Ok(printed?)
}

/// Reviews games under one progress bar, which goes with it.
pub struct Reviewer<'a> {
    options: &'a Options,
    book: Option<Book>,
    pub bar: ProgressBar,
}

impl<'a> Reviewer<'a> {
    /// For this many `moves` in all.
    pub fn new(options: &'a Options, moves: usize) -> Result<Self> {
        let style = ProgressStyle::with_template("{prefix}{bar:20} {pos}/{len} moves, {eta} left")?;
        let bar = ProgressBar::new(moves as u64).with_style(style);
        let book = options.book.open(options.source.options().rows)?;
        Ok(Self { options, book, bar: bar.with_finish(ProgressFinish::AndClear) })
    }

    /// Each game gets searchers of its own, so that its figures do not depend on the others.
    pub fn review(&self, record: Record, stop: &Stop) -> Result<Review> {
        let limits = &self.options.limits;
        let memory = limits.memory() / 2;
        let mut solver = Solver::new(limits.threads, Some(memory))
            .context("a review gives each of its two searches half of the memory")?;
        let searchers = (&mut limits.engine(memory), &mut solver);
        let before = self.bar.position();
        let progress = |done, _| self.bar.set_position(before + done as u64);
        let mut scope = Scope::of(&record);
        scope.skipped = self.options.skipped();
        let consult = |position: &_, report| match &self.book {
            Some(book) => book.deepest(position, report),
            None => Ok(report),
        };
        let limits = limits.search(self.options.depth, true);
        Review::within(record, scope, searchers, &limits, stop, progress, consult)
    }
}
