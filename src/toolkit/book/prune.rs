//! Deleting from a book.

use std::collections::HashSet;

use anyhow::Result;

use super::{Book, Entry, Value, after};
use crate::game::Position;

impl Book {
    /// The moves from it stay, so that what follows can still be reached.
    pub fn forget(&self, position: &Position) -> Result<()> {
        self.store.write(|| match self.entry(position)?.map(|entry| entry.moves) {
            Some(moves) if !moves.is_empty() => {
                self.change(position, |entry| *entry = Entry { moves, ..Entry::default() })
            }
            _ => self.store.remove(&self.key(position)?.0),
        })
    }

    /// Deletes the moves whose value `is_unwanted`, with all that follows them. If `is_recursive`,
    /// it does the same after each move that stays.
    pub fn prune(
        &self,
        start: &Position,
        is_unwanted: impl Fn(Option<Value>) -> bool,
        is_recursive: bool,
    ) -> Result<()> {
        self.store.write(|| {
            let shown = Vec::from_iter(self.moves(start)?.iter().map(|it| it.point));
            let mut kept = HashSet::from([self.key(start)?.0]);
            let (mut to_sift, mut to_delete) = (vec![(start.clone(), shown)], Vec::new());
            while let Some((position, moves)) = to_sift.pop() {
                for point in moves {
                    let next = after(&position, point)?;
                    let Some(entry) = self.entry(&next)? else { continue };
                    if is_unwanted(entry.value().map(Value::before)) {
                        self.change(&position, |entry| {
                            entry.moves.retain(|&it| it != point);
                            entry.grown = 0;
                        })?;
                        to_delete.push(next);
                    } else if kept.insert(self.key(&next)?.0) && is_recursive {
                        to_sift.push((next, entry.moves));
                    }
                }
            }
            while let Some(position) = to_delete.pop() {
                let (key, _) = self.key(&position)?;
                if let Some(entry) = self.entry(&position)?.filter(|_| !kept.contains(&key)) {
                    self.store.remove(&key)?;
                    for point in entry.moves {
                        to_delete.push(after(&position, point)?);
                    }
                }
            }
            Ok(())
        })
    }
}
