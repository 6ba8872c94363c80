//! From a book to a game tree.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::{Book, Entry, Key, Value, after, history, rank};
use crate::{
    formats::{Record, builder::TreeBuilder, properties::letters, tree::GameTree},
    game::{Move, Position, Symmetry},
};

struct TreeWriter<F> {
    book: Book,
    tree: TreeBuilder,
    /// A position that comes again, by another order of moves, is not continued again.
    written: HashSet<Key>,
    progress: F,
}

impl Book {
    /// The moves up to `start` and all that are stored after it, and how many positions those are.
    /// `progress` is called for each of them.
    pub fn export(&self, start: &Position, progress: impl FnMut()) -> Result<(GameTree, u64)> {
        let (book, start) = (self.seen(Symmetry::IDENTITY), self.view.image(start));
        let mut position = if history(&start).is_empty() { start.clone() } else { start.cleared() };
        let mut tree = Record::of_position(&position).start_tree(None)?;
        for &point in history(&start) {
            tree.node(0, Some(Move { colour: position.to_move(), point: Some(point) }))?;
            position = after(&position, Some(point))?;
        }
        let mut export = TreeWriter { book, tree, written: HashSet::new(), progress };
        self.store.read(|| {
            let entry =
                export.book.entry(&start)?.context("the book does not have that position")?;
            export.write(&start, entry)
        })?;
        Ok((export.tree.finish()?, export.written.len() as u64))
    }
}

impl<F: FnMut()> TreeWriter<F> {
    /// Describes the tree's last node, and adds what follows it. No line is longer than the board
    /// has points and passes between them.
    fn write(&mut self, position: &Position, mut entry: Entry) -> Result<()> {
        if !self.written.insert(self.book.key(position)?.0) {
            return Ok(());
        }
        (self.progress)();
        let mut branches = Vec::new();
        for point in entry.moves {
            let Some(next) = self.book.entry(&after(position, point)?)? else { continue };
            let value = next.value().map(Value::before);
            if let Some((point, value)) = point.zip(value) {
                entry.labels.entry(point).or_insert(value.figure().to_uppercase());
            }
            branches.push((value, point, next));
        }
        branches.sort_by_key(|(value, ..)| rank(*value));

        self.tree.facts(&[("C", &entry.comment)])?;
        for (point, label) in entry.labels {
            self.tree.property("LB", &format!("{}:{label}", letters(point)))?;
        }
        for (_, point, next) in branches {
            self.tree.open()?;
            self.tree.node(0, Some(Move { colour: position.to_move(), point }))?;
            self.write(&after(position, point)?, next)?;
            self.tree.close();
        }
        Ok(())
    }
}
