//! `shisan book`, and the `--book` of other commands. See `docs/book.md`.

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
    toolkit::book::{Access, Book},
};

use crate::interrupt::interruptible;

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
    /// Add the moves, comments and labels of .lib, SGF and other game files
    Import(exchange::Import),
    /// Write all that follows a position as .lib or SGF
    Export(exchange::Export),
    /// Add other books
    Merge(exchange::Merge),
    /// Search an opening's likeliest positions, one after the other
    Grow(grow::Options),
}

pub fn run(options: &Options) -> Result<ExitCode> {
    match options {
        Options::Show(options) => show::run(options),
        Options::Import(options) => return options.run(),
        Options::Export(options) => options.run(),
        Options::Merge(options) => options.run(),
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

fn open(path: &Path) -> Result<Book> {
    Book::open(path, Access { may_create: false, patience: PATIENCE })
}

fn open_or_create(path: &Path) -> Result<Book> {
    Book::open(path, Access { may_create: true, patience: PATIENCE })
}
