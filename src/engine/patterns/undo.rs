//! What one move changes on the cells around it, and how to take that back.

use super::{
    Cell, Combination, Pattern, Window,
    lines::Lines,
    shape_table::{ShapeEntry, ShapeTable},
    spots::{LineSlot, Spots},
};
use crate::game::Direction;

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
    /// The slots rewritten on other cells, and what they held.
    slots: [LineSlot; ROOM],
    before: [ShapeEntry; ROOM],
    len: usize,
    /// One bit for each of `slots` whose cell may have a new combination.
    reclassed: u64,
    /// What those cells had, by the same index, and what the played cell had.
    combinations: [[Combination; 2]; ROOM],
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
            reclassed: 0,
            combinations: [[Combination::PLAIN; 2]; ROOM],
        }
    }

    /// Brings `spots` up to date with the stone on `cell`, which `lines` already hold.
    ///
    /// All four directions go through one loop with no branch on what changed, since neither a
    /// loop's end nor such a branch can be predicted.
    #[inline(always)]
    pub fn write(&mut self, cell: Cell, lines: &Lines, table: &ShapeTable, spots: &mut Spots) {
        let (mut stretches, mut in_sight) = ([0; 4], 0);
        for direction in Direction::ALL {
            let line = lines.through(cell, direction);
            stretches[direction as usize] = line.stretch();
            in_sight |= u64::from(table.in_sight(line.window())) << (LANE * direction as usize);
        }
        let origin = LineSlot::new(cell, Direction::Across);
        (self.played, self.spot) = (cell, std::mem::take(spots.of_mut(cell)));
        self.slots[Self::PLAYED] = origin;
        let (mut len, mut reclassed) = (0, 1 << Self::PLAYED);
        while in_sight != 0 {
            let (bit, at) = (in_sight.trailing_zeros() as usize, len % ROOM);
            in_sight &= in_sight - 1;
            let entry = table.entry(Window::new(stretches[bit / LANE] >> (2 * (bit % LANE))));
            let slot = origin.offset(STEPS[bit]);
            let before = std::mem::replace(&mut spots[slot], entry);
            (self.slots[at], self.before[at]) = (slot, before);
            reclassed |= u64::from(entry.threatens_otherwise(before)) << at;
            len += 1;
        }
        (self.len, self.reclassed) = (len, reclassed);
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

    /// Each slot rewritten on another cell, and the pattern that it had.
    #[inline(always)]
    pub fn changes(&self) -> impl Iterator<Item = (LineSlot, Pattern)> {
        let changes = self.slots.iter().zip(&self.before).take(self.len);
        changes.map(|(&slot, before)| (slot, before.pattern()))
    }

    /// Passes each cell that may have a new combination to `visit`, with the place for its old one.
    #[inline(always)]
    pub fn for_reclassed(&mut self, mut visit: impl FnMut(Cell, &mut [Combination; 2])) {
        let mut left = self.reclassed;
        while left != 0 {
            let at = left.trailing_zeros() as usize;
            left &= left - 1;
            visit(self.slots[at].cell(), &mut self.combinations[at]);
        }
    }
}
