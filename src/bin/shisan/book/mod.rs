//! `shisan book`, and the `--book` of other commands. See `docs/book.md`.

mod check;
mod exchange;
mod grow;
pub mod show;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::Result;
use shisan::toolkit::files::FilesInUse;
use shisan::{
    internals::Rows,
    toolkit::book::{Access, Book, Part},
};

use crate::{interrupt::interruptible, source::Source};

/// Enough for another process to import the largest library.
const PATIENCE: Duration = Duration::from_secs(20 * 60);

#[derive(clap::Subcommand)]
#[command(
    after_help = "Examples:\n  shisan book import openings.lib --rule renju --book my.db\n  \
    shisan book grow h8i9 --rule renju --positions 500 --book my.db\n  \
    shisan book show h8i9 --rule renju --book my.db"
)]
pub enum Options {
    /// Show what is known of a position and its moves
    Show(show::Options),
    /// Add the moves, comments and labels of .lib, SGF and other game files, or of Rapfi's .db
    Import(exchange::Import),
    /// Write all that follows a position as .lib, SGF or Rapfi's .db
    Export(exchange::Export),
    /// Add other books
    Merge(exchange::Merge),
    /// Prove the claimed wins and losses that hold, and list those that are wrong
    Check(check::Options),
    /// Search an opening's likeliest positions, one after the other
    Grow(grow::Options),
}

pub fn run(options: &Options) -> Result<ExitCode> {
    match options {
        Options::Show(options) => show::run(options),
        Options::Import(options) => return options.run(),
        Options::Export(options) => options.run(),
        Options::Merge(options) => options.run(),
        Options::Check(options) => return interruptible(|stop| check::run(options, stop)),
        Options::Grow(options) => return interruptible(|stop| grow::run(options, stop)),
    }
    .map(|()| ExitCode::SUCCESS)
}

#[derive(clap::Args)]
struct BookFile {
    /// The book
    #[arg(long = "book", value_name = "FILE")]
    path: PathBuf,
}

#[derive(clap::Args)]
pub struct BookOption {
    /// Read this book and add to it; it is made if it is not there
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookOption {
    /// What a run must not replace, if it reads these `games`.
    pub fn files_in_use<'a>(&self, games: impl IntoIterator<Item = &'a Path>) -> FilesInUse {
        FilesInUse::default().with_games(games).with_book(self.book.as_deref())
    }

    pub fn open(&self, rows: Rows) -> Result<Option<Book>> {
        self.book.as_ref().map(|path| Ok(open_or_create(path)?.seen(rows.symmetry()))).transpose()
    }
}

/// Without a position, the whole book, or as much of it as `--rule` and `--size` allow.
fn part(source: &Source, book: &Book) -> Result<Part> {
    if !source.is_given() {
        return Ok(Part::All { rule: source.options().rule, size: source.options().size });
    }
    let start = source.position()?;
    show::mention_other_variants(book, &start)?;
    Ok(Part::After(start.into()))
}

fn open(path: &Path) -> Result<Book> {
    Book::open(path, Access { may_create: false, patience: PATIENCE })
}

fn open_or_create(path: &Path) -> Result<Book> {
    Book::open(path, Access { may_create: true, patience: PATIENCE })
}
