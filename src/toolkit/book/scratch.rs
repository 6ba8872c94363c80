//! A sorted map in a temporary file, for work whose size must not show in the process's memory.

use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension};

/// SQLite keeps this much in memory, and makes the file only beyond it.
const CACHE_KB: i32 = 512;
const FAILURE: &str = "cannot use a temporary file; is the disk full?";

pub struct Scratch(Connection);

impl Scratch {
    pub fn new() -> Result<Self> {
        // The empty name asks for a private file that goes with the connection.
        let connection = Connection::open("").context(FAILURE)?;
        let setup = format!(
            "PRAGMA journal_mode = off; PRAGMA cache_size = -{CACHE_KB};
            CREATE TABLE map (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID; BEGIN"
        );
        connection.execute_batch(&setup).context(FAILURE)?;
        Ok(Self(connection))
    }

    /// Returns whether `key` is new. If it is not, its value stays.
    pub fn insert(&self, key: &str, value: &str) -> Result<bool> {
        let mut statement = self.0.prepare_cached("INSERT OR IGNORE INTO map VALUES (?, ?)")?;
        Ok(statement.execute([key, value]).context(FAILURE)? == 1)
    }

    pub fn get(&self, key: &str) -> Result<Option<String>> {
        let mut statement = self.0.prepare_cached("SELECT value FROM map WHERE key = ?")?;
        statement.query_row([key], |row| row.get(0)).optional().context(FAILURE)
    }

    /// Takes out the least key, with its value.
    pub fn pop_first(&self) -> Result<Option<(String, String)>> {
        let mut select =
            self.0.prepare_cached("SELECT key, value FROM map ORDER BY key LIMIT 1")?;
        let first: Option<(String, String)> =
            select.query_row([], |row| row.try_into()).optional().context(FAILURE)?;
        if let Some((key, _)) = &first {
            self.0
                .prepare_cached("DELETE FROM map WHERE key = ?")?
                .execute([key])
                .context(FAILURE)?;
        }
        Ok(first)
    }

    /// In the order of the keys.
    pub fn for_each(&self, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        let mut statement = self.0.prepare("SELECT key, value FROM map ORDER BY key")?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next().context(FAILURE)? {
            visit(row.get_ref(0)?.as_str()?, row.get_ref(1)?.as_str()?)?;
        }
        Ok(())
    }
}
