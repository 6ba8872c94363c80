//! `shisan book import`, `export` and `merge`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use shisan::{
    Encoding, ReadOptions, Rule,
    internals::{SIZES, formats},
    toolkit::{
        book::{Book, Conflict},
        files::{FilesInUse, Output},
    },
};

use super::{BookFile, open, open_or_create, show::mention_other_variants};
use crate::{
    arguments::{EncodingOption, ForceOption, rule_parser, within},
    print_error::print_error,
    source::{Source, mention_notes},
};

#[derive(clap::Args)]
pub struct Import {
    /// Game files, of which every game and variation is read
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    book: BookFile,
    /// What wins; a .lib needs it [default: what the file says]
    #[arg(long, value_parser = rule_parser(), ignore_case = true)]
    rule: Option<Rule>,
    /// The side of the board, 5 to 22 [default: what the file says, else 15]
    #[arg(long, value_parser = within(SIZES))]
    size: Option<u8>,
    #[command(flatten)]
    text: EncodingOption,
    #[command(flatten)]
    rows: crate::rows::RowsOption,
}

#[derive(clap::Args)]
pub struct Export {
    /// The file to write, ending in .lib or .sgf
    output: PathBuf,
    #[command(flatten)]
    book: BookFile,
    /// The encoding of a .lib, such as gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    lib_encoding: Option<Encoding>,
    #[command(flatten)]
    force: ForceOption,
    #[command(flatten)]
    source: Source,
}

#[derive(clap::Args)]
pub struct Merge {
    /// The books to add
    #[arg(required = true)]
    others: Vec<PathBuf>,
    #[command(flatten)]
    book: BookFile,
    /// They are your own, so their proofs stay proofs and do not become claims
    #[arg(long)]
    trust: bool,
}

impl Import {
    /// A file that can be read only in part does not stop the others, but the status tells of it.
    pub fn run(&self) -> Result<ExitCode> {
        let mut options = ReadOptions::default();
        (options.rule, options.size) = (self.rule, self.size);
        (options.encoding, options.rows) = (self.text.encoding, self.rows.get());
        let mut status = ExitCode::SUCCESS;
        for (index, file) in self.files.iter().enumerate() {
            let (tree, name) = (formats::read_tree(file, options)?, file.display());
            let book = open_or_create(&self.book.path)?.seen(options.rows.symmetry());
            let mut intake = Intake::new(file)?;
            let bar = intake.bar.clone();
            let imported = book.import(&tree, options, || bar.inc(1), |it| intake.tell(&it));
            bar.finish_and_clear();
            let imported = imported.with_context(|| format!("{name} was not imported"))?;
            mention_notes(&imported.notes(), Some(file));
            intake.conclude(imported.verdict(), &book, index + 1 == self.files.len())?;
            if !imported.is_whole() {
                status = ExitCode::FAILURE;
            }
        }
        Ok(status)
    }
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let Self { output, book: BookFile { path }, lib_encoding, force, source } = self;
        let format = Output::of(output).filter(|format| format.holds_trees());
        let format =
            format.with_context(|| format!("{} must end in .lib or .sgf", output.display()))?;
        ensure!(lib_encoding.is_none() || format == Output::Lib, "--lib-encoding is for a .lib");
        let files = &mut FilesInUse::default().with_games(source.file()).with_book(Some(path));
        let target = force.target(output, format.tree_kind(), files)?;
        let (start, book) = (source.position_or_empty()?, open(path)?);
        mention_other_variants(&book, &start)?;
        let (book, bar) = (book.seen(source.options().rows.symmetry()), counter()?);
        let (tree, count) = book.export(&start, |_| {
            bar.inc(1);
            Ok(())
        })?;
        drop(bar);
        let (bytes, notes) = format.write_tree(&tree, ReadOptions::default(), *lib_encoding)?;
        target.write(bytes)?;
        notes.iter().for_each(print_error);
        let (count, all) = (HumanCount(count), HumanCount(book.count()?));
        print_error(format_args!("Positions written: {count} of the book's {all}."));
        Ok(())
    }
}

impl Merge {
    pub fn run(&self) -> Result<()> {
        for (index, path) in self.others.iter().enumerate() {
            let (other, name) = (open(path)?, path.display());
            let (book, mut intake) = (open_or_create(&self.book.path)?, Intake::new(path)?);
            let bar = intake.bar.clone();
            let merged = book.merge(&other, self.trust, || bar.inc(1), |it| intake.tell(&it));
            bar.finish_and_clear();
            merged.with_context(|| format!("{name} was not merged"))?;
            intake.conclude("is merged", &book, index + 1 == self.others.len())?;
        }
        Ok(())
    }
}

/// What the user is told while one file goes into the book.
struct Intake<'a> {
    file: &'a Path,
    bar: ProgressBar,
    conflicts: u64,
}

impl<'a> Intake<'a> {
    fn new(file: &'a Path) -> Result<Self> {
        Ok(Self { file, bar: counter()?, conflicts: 0 })
    }

    fn tell(&mut self, conflict: &Conflict) {
        self.conflicts += 1;
        self.bar.suspend(|| mention_notes(&[conflict.to_string()], Some(self.file)));
    }

    /// Counting reads the whole book, so it is done only after the last file.
    fn conclude(self, verdict: &str, book: &Book, is_last: bool) -> Result<()> {
        let mut text = format!("{} {verdict}.", self.file.display());
        if self.conflicts > 0 {
            text += &format!(
                " Conflicts: {} (rows from the {}).",
                HumanCount(self.conflicts),
                book.rows()
            );
        }
        if is_last {
            text += &format!(" Positions: {}.", HumanCount(book.count()?));
        }
        print_error(text);
        Ok(())
    }
}

fn counter() -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{elapsed}: {human_pos} positions")?;
    Ok(ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear))
}
