//! Keeping the backed-up values true. The store notes each edit here, and has them settled before
//! it commits, so no reader ever sees a value that is out of date.
//!
//! A move counts whether or not it was stored, as long as the book has the position after it. So that
//! minimax need not try every point, each entry keeps its *links*: the moves that lead to a value.
//! They are mostly made from below, since a position has far fewer moves to it than from it.

use anyhow::Result;

use super::{Entry, Key, minimax::Node, moves_to, scratch::Scratch, store::Store};
use crate::game::{Point, Position, Symmetry, Verdict};

/// Trying every move of one position takes as long as settling so many positions.
const SETTLED_PER_PROBE: u64 = 20;
/// And as long as scanning so many pages of the file.
const PAGES_PER_PROBE: u64 = 100;

/// Why a position is in the queue. After an edit, its old value is gone and cannot be compared.
const EDITED: &str = "edited";
const ABOVE_A_CHANGE: &str = "above";

/// What one transaction has left to settle.
pub struct Upkeep {
    /// Positions with more stones come first, so each is settled once, after all that follow it.
    queue: Scratch,
    /// New positions. Their moves may lead to values that the book has had for long.
    unlinked: Scratch,
    unlinked_count: u64,
}

impl Upkeep {
    pub fn new() -> Result<Self> {
        Ok(Self { queue: Scratch::new()?, unlinked: Scratch::new()?, unlinked_count: 0 })
    }

    /// `None` stands for a position that is not in the book.
    pub fn note(&mut self, key: &Key, old: Option<&Entry>, new: Option<&Entry>) -> Result<()> {
        if new.is_some_and(|new| old.is_none_or(|old| old.links != new.links)) {
            self.unlinked_count += u64::from(self.unlinked.insert(&key.to_string(), "")?);
        }
        let blank = Entry::default();
        let [old, new] = [old, new]
            .map(|entry| entry.unwrap_or(&blank))
            .map(|it| (&it.finding, &it.ranking, &it.backed_up));
        if old == new { Ok(()) } else { self.enqueue(key, EDITED) }
    }

    /// Has every value flow back afresh.
    pub fn note_all(&self, store: &Store) -> Result<()> {
        store.for_each_valued(|key| self.enqueue(&key, EDITED))
    }

    pub fn settle(self, store: &Store) -> Result<()> {
        // After a large import, it is quicker to start from the values than from the new positions.
        let enough = self.unlinked_count * SETTLED_PER_PROBE;
        if self.unlinked_count * PAGES_PER_PROBE > store.pages()?
            && !store.has_more_values_than(enough)?
        {
            self.note_all(store)?;
        } else {
            self.unlinked.for_each(|key, _| self.link_down(store, &key.parse()?))?;
        }
        while let Some((place, reason)) = self.queue.pop_first()? {
            let key: Key = place.split_once(' ').unwrap_or_default().1.parse()?;
            let position = key.position()?;
            if back_up(store, &key, &position)? || reason == EDITED {
                self.link_up(store, &position)?;
            }
        }
        Ok(())
    }

    fn enqueue(&self, key: &Key, reason: &str) -> Result<()> {
        self.queue.insert(&format!("{:03} {key}", 999 - key.stone_count()), reason).map(drop)
    }

    /// Tries every move from a position.
    fn link_down(&self, store: &Store, key: &Key) -> Result<()> {
        let position = key.position()?;
        for point in position.empty_points() {
            let next = store.get(&Key::of(&position.after(Some(point))?).0)?;
            if next.is_some_and(|it| it.backed_up.is_some()) {
                self.link(store, &position, point)?;
            }
        }
        Ok(())
    }

    /// Tries every move to a position. A pass does not count, so values never flow in a circle.
    fn link_up(&self, store: &Store, position: &Position) -> Result<()> {
        let mut moves = moves_to(position).filter_map(|(before, point)| Some((before, point?)));
        moves.try_for_each(|(before, point)| self.link(store, &before, point))
    }

    fn link(&self, store: &Store, position: &Position, point: Point) -> Result<()> {
        let ((key, to_stored), size) = (Key::of(position), position.size());
        let Some(mut entry) = store.get(&key)? else { return Ok(()) };
        let stored = |image: Symmetry| to_stored.apply(image.apply(point, size), size);
        if !Symmetry::of(position).into_iter().any(|it| entry.links.contains(&stored(it))) {
            if matches!(position.judge(point)?, Verdict::Forbidden(_)) {
                return Ok(());
            }
            entry.links.push(stored(Symmetry::IDENTITY));
            store.put_settled(&key, &entry)?;
        }
        self.enqueue(&key, ABOVE_A_CHANGE)
    }
}

/// Returns whether the position's backed-up value has changed.
fn back_up(store: &Store, key: &Key, position: &Position) -> Result<bool> {
    let Some(entry) = store.get(key)? else { return Ok(false) };
    let node = Node::new(position, &entry, |next| store.entry(next, Key::of(next)))?;
    let (backed_up, links) =
        (node.backed_up(), Vec::from_iter(node.moves.iter().map(|it| it.line[0])));
    let has_changed = backed_up != entry.backed_up;
    if has_changed || links.len() < entry.links.len() {
        store.put_settled(key, &Entry { backed_up, links, ..entry })?;
    }
    Ok(has_changed)
}
