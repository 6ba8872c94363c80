//! Reading a book without write access.
//!
//! SQLite reads a book through two files beside it, which it makes if no process has the book open.
//! Where it cannot, or would leave them behind, the book is read without them. No lock then holds
//! off a writer, so a [`Snapshot`] tells whether there has been one.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Result;
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

pub struct Snapshot {
    /// The book and its write-ahead log.
    files: [PathBuf; 2],
    stamps: [Option<(u64, SystemTime)>; 2],
    /// Holds a copy, if the log has changes that the book itself lacks, or if one was asked for.
    _copy: Option<TempDir>,
}

impl Snapshot {
    /// A copy can be written to, which leaves the book as it is.
    pub fn open(path: &Path, wants_copy: bool) -> Result<(Connection, Self)> {
        let files = files(path)?;
        let stamps = files.each_ref().map(|it| stamp(it));
        let (connection, _copy) = if wants_copy || stamps[1].is_some_and(|(length, _)| length > 0) {
            let folder = TempDir::new()?;
            let [book, log] = ["book", "book-wal"].map(|name| folder.path().join(name));
            for (from, to) in files.iter().zip([&book, &log]).filter(|it| it.0.exists()) {
                // Unlike `fs::copy`, this does not take on the permissions.
                std::io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?)?;
            }
            (Connection::open(book)?, Some(folder))
        } else {
            let name = std::path::absolute(path)?.into_os_string().into_encoded_bytes();
            let name = String::from_iter(name.iter().map(|byte| format!("%{byte:02x}")));
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            (Connection::open_with_flags(format!("file:{name}?immutable=1"), flags)?, None)
        };
        Ok((connection, Self { files, stamps, _copy }))
    }

    pub fn is_outdated(&self) -> bool {
        self.files.each_ref().map(|it| stamp(it)) != self.stamps
    }
}

/// Whether the book has a log beside it, as it has while a process has it open.
pub fn has_log(path: &Path) -> bool {
    files(path).is_ok_and(|[_, log]| log.exists())
}

fn files(path: &Path) -> Result<[PathBuf; 2]> {
    let book = path.canonicalize()?;
    let mut log = book.clone().into_os_string();
    log.push("-wal");
    Ok([book, log.into()])
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}
