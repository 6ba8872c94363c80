//! What one move changes on the cells around it, and how to take that back.

use super::{
    Cell, Pattern, Window,
    classes::Change,
    lines::Lines,
    shape_table::{ShapeEntry, ShapeTable},
    spots::{LineSlot, Spots, local_key},
};
use crate::game::{Colour, Direction};

/// A move rewrites at most ten cells in each direction. This is the next power of two, which
/// spares bounds checks.
const ROOM: usize = 64;
/// The cells around a move are bits of one word, this many for each direction.
const LANE: usize = 16;

/// By such a bit: the way from the move's first slot to that cell's slot for that direction.
const STEPS: [i16; 4 * LANE] = {
    let mut steps = [0; 4 * LANE];
    let mut bit = 0;
    while bit < steps.len() {
        steps[bit] =
            LineSlot::step(Direction::ALL[bit / LANE], (bit % LANE) as i32 - Window::REACH);
        bit += 1;
    }
    steps
};

/// One move, and all that is needed to take it back.
pub struct Undo {
    played: Cell,
    spot: [ShapeEntry; 4],
    /// The slots changed on other cells, and what they held.
    slots: [LineSlot; ROOM],
    before: [ShapeEntry; ROOM],
    len: usize,
    /// The combinations that changed, on those cells and on the played one.
    class_changes: [Change; 2 * ROOM],
    class_len: usize,
}

impl Undo {
    /// The index of the played cell, beyond those of the others.
    const PLAYED: usize = ROOM - 1;

    #[cold]
    pub fn blank() -> Self {
        Self {
            played: Cell::NOWHERE,
            spot: [ShapeEntry::default(); 4],
            slots: [LineSlot::new(Cell::NOWHERE, Direction::Across); ROOM],
            before: [ShapeEntry::default(); ROOM],
            len: 0,
            class_changes: [Change::NONE; _],
            class_len: 0,
        }
    }

    /// Brings `spots` up to date with the stone on `cell`, which `lines` already hold. It returns a bit
    /// for each slot whose cell may have a new combination.
    ///
    /// All four directions go through one loop with no branch on what changed, since neither a
    /// loop's end nor such a branch can be predicted.
    #[inline(always)]
    pub fn write(
        &mut self,
        cell: Cell,
        lines: &Lines,
        table: &ShapeTable,
        spots: &mut Spots,
    ) -> u64 {
        let (mut stretches, mut in_sight) = ([0; 4], 0);
        for direction in Direction::ALL {
            let line = lines.through(cell, direction);
            stretches[direction as usize] = line.stretch();
            in_sight |= u64::from(table.in_sight(line.window())) << (LANE * direction as usize);
        }
        let origin = LineSlot::new(cell, Direction::Across);
        (self.played, self.spot) = (cell, std::mem::take(spots.of_mut(cell)));
        self.slots[Self::PLAYED] = origin;
        let (mut len, mut touched) = (0, 1 << Self::PLAYED);
        while in_sight != 0 {
            let (bit, at) = (in_sight.trailing_zeros() as usize, len % ROOM);
            in_sight &= in_sight - 1;
            let entry = table.entry(Window::new(stretches[bit / LANE] >> (2 * (bit % LANE))));
            let slot = origin.offset(STEPS[bit]);
            let before = std::mem::replace(&mut spots[slot], entry);
            (self.slots[at], self.before[at]) = (slot, before);
            touched |= u64::from(entry.threatens_otherwise(before)) << at;
            len += usize::from(entry != before);
        }
        self.len = len;
        touched
    }

    /// Asks `judge` about both colours on each `touched` cell, and keeps the real changes. Those are few,
    /// and toggling a set for the others would make each step wait for the one before.
    #[inline(always)]
    pub fn reclass(&mut self, mut touched: u64, judge: impl Fn(Cell, Colour) -> Change) {
        let mut len = 0;
        while touched != 0 {
            let cell = self.slots[touched.trailing_zeros() as usize].cell();
            touched &= touched - 1;
            for change in [judge(cell, Colour::Black), judge(cell, Colour::White)] {
                self.class_changes[len % (2 * ROOM)] = change;
                len += usize::from(change.old != change.new);
            }
        }
        self.class_len = len;
    }

    #[inline(always)]
    pub fn class_changes(&self) -> &[Change] {
        &self.class_changes[..self.class_len]
    }

    #[inline(always)]
    pub fn restore(&self, spots: &mut Spots) {
        *spots.of_mut(self.played) = self.spot;
        for (&slot, &before) in self.slots.iter().zip(&self.before).take(self.len) {
            spots[slot] = before;
        }
    }

    #[inline]
    pub fn played(&self) -> Cell {
        self.played
    }

    /// The patterns that the played cell had.
    #[inline]
    pub fn covered(&self) -> [Pattern; 4] {
        self.spot.map(ShapeEntry::pattern)
    }

    /// And its [`local_key`].
    #[inline]
    pub fn covered_key(&self) -> u64 {
        local_key(self.played, &self.spot)
    }

    /// Each slot changed on another cell, and the pattern that it had.
    #[inline(always)]
    pub fn changes(&self) -> impl Iterator<Item = (LineSlot, Pattern)> {
        let changes = self.slots.iter().zip(&self.before).take(self.len);
        changes.map(|(&slot, before)| (slot, before.pattern()))
    }
}
