//! The SQLite file: opening it, transactions, and rows by their key.

use std::{
    path::{self, Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior, limits::Limit};

use super::{
    Entry,
    row::{self, Key},
    snapshot::{self, Snapshot},
};
use crate::game::{Position, Variant};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"ShBk");
/// A later version may add tables and columns, and must then still open this one.
const VERSION: i32 = 1;
/// No database is shorter than one page. SQLite would take a single byte for an empty file.
const MIN_FILE_BYTES: u64 = 512;
/// The system caches the file too, and the brain has a memory limit to keep.
const CACHE_KB: i32 = 256;
const FOREIGN: &str = "it is not a Shisan book";

#[derive(Clone, Copy)]
pub struct Access {
    /// Whether a book is made where there is no file, or an empty one.
    pub may_create: bool,
    /// How long to wait while another process writes.
    pub patience: Duration,
}

pub struct Store {
    connection: Connection,
    /// If there is no write access. It outlives the connection, whose files it may hold.
    snapshot: Option<Snapshot>,
    patience: Duration,
    pub path: PathBuf,
}

impl Store {
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        let (connection, snapshot) =
            connect(path, access).map_err(|error| explained(error, path))?;
        Ok(Self { connection, snapshot, patience: access.patience, path: path.to_owned() })
    }

    pub fn is_outdated(&self) -> bool {
        self.snapshot.as_ref().is_some_and(Snapshot::is_outdated)
    }

    pub fn limit_entries(&self, bytes: usize) -> Result<()> {
        let bytes = bytes.try_into().unwrap_or(i32::MAX);
        self.run(|it| Ok(it.set_limit(Limit::SQLITE_LIMIT_LENGTH, bytes).map(drop)?))
    }

    /// All that `job` reads is of one moment.
    pub fn read<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Deferred, job)
    }

    /// All that `job` changes is on the disk afterwards, or none of it.
    pub fn write<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transaction(TransactionBehavior::Immediate, job)
    }

    /// Like [`Self::write`], but gives `None` instead of waiting for another process.
    pub fn try_write<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let transaction = self.run(|connection| {
            connection.busy_timeout(Duration::ZERO)?;
            let begun = Transaction::new_unchecked(connection, TransactionBehavior::Immediate);
            connection.busy_timeout(self.patience)?;
            match begun {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
                    Ok(None)
                }
                begun => Ok(Some(begun?)),
            }
        })?;
        transaction.map(|it| self.finish(it, job)).transpose()
    }

    fn transaction<T>(
        &self,
        kind: TransactionBehavior,
        job: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if !self.connection.is_autocommit() {
            return job();
        }
        self.finish(self.run(|it| Ok(Transaction::new_unchecked(it, kind)?))?, job)
    }

    fn finish<T>(&self, transaction: Transaction, job: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = job();
        self.require_unchanged()?;
        let result = result?;
        self.run(|_| Ok(transaction.commit()?)).map(|()| result)
    }

    pub fn get(&self, key: &Key) -> Result<Option<Entry>> {
        let sql = "SELECT * FROM positions WHERE (rule, size, to_move, black, white) = (?,?,?,?,?)";
        self.run(|connection| {
            let mut statement = connection.prepare_cached(sql)?;
            statement.query(key.columns())?.next()?.map(|it| Ok(row::read(it)?.1)).transpose()
        })
    }

    pub fn put(&self, key: &Key, entry: &Entry) -> Result<()> {
        let sql = "REPLACE INTO positions VALUES (?,?,?,?,?, ?,?,?,?,?, ?,?, ?,?,?, ?,?,?,?)";
        self.run(|connection| row::write(&mut *connection.prepare_cached(sql)?, key, entry))
    }

    pub fn remove(&self, key: &Key) -> Result<()> {
        if self.is_start(key)? {
            self.run(|it| Ok(it.execute("DELETE FROM starts WHERE key = ?", [key.to_string()])?))?;
        }
        let sql = "DELETE FROM positions WHERE (rule, size, to_move, black, white) = (?,?,?,?,?)";
        self.run(|connection| {
            Ok(connection.prepare_cached(sql)?.execute(key.columns()).map(drop)?)
        })
    }

    /// Notes that a line starts at this position, which was given as stones.
    pub fn add_start(&self, key: &Key) -> Result<()> {
        self.run(|connection| {
            connection.prepare_cached(include_str!("starts.sql"))?.execute([])?;
            let mut insert =
                connection.prepare_cached("INSERT OR IGNORE INTO starts VALUES (?)")?;
            Ok(insert.execute([key.to_string()]).map(drop)?)
        })
    }

    pub fn is_start(&self, key: &Key) -> Result<bool> {
        let has_table = "SELECT 1 FROM sqlite_schema WHERE name = 'starts'";
        let has_key = "SELECT 1 FROM starts WHERE key = ?";
        self.run(|it| {
            Ok(it.prepare_cached(has_table)?.exists([])?
                && it.prepare_cached(has_key)?.exists([key.to_string()])?)
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(Position, Entry) -> Result<()>) -> Result<()> {
        let mut statement = self.run(|it| Ok(it.prepare("SELECT * FROM positions")?))?;
        let mut rows = statement.raw_query();
        while let Some((position, entry)) = self.run(|_| rows.next()?.map(row::read).transpose())? {
            visit(position, entry)?;
        }
        self.require_unchanged()
    }

    fn require_unchanged(&self) -> Result<()> {
        self.run(|_| {
            ensure!(!self.is_outdated(), "another process has changed it meanwhile; try again");
            Ok(())
        })
    }

    pub fn count(&self) -> Result<u64> {
        let sql = "SELECT count(*) FROM positions";
        self.run(|it| Ok(it.query_row(sql, [], |row| row.get::<_, i64>(0))?.try_into()?))
    }

    pub fn variants(&self) -> Result<Vec<Variant>> {
        self.run(|connection| {
            let mut statement = connection.prepare("SELECT DISTINCT rule, size FROM positions")?;
            let variant = |row: &rusqlite::Row| {
                Ok(Variant { rule: row::read_rule(row.get(0)?)?, size: row.get(1)? })
            };
            statement.query_and_then([], variant)?.collect()
        })
    }

    /// Moves the log into the file, as far as other processes allow. Closing does that too.
    pub fn checkpoint(&self) -> Result<()> {
        self.run(|it| Ok(it.query_row("PRAGMA wal_checkpoint", [], |_| Ok(()))?))
    }

    fn run<'a, T>(&'a self, step: impl FnOnce(&'a Connection) -> Result<T>) -> Result<T> {
        step(&self.connection).map_err(|error| explained(error, &self.path))
    }
}

fn connect(path: &Path, access: Access) -> Result<(Connection, Option<Snapshot>)> {
    match path.metadata() {
        Ok(file) => {
            ensure!(file.is_file(), "it is not a file");
            ensure!(!(1..MIN_FILE_BYTES).contains(&file.len()), FOREIGN);
        }
        Err(error) if !access.may_create => return Err(error.into()),
        Err(_) => {}
    }
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, access.may_create);
    // To SQLite, a name such as `:memory:` or `file:a` would not be a file's.
    let connection = Connection::open_with_flags(path::absolute(path)?, flags)?;
    connection.busy_timeout(access.patience)?;
    let (connection, snapshot) = match lacks_write_access(&connection, path)? {
        true => Snapshot::open(path).map(|(connection, snapshot)| (connection, Some(snapshot)))?,
        false => (connection, None),
    };
    connection.pragma_update(None, "cache_size", -CACHE_KB)?;
    if access.may_create && header(&connection)?.is_none() {
        create(&connection, access.patience)?;
    }
    match header(&connection)?.context("it is empty")? {
        (APPLICATION_ID, VERSION) => Ok((connection, snapshot)),
        (APPLICATION_ID, version) => {
            bail!("it is of version {version}, and this release knows {VERSION}")
        }
        _ => bail!(FOREIGN),
    }
}

/// Whether reading needs files that SQLite cannot make, or could not remove again.
fn lacks_write_access(connection: &Connection, path: &Path) -> Result<bool> {
    if connection.is_readonly(rusqlite::MAIN_DB)? && !snapshot::has_log(path) {
        return Ok(true);
    }
    let code = header(connection).err().and_then(|error| code_of(&error));
    Ok(matches!(code, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen)))
}

fn code_of(error: &anyhow::Error) -> Option<ErrorCode> {
    error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code)
}

/// The application and the version, unless the database is blank.
fn header(connection: &Connection) -> Result<Option<(i32, i32)>> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
        FROM pragma_application_id, pragma_user_version";
    let found: (i32, i32, i32) = connection.query_row(sql, [], |row| row.try_into())?;
    Ok((found != (0, 0, 0)).then_some((found.0, found.1)))
}

/// Another process may be doing the same.
fn create(connection: &Connection, patience: Duration) -> Result<()> {
    // With a write-ahead log, readers and the writer never wait for each other. Turning it on is
    // the one step that does not wait for a lock by itself.
    let started = Instant::now();
    while let Err(error) = connection.pragma_update(None, "journal_mode", "wal") {
        let is_busy = error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
        ensure!(is_busy && started.elapsed() < patience, error);
        thread::sleep(Duration::from_millis(10));
    }
    let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    if header(connection)?.is_none() {
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", VERSION)?;
    }
    Ok(transaction.commit()?)
}

/// With the book's name, and SQLite's codes in a user's words.
fn explained(error: anyhow::Error, path: &Path) -> anyhow::Error {
    let cause = match code_of(&error) {
        Some(ErrorCode::NotADatabase) => anyhow!(FOREIGN),
        Some(ErrorCode::DatabaseCorrupt) => anyhow!("the file is damaged"),
        Some(ErrorCode::DatabaseBusy) => anyhow!("another process is still writing to it"),
        Some(ErrorCode::TooBig) => anyhow!("a comment is too long for the memory limit"),
        Some(ErrorCode::DiskFull) => anyhow!("the disk is full"),
        Some(ErrorCode::SystemIoFailure) => anyhow!("reading or writing failed; is the disk full?"),
        Some(ErrorCode::ReadOnly) => anyhow!("it or its folder is read-only"),
        Some(ErrorCode::CannotOpen) => anyhow!("its folder is missing, or access is denied"),
        _ => error,
    };
    cause.context(format!("cannot use the book {}", path.display()))
}
