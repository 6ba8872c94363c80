//! Deleting from a book. A position that nobody has named goes only with the last move to it.

use anyhow::Result;

use super::{Book, Entry, Value, moves_to, scratch::Scratch};
use crate::game::{Colour, Point, Position, Symmetry};

/// Depth first, so that a walk takes memory only for its longest line: each position on the way,
/// with the moves from it that are yet to be followed.
type Path = Vec<(Position, Vec<Option<Point>>)>;

impl Book {
    /// The moves from it stay, so that what follows can still be reached.
    pub fn forget(&self, position: &Position) -> Result<()> {
        self.store.write(|| match self.entry(position)?.map(|entry| entry.moves) {
            Some(moves) if !moves.is_empty() => {
                self.change(position, |entry| *entry = Entry { moves, ..Entry::default() })
            }
            _ => {
                moves_to(position).try_for_each(|(before, point)| self.cut(&before, point))?;
                self.store.remove(&self.key(position)?.0)
            }
        })
    }

    /// Deletes the moves whose value `is_unwanted`, with all that no other line reaches. If
    /// `is_recursive`, it does the same after each move that stays. Returns the unwanted moves from
    /// `start` that [`Self::moves`] still finds, because other lines reach their positions.
    pub fn prune(
        &self,
        start: &Position,
        is_unwanted: impl Fn(Option<Value>) -> bool,
        is_recursive: bool,
    ) -> Result<Vec<Option<Point>>> {
        self.store.write(|| {
            let (visited, shown) = (Scratch::new()?, self.map_moves(start, |it| it.point)?);
            visited.insert(&self.key(start)?.0.to_string(), "")?;
            let mut path = vec![(start.clone(), shown)];
            while let Some((point, next)) = step(&mut path)? {
                let Some(entry) = self.entry(&next)? else { continue };
                if is_unwanted(entry.value().map(Value::before)) {
                    self.cut(&path[path.len() - 1].0, point)?;
                    self.remove_unreached(next, start)?;
                } else if is_recursive && visited.insert(&self.key(&next)?.0.to_string(), "")? {
                    path.push((next, entry.moves));
                }
            }
            let left = self.map_moves(start, |it| {
                (it.entry.is_some() && is_unwanted(it.value())).then_some(it.point)
            })?;
            Ok(left.into_iter().flatten().collect())
        })
    }

    /// Takes a move and its mirror images from those that are stored.
    fn cut(&self, position: &Position, point: Option<Point>) -> Result<()> {
        if !self.stores_move(position, point)? {
            return Ok(());
        }
        let images = images(position, point);
        self.change(position, |entry| {
            entry.moves.retain(|it| !images.contains(it));
            entry.grown = 0;
        })
    }

    /// Removes `first` unless a line still reaches it, and then likewise all that follows it.
    fn remove_unreached(&self, first: Position, start: &Position) -> Result<()> {
        let (mut path, mut next) = (Path::new(), Some(first));
        while let Some(position) = next {
            if let Some(entry) = self.entry(&position)?
                && !self.is_reached(&position, start)?
            {
                self.store.remove(&self.key(&position)?.0)?;
                path.push((position, entry.moves));
            }
            next = step(&mut path)?.map(|it| it.1);
        }
        Ok(())
    }

    /// Every position of the book is on a stored line, if only as its start. So one stored move to
    /// `position` is enough, except that two passes lead in a circle and must not keep each other.
    fn is_reached(&self, position: &Position, start: &Position) -> Result<bool> {
        let passed = position.after(None)?;
        Ok(self.is_reached_without_pass(position, start)?
            || self.stores_move(&passed, None)?
                && (!self.stores_move(position, None)?
                    || self.is_reached_without_pass(&passed, start)?))
    }

    fn is_reached_without_pass(&self, position: &Position, start: &Position) -> Result<bool> {
        let is_root = position.occupied().is_empty() && position.to_move() == Colour::Black;
        let is_start = position.occupied().len() == start.occupied().len()
            && self.key(position)?.0 == self.key(start)?.0;
        for (before, point) in moves_to(position).filter(|it| it.1.is_some()) {
            if self.stores_move(&before, point)? {
                return Ok(true);
            }
        }
        Ok(is_root || is_start || self.store.is_start(&self.key(position)?.0)?)
    }

    fn stores_move(&self, position: &Position, point: Option<Point>) -> Result<bool> {
        let has_it =
            |entry: Entry| images(position, point).iter().any(|it| entry.moves.contains(it));
        Ok(self.entry(position)?.is_some_and(has_it))
    }
}

/// The next move of a walk, and the position after it. The position before it ends the path.
fn step(path: &mut Path) -> Result<Option<(Option<Point>, Position)>> {
    while let Some((position, moves)) = path.last_mut() {
        if let Some(point) = moves.pop() {
            return Ok(Some((point, position.after(point)?)));
        }
        path.pop();
    }
    Ok(None)
}

fn images(position: &Position, point: Option<Point>) -> Vec<Option<Point>> {
    let image = |symmetry: Symmetry| point.map(|it| symmetry.apply(it, position.size()));
    Symmetry::of(position).into_iter().map(image).collect()
}
