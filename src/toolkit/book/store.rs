//! The SQLite file: opening it, transactions, and rows by their key.

use std::{
    cell::RefCell,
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
    upkeep::Upkeep,
};
use crate::{
    formats::rapfi,
    game::{Position, Symmetry, Variant},
};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"ShBk");
/// A later version may add tables and columns, and must then still open this one.
const VERSION: i32 = 2;
/// The positions that have a backed-up value.
const VALUED: &str = "FROM positions WHERE depth NOT NULL OR backed_up_depth NOT NULL";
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
    /// From a transaction's first edit to its end.
    upkeep: RefCell<Option<Upkeep>>,
    pub path: PathBuf,
}

impl Store {
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        let (connection, snapshot) =
            connect(path, access).map_err(|error| explained(error, path))?;
        let (patience, upkeep) = (access.patience, RefCell::new(None));
        let store = Self { connection, snapshot, patience, upkeep, path: path.to_owned() };
        store.migrate()?;
        store.run(|it| Ok(it.pragma_update(None, "query_only", store.snapshot.is_some())?))?;
        Ok(store)
    }

    /// It is one transaction, so a kill leaves the book whole and of its old version.
    fn migrate(&self) -> Result<()> {
        let is_old = || anyhow::Ok(self.run(version)? < VERSION);
        if !is_old()? {
            return Ok(());
        }
        self.write(|| {
            // Another process may have been first.
            if is_old()? {
                self.run(add_version_2)?;
                self.note(|upkeep| upkeep.note_all(self))?;
            }
            Ok(())
        })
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
        let (result, upkeep) = (job(), self.upkeep.take());
        let result = result.and_then(|it| upkeep.map_or(Ok(()), |it| it.settle(self)).map(|()| it));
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

    /// As the caller sees the board, given the position's key and the symmetry that leads to it.
    pub fn entry(
        &self,
        position: &Position,
        (key, symmetry): (Key, Symmetry),
    ) -> Result<Option<Entry>> {
        let back = |point| symmetry.inverse().apply(point, position.size());
        Ok(self.get(&key)?.map(|entry| entry.turned(back)))
    }

    /// For use within a write. `old` is what the book has.
    pub fn put(&self, key: &Key, old: Option<&Entry>, entry: &Entry) -> Result<()> {
        if old == Some(entry) {
            return Ok(());
        }
        self.note(|upkeep| upkeep.note(key, old, Some(entry)))?;
        self.put_settled(key, entry)
    }

    /// Only for the [`Upkeep`], which does not hear of it.
    pub fn put_settled(&self, key: &Key, entry: &Entry) -> Result<()> {
        let sql = "REPLACE INTO positions VALUES \
            (?,?,?,?,?, ?,?,?,?,?, ?,?, ?,?,?, ?,?,?,?, ?,?,?,?,?, ?,?,?,?,?, ?, ?,?)";
        self.run(|connection| row::write(&mut *connection.prepare_cached(sql)?, key, entry))
    }

    /// For use within a write.
    pub fn remove(&self, key: &Key) -> Result<()> {
        self.note(|upkeep| upkeep.note(key, self.get(key)?.as_ref(), None))?;
        if self.is_start(key)? {
            self.run(|it| Ok(it.execute("DELETE FROM starts WHERE key = ?", [key.to_string()])?))?;
        }
        let sql = "DELETE FROM positions WHERE (rule, size, to_move, black, white) = (?,?,?,?,?)";
        self.run(|connection| {
            Ok(connection.prepare_cached(sql)?.execute(key.columns()).map(drop)?)
        })
    }

    fn note(&self, note: impl FnOnce(&mut Upkeep) -> Result<()>) -> Result<()> {
        debug_assert!(!self.connection.is_autocommit(), "only the end of a write settles values");
        match &mut *self.upkeep.borrow_mut() {
            Some(upkeep) => note(upkeep),
            none => note(none.insert(Upkeep::new()?)),
        }
    }

    /// Notes that a line starts at this position, which was given as stones.
    pub fn add_start(&self, key: &Key) -> Result<()> {
        self.run(|connection| {
            let mut insert =
                connection.prepare_cached("INSERT OR IGNORE INTO starts VALUES (?)")?;
            Ok(insert.execute([key.to_string()]).map(drop)?)
        })
    }

    pub fn is_start(&self, key: &Key) -> Result<bool> {
        let sql = "SELECT 1 FROM starts WHERE key = ?";
        self.run(|it| Ok(it.prepare_cached(sql)?.exists([key.to_string()])?))
    }

    pub fn starts(&self) -> Result<Vec<Key>> {
        self.run(|connection| {
            let mut statement = connection.prepare("SELECT key FROM starts")?;
            statement.query_and_then([], |row| row.get_ref(0)?.as_str()?.parse())?.collect()
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(Position, Entry) -> Result<()>) -> Result<()> {
        self.scan("SELECT * FROM positions", row::read, |(position, entry)| visit(position, entry))
    }

    pub fn for_each_valued(&self, mut visit: impl FnMut(Key) -> Result<()>) -> Result<()> {
        self.scan(&format!("SELECT * {VALUED}"), row::read_key, |(key, _)| visit(key))
    }

    fn scan<T>(
        &self,
        sql: &str,
        read: fn(&rusqlite::Row) -> Result<T>,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.run(|it| Ok(it.prepare(sql)?))?;
        let mut rows = statement.raw_query();
        while let Some(item) = self.run(|_| rows.next()?.map(read).transpose())? {
            visit(item)?;
        }
        self.require_unchanged()
    }

    pub fn has_more_values_than(&self, count: u64) -> Result<bool> {
        let sql = format!("SELECT 1 {VALUED} LIMIT 1 OFFSET ?");
        self.run(|it| Ok(it.prepare_cached(&sql)?.exists([i64::try_from(count)?])?))
    }

    pub fn pages(&self) -> Result<u64> {
        self.run(|it| Ok(it.query_row("PRAGMA page_count", [], |row| row.get::<_, u32>(0))?.into()))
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

    pub fn run<'a, T>(&'a self, step: impl FnOnce(&'a Connection) -> Result<T>) -> Result<T> {
        step(&self.connection).map_err(|error| explained(error, &self.path))
    }
}

fn connect(path: &Path, access: Access) -> Result<(Connection, Option<Snapshot>)> {
    match path.metadata() {
        Ok(file) => {
            ensure!(file.is_file(), "it is not a file");
            ensure!(!(1..MIN_FILE_BYTES).contains(&file.len()), foreign(path));
        }
        Err(error) if !access.may_create => return Err(error.into()),
        Err(_) => {}
    }
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, access.may_create);
    // To SQLite, a name such as `:memory:` or `file:a` would not be a file's.
    let connection = Connection::open_with_flags(path::absolute(path)?, flags)?;
    connection.busy_timeout(access.patience)?;
    let snapshot = |wants_copy| Snapshot::open(path, wants_copy).map(|it| (it.0, Some(it.1)));
    let mut opened =
        if lacks_write_access(&connection, path)? { snapshot(false)? } else { (connection, None) };
    if access.may_create && header(&opened.0)?.is_none() {
        create(&opened.0, access.patience)?;
    }
    // An old book that cannot be written to is migrated in a copy.
    if version(&opened.0)? < VERSION
        && (opened.1.is_some() || opened.0.is_readonly(rusqlite::MAIN_DB)?)
    {
        opened = snapshot(true)?;
    }
    opened.0.pragma_update(None, "cache_size", -CACHE_KB)?;
    Ok(opened)
}

fn version(connection: &Connection) -> Result<i32> {
    match header(connection)?.context("it is empty")? {
        (APPLICATION_ID, version @ 1..=VERSION) => Ok(version),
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
        add_version_2(&transaction)?;
    }
    Ok(transaction.commit()?)
}

fn add_version_2(connection: &Connection) -> Result<()> {
    connection.execute_batch(include_str!("version-2.sql"))?;
    Ok(connection.pragma_update(None, "user_version", 2)?)
}

/// For a file that is not SQLite's.
fn foreign(path: &Path) -> &'static str {
    match rapfi::has_signature(path) {
        true => "it is a database of Rapfi's, which has to be imported into a book",
        false => FOREIGN,
    }
}

/// With the book's name, and SQLite's codes in a user's words.
fn explained(error: anyhow::Error, path: &Path) -> anyhow::Error {
    let cause = match code_of(&error) {
        Some(ErrorCode::NotADatabase) => anyhow!(foreign(path)),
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
