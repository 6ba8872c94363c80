//! The book: what is known of positions, in one SQLite file. See `docs/book.md`.
//!
//! Each position has one [`Entry`], whatever its move order and however the board is turned. Every
//! point that goes in or comes out is as the caller sees the board.

mod check;
mod comment;
mod conflict;
mod consult;
mod entry;
mod export;
mod frontier;
mod grow;
mod import;
mod merge;
mod minimax;
mod notation;
mod offers;
mod open_lemmas;
mod part;
mod place;
mod proof_tree;
mod prune;
mod rapfi;
mod row;
mod scratch;
mod snapshot;
mod statement;
mod store;
mod upkeep;
mod value;
mod work;

use std::{cmp::Reverse, iter, path::Path, rc::Rc};

use anyhow::{Result, ensure};
pub use check::{Checked, Checker};
pub use conflict::{Conflict, Outcome};
pub use entry::{Claim, Entry, Ranking, SearchResult};
pub use grow::{Grown, Growth};
pub use import::Imported;
use minimax::Node;
pub use open_lemmas::OpenLemma;
pub use part::Part;
pub use proof_tree::ProofTree;
use row::Key;
pub use store::Access;
use store::Store;
pub use value::Value;

use crate::game::{Colour, Direction, Point, Position, Symmetry, Variant};

/// A move is nearly proved with this win rate, if no more than so many defences are left.
const NEARLY_WON: f64 = 0.75;
const FEW_DEFENCES: usize = 12;

pub struct Book {
    store: Rc<Store>,
    /// Takes the caller's board to that of game files. In a symmetrical position, a label would
    /// otherwise come back on the mirror image of its point.
    view: Symmetry,
}

/// A move that leads to a position of the book, or has a label.
pub struct KnownMove {
    /// `None` for a pass.
    pub point: Option<Point>,
    pub label: Option<String>,
    /// Of the position after it.
    pub entry: Option<Entry>,
}

impl KnownMove {
    /// For the side that makes the move.
    pub fn value(&self) -> Option<Value> {
        self.entry.as_ref()?.value().map(Value::before)
    }
}

impl Book {
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        Ok(Self { store: Rc::new(Store::open(path, access)?), view: Symmetry::IDENTITY })
    }

    /// The same book, for a caller whose board `view` turns into that of game files.
    pub fn seen(&self, view: Symmetry) -> Self {
        Self { store: Rc::clone(&self.store), view }
    }

    pub fn path(&self) -> &Path {
        &self.store.path
    }

    /// How many positions it has. It reads the whole file.
    pub fn count(&self) -> Result<u64> {
        self.store.count()
    }

    pub fn variants(&self) -> Result<Vec<Variant>> {
        self.store.variants()
    }

    pub fn checkpoint(&self) -> Result<()> {
        self.store.checkpoint()
    }

    /// Whether it was opened without write access and has changed since, so must be opened again.
    pub fn is_outdated(&self) -> bool {
        self.store.is_outdated()
    }

    /// From now on, an entry of more than `bytes` is an error to read or to write.
    pub fn limit_entries(&self, bytes: usize) -> Result<()> {
        self.store.limit_entries(bytes)
    }

    /// All that `job` reads is of one moment.
    pub fn read<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        self.store.read(job)
    }

    /// Makes all changes of `job` or none. Gives `None` at once while another process writes.
    pub fn try_write<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        self.store.try_write(job)
    }

    pub fn entry(&self, position: &Position) -> Result<Option<Entry>> {
        self.store.entry(position, self.key(position)?)
    }

    /// Legal moves may reach the same stones as a forbidden one. What was found there is not its worth.
    fn entry_after(&self, position: &Position, point: Option<Point>) -> Result<Option<Entry>> {
        let mut entry = self.entry(&position.after(point)?)?;
        if let Some(entry) = entry.as_mut().filter(|_| part::is_forbidden(position, point)) {
            (entry.finding, entry.backed_up) = (None, None);
        }
        Ok(entry)
    }

    /// Best first. Every move is tried, so it finds the positions that other orders have led to,
    /// and all mirror images.
    pub fn moves(&self, position: &Position) -> Result<Vec<KnownMove>> {
        self.map_moves(position, |known| known)
    }

    /// Like [`Self::moves`], for a caller who has no room for all their comments at once.
    pub fn map_moves<T>(
        &self,
        position: &Position,
        map: impl Fn(KnownMove) -> T,
    ) -> Result<Vec<T>> {
        self.store.read(|| {
            let Entry { moves: stored, mut labels, .. } = self.entry(position)?.unwrap_or_default();
            let others = position.empty_points().map(Some).filter(|it| !stored.contains(it));
            let mut known = Vec::new();
            for point in stored.iter().copied().chain(others) {
                let label = point.and_then(|point| labels.remove(&point));
                let entry = self.entry_after(position, point)?;
                if label.is_some() || entry.is_some() {
                    let found = KnownMove { point, label, entry };
                    known.push((found.value(), map(found)));
                }
            }
            known.sort_by_key(|it| rank(it.0));
            Ok(known.into_iter().map(|it| it.1).collect())
        })
    }

    /// Like [`Self::moves`], without a mirror image of an earlier move unless it has a label.
    pub fn distinct_moves(&self, position: &Position) -> Result<Vec<KnownMove>> {
        let (mut moves, mut seen) = (self.moves(position)?, Vec::new());
        let symmetries = Symmetry::of(position);
        moves.retain(|KnownMove { point, label, .. }| {
            let is_new = !seen.contains(point);
            seen.extend(symmetries.iter().map(|it| point.map(|at| it.apply(at, position.size()))));
            is_new || label.is_some()
        });
        Ok(moves)
    }

    /// If the last move is nearly proved to win, the replies that are not proved to lose, without
    /// mirror images.
    pub fn open_defences(&self, position: &Position) -> Result<Option<Vec<Point>>> {
        self.store.read(|| {
            let Some(entry) = self.entry(position)? else { return Ok(None) };
            let node = Node::new(position, &entry, |next| self.entry(next))?;
            let is_promising = match &entry.backed_up {
                Some(it) => !it.value.is_decided() && it.value.before().win_rate() >= NEARLY_WON,
                None => node.moves.iter().any(|it| matches!(it.value, Value::Loss(_))),
            };
            let open =
                is_promising.then(|| Vec::from_iter(node.open_moves().take(FEW_DEFENCES + 1)));
            Ok(open.filter(|it| (1..=FEW_DEFENCES).contains(&it.len())))
        })
    }

    pub fn set_comment(&self, position: &Position, comment: &str) -> Result<()> {
        self.edit(position, |entry| comment.clone_into(&mut entry.comment))
    }

    /// An empty label deletes the old one.
    pub fn set_label(&self, position: &Position, point: Point, label: &str) -> Result<()> {
        position.require_empty(point)?;
        self.edit(position, |entry| match label.trim() {
            "" => _ = entry.labels.remove(&point),
            label => _ = entry.labels.insert(point, label.into()),
        })
    }

    /// `change` may look at the backed-up value, but not touch it.
    pub fn set_claim(
        &self,
        position: &Position,
        change: impl FnOnce(&mut Claim, Option<&SearchResult>),
    ) -> Result<()> {
        self.edit(position, |entry| change(&mut entry.claim, entry.backed_up.as_ref()))
    }

    fn edit(&self, position: &Position, change: impl FnOnce(&mut Entry)) -> Result<()> {
        self.store.write(|| {
            self.add_history(position)?;
            self.change(position, change)
        })
    }

    /// Stores the moves that led to `position`, so that it can be reached from the empty board. If
    /// it was given as stones, it is the start of a line itself.
    fn add_history(&self, position: &Position) -> Result<()> {
        if history(position).len() < position.occupied().len() {
            return self.store.add_start(&self.key(position)?.0);
        }
        let mut earlier = position.cleared();
        for &point in history(position) {
            self.change(&earlier, |entry| entry.add_move(Some(point)))?;
            earlier = earlier.after(Some(point))?;
        }
        Ok(())
    }

    /// For use within a write. A position that is not there yet starts blank.
    fn change(&self, position: &Position, change: impl FnOnce(&mut Entry)) -> Result<()> {
        self.try_change(position, |entry| {
            change(entry);
            Ok(())
        })
    }

    fn try_change(
        &self,
        position: &Position,
        change: impl FnOnce(&mut Entry) -> Result<()>,
    ) -> Result<()> {
        let ((key, symmetry), size) = (self.key(position)?, position.size());
        let old = self.store.get(&key)?;
        let mut entry =
            old.clone().unwrap_or_default().turned(|it| symmetry.inverse().apply(it, size));
        change(&mut entry)?;
        let entry = entry.turned(|point| symmetry.apply(point, size));
        self.store.put(&key, old.as_ref(), &entry)
    }

    /// With the symmetry that takes the caller's points to those that are stored.
    fn key(&self, position: &Position) -> Result<(Key, Symmetry)> {
        let (width, height) = position.dimensions();
        let is_live = |&point: &Point| position.colour_at(point).is_some();
        let fits = width == height && position.occupied().iter().all(is_live);
        ensure!(fits, "a book holds only square boards without dead stones");
        let (key, symmetry) = Key::of(&self.view.image(position));
        Ok((key, self.view.then(symmetry)))
    }
}

/// Every position from which one move leads to `position`, with that move.
fn moves_to(position: &Position) -> impl Iterator<Item = (Position, Option<Point>)> {
    let mover = !position.to_move();
    let stones =
        position.occupied().iter().filter(move |&&it| position.colour_at(it) == Some(mover));
    iter::once(None).chain(stones.copied().map(Some)).map(move |point| {
        let mut before = position.clone();
        before.set_to_move(mover);
        point.into_iter().for_each(|it| before.remove(it).expect("it is occupied"));
        (before, point)
    })
}

fn has_five(position: &Position, colour: Colour) -> bool {
    let mut own = position.occupied().iter().filter(|&&it| position.colour_at(it) == Some(colour));
    own.any(|&stone| {
        let wins = |line| position.rule().wins(colour, position.row(stone, colour, line).0);
        Direction::ALL.into_iter().any(wins)
    })
}

/// The stones in their order, if that is a game's. Stones that were set up have no history.
fn history(position: &Position) -> &[Point] {
    let colours = position.occupied().iter().filter_map(|&point| position.colour_at(point));
    let mut turns = colours.chain([position.to_move()]).zip(Colour::BOTH.into_iter().cycle());
    if turns.all(|(colour, due)| colour == due) { position.occupied() } else { &[] }
}

/// Sorts the best move first, and those without a value just before those that lose.
fn rank(value: Option<Value>) -> impl Ord {
    Reverse(value.map_or(Value::Loss(None).score() + 1, Value::score))
}
