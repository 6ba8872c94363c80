//! The deep solver's unfinished work. It only tells a later run where to go on, so nothing here can
//! make a result wrong.

use anyhow::{Context, Result};

use super::{Book, Key};
use crate::game::{Point, Position};

/// Made by the first run that needs it.
const TABLE: &str = include_str!("open-lemmas.sql");
const DAMAGED: &str = "an open lemma is damaged";

/// A position that is not yet won. A cost is the number of lemmas that a win may still take.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenLemma {
    pub cost: f64,
    /// Those that have been tried, each with its cost.
    pub attacks: Vec<(Point, f64)>,
}

impl Book {
    pub fn open_lemma(&self, position: &Position) -> Result<Option<OpenLemma>> {
        let (key, symmetry) = self.key(position)?;
        let sql = "SELECT cost, attacks FROM open_lemmas WHERE key = ?";
        let row = self.store.run(|connection| {
            if !has_table(connection)? {
                return Ok(None);
            }
            let mut statement = connection.prepare_cached(sql)?;
            let mut rows = statement.query([key.to_string()])?;
            Ok(rows.next()?.map(<(f64, String)>::try_from).transpose()?)
        })?;
        let Some((cost, attacks)) = row else { return Ok(None) };
        let attack = |(point, cost): (String, f64)| {
            let point: Point = point.parse().ok()?;
            let is_on_board = point.x.max(point.y) < position.size();
            let point = is_on_board.then(|| symmetry.inverse().apply(point, position.size()))?;
            position.is_legal(point).then_some((point, cost))
        };
        let attacks: Vec<_> = serde_json::from_str(&attacks).context(DAMAGED)?;
        let attacks = Option::from_iter(attacks.into_iter().map(attack)).context(DAMAGED)?;
        Ok(Some(OpenLemma { cost, attacks }))
    }

    /// All of them or none. `None` is for a lemma that is no longer open.
    pub fn keep_open_lemmas<'a>(
        &self,
        lemmas: impl Iterator<Item = (&'a Position, Option<OpenLemma>)>,
    ) -> Result<()> {
        self.store.write(|| {
            self.store.run(|connection| Ok(connection.execute_batch(TABLE)?))?;
            for (position, lemma) in lemmas {
                let (key, symmetry) = self.key(position)?;
                let stored = |&(point, cost): &(Point, f64)| {
                    (symmetry.apply(point, position.size()).to_string(), cost)
                };
                let row = lemma.map(|it| (it.cost, Vec::from_iter(it.attacks.iter().map(stored))));
                self.put_open_lemma(&key, row)?;
            }
            Ok(())
        })
    }

    fn put_open_lemma(&self, key: &Key, row: Option<(f64, Vec<(String, f64)>)>) -> Result<()> {
        self.store.run(|connection| {
            match row {
                Some((cost, attacks)) => connection
                    .prepare_cached("REPLACE INTO open_lemmas VALUES (?, ?, ?)")?
                    .execute((key.to_string(), cost, serde_json::to_string(&attacks)?)),
                None => connection
                    .prepare_cached("DELETE FROM open_lemmas WHERE key = ?")?
                    .execute([key.to_string()]),
            }?;
            Ok(())
        })
    }

    /// For use within a write. Where both books have a lemma, this one's stays.
    pub(super) fn merge_open_lemmas(&self, other: &Self) -> Result<()> {
        other.store.run(|from| {
            if !has_table(from)? {
                return Ok(());
            }
            self.store.run(|to| Ok(to.execute_batch(TABLE)?))?;
            let sql = "INSERT OR IGNORE INTO open_lemmas VALUES (?, ?, ?)";
            for row in
                from.prepare("SELECT * FROM open_lemmas")?.query([])?.mapped(|it| it.try_into())
            {
                let row: (String, f64, String) = row?;
                self.store.run(|to| Ok(to.prepare_cached(sql)?.execute(row)?))?;
            }
            Ok(())
        })
    }
}

fn has_table(connection: &rusqlite::Connection) -> Result<bool> {
    Ok(connection
        .prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = 'open_lemmas'")?
        .exists([])?)
}
