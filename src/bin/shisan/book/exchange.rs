//! `shisan book import`, `export` and `merge`.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use shisan::{
    Encoding, ReadOptions, Rule,
    internals::{
        SIZES,
        formats::{self, rapfi, tree::GameTree},
    },
    toolkit::{
        book::{Book, Conflict},
        files::{FilesInUse, Kind, Output, Target},
    },
};

use super::{BookFile, open, open_or_create, part, show::mention_other_variants};
use crate::{
    arguments::{EncodingOption, ForceOption, rule_parser, within},
    print_error::print_error,
    source::{Source, mention_notes},
};

#[derive(clap::Args)]
pub struct Import {
    /// Game files, of which every game and variation is read, or databases of Rapfi or Yixin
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
    /// The file to write, ending in .lib, .sgf, or .db for a database of Rapfi's
    output: PathBuf,
    #[command(flatten)]
    book: BookFile,
    /// The encoding of a .lib, such as gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    lib_encoding: Option<Encoding>,
    /// Write a .db without compression, as Yixin needs it
    #[arg(long)]
    uncompressed: bool,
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

/// What a file to import holds.
enum Contents {
    Games(GameTree),
    Positions(rapfi::Reader<File>),
}

impl Contents {
    fn read(file: &Path, options: ReadOptions) -> Result<Self> {
        match rapfi::is_database(file) {
            true => rapfi::open(file, options.encoding).map(Self::Positions),
            false => formats::read_tree(file, options).map(Self::Games),
        }
    }
}

impl Import {
    /// A file that can be read only in part does not stop the others, but the status tells of it.
    pub fn run(&self) -> Result<ExitCode> {
        let mut options = ReadOptions::default();
        (options.rule, options.size) = (self.rule, self.size);
        (options.encoding, options.rows) = (self.text.encoding, self.rows.get());
        let mut status = ExitCode::SUCCESS;
        for (index, file) in self.files.iter().enumerate() {
            let (contents, name) = (Contents::read(file, options)?, file.display());
            let book = open_or_create(&self.book.path)?.seen(options.rows.symmetry());
            let mut intake = Intake::new(file)?;
            let bar = intake.bar.clone();
            let (progress, tell) = (|| bar.inc(1), |it| intake.tell(&it));
            let imported = match contents {
                Contents::Games(tree) => book.import(&tree, options, progress, tell),
                Contents::Positions(mut reader) => {
                    book.import_database(&mut reader, progress, tell)
                }
            };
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
        let Self { output, book: BookFile { path }, lib_encoding, uncompressed, force, source } =
            self;
        let format = Output::of(output).filter(|format| format.holds_trees());
        let is_database = rapfi::has_ending(output);
        ensure!(
            format.is_some() || is_database,
            "{} must end in .lib, .sgf or .db",
            output.display()
        );
        ensure!(
            lib_encoding.is_none() || format == Some(Output::Lib),
            "--lib-encoding is for a .lib"
        );
        ensure!(!uncompressed || is_database, "--uncompressed is for a .db");
        let files = &mut FilesInUse::default().with_games(source.file()).with_book(Some(path));
        let target =
            force.target(output, format.map_or(Kind::Unsealed, Output::tree_kind), files)?;
        let book = open(path)?.seen(source.options().rows.symmetry());
        let (count, notes) = match format {
            Some(format) => self.write_tree(&book, format, &target),
            None => self.write_database(&book, &target),
        }?;
        notes.iter().for_each(print_error);
        let (count, all) = (HumanCount(count), HumanCount(book.count()?));
        print_error(format_args!("Positions written: {count} of the book's {all}."));
        Ok(())
    }

    /// Gives the number of positions, and what the user should know that the file lacks.
    fn write_tree(
        &self,
        book: &Book,
        format: Output,
        target: &Target,
    ) -> Result<(u64, Vec<String>)> {
        let start = self.source.position_or_empty()?;
        mention_other_variants(book, &start)?;
        let bar = counter()?;
        let (tree, count) = book.export(&start, |_| {
            bar.inc(1);
            Ok(())
        })?;
        let (bytes, notes) = format.write_tree(&tree, ReadOptions::default(), self.lib_encoding)?;
        target.write(bytes).map(|()| (count, notes))
    }

    fn write_database(&self, book: &Book, target: &Target) -> Result<(u64, Vec<String>)> {
        let (part, bar) = (part(&self.source, book)?, counter()?);
        let writer = book.export_database(&part, || bar.inc(1))?;
        let written = (writer.count(), writer.notes());
        target.write_with(|file| writer.write(file, !self.uncompressed)).map(|()| written)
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
