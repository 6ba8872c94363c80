//! What one move changes on the cells around it, and how to take that back.

use std::convert::identity;

use super::{
    Cell, Combination, Pattern, Shapes, Window, combination::CombinationTable, lines::Lines,
    shape_table::ShapeTable,
};
use crate::game::{Colour, Direction, Rule};

/// What a stone of each colour would make on one cell. All zero where none can be played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(16))]
pub struct Spot {
    pub patterns: [Pattern; 4],
    pub shapes: [Shapes; 2],
    pub combinations: [Combination; 2],
}

/// One rule's look-ups.
#[derive(Clone, Copy)]
pub struct Tables {
    pub shapes: &'static ShapeTable,
    pub combinations: [&'static CombinationTable; 2],
}

impl Tables {
    pub fn of(rule: Rule) -> Self {
        let combinations = Colour::BOTH.map(|colour| CombinationTable::of(rule, colour));
        Self { shapes: ShapeTable::of(rule), combinations }
    }

    /// Gives `spot` a new line, and says whether that changed a combination.
    #[inline(always)]
    pub fn reshape(self, spot: &mut Spot, direction: Direction, window: Window) -> bool {
        let entry = self.shapes.entry(window);
        let shapes = [
            spot.shapes[0].with_bits(direction, entry.shapes & 15),
            spot.shapes[1].with_bits(direction, entry.shapes >> 4),
        ];
        let combinations = Colour::BOTH.map(|colour| self.combinations[colour].get(shapes[colour]));
        spot.patterns[direction as usize] = entry.pattern;
        spot.shapes = shapes;
        std::mem::replace(&mut spot.combinations, combinations) != combinations
    }
}

/// A move rewrites its own cell and at most ten more in each direction. This is the next power
/// of two, which spares bounds checks.
const ROOM: usize = 64;

/// One move, and all that is needed to take it back.
pub struct Undo {
    /// The cells rewritten, starting with the one played, and what they were before.
    cells: [Cell; ROOM],
    before: [Spot; ROOM],
    len: usize,
    /// One bit for each of `cells` that may have moved from one threat set to another.
    reclassed: u64,
}

impl Undo {
    #[cold]
    pub fn blank() -> Self {
        Self { cells: [Cell::NOWHERE; ROOM], before: [Spot::default(); ROOM], len: 0, reclassed: 0 }
    }

    /// Brings `spots` up to date with the stone on `cell`, which `lines` already hold.
    #[inline(always)]
    pub fn write(
        &mut self,
        cell: Cell,
        lines: &Lines,
        tables: Tables,
        spots: &mut [Spot; Cell::COUNT],
    ) {
        (self.cells[0], self.before[0]) = (cell, std::mem::take(&mut spots[cell]));
        let (mut len, mut reclassed) = (1, 1);
        let mut along = identity(
            #[inline(always)]
            |direction| {
                let line = lines.through(cell, direction);
                // Has no branch on what changed, since none could be predicted.
                for offset in tables.shapes.in_sight(line.window(0)) {
                    let (neighbour, at) = (cell.step(direction, offset), len % ROOM);
                    let spot = &mut spots[neighbour];
                    (self.cells[at], self.before[at]) = (neighbour, *spot);
                    reclassed |=
                        u64::from(tables.reshape(spot, direction, line.window(offset))) << at;
                    len += 1;
                }
            },
        );
        // Spelt out, so that each direction's shifts and strides are constants.
        along(Direction::Across);
        along(Direction::Down);
        along(Direction::Falling);
        along(Direction::Rising);
        (self.len, self.reclassed) = (len, reclassed);
    }

    #[inline(always)]
    pub fn restore(&self, spots: &mut [Spot; Cell::COUNT]) {
        self.changes().for_each(|(cell, before)| spots[cell] = *before);
    }

    #[inline]
    pub fn played(&self) -> Cell {
        self.cells[0]
    }

    /// Each cell rewritten, and what it was before.
    #[inline(always)]
    pub fn changes(&self) -> impl Iterator<Item = (Cell, &Spot)> {
        self.cells.iter().copied().zip(&self.before).take(self.len)
    }

    /// Those of [`Self::changes`] that may have changed a combination.
    #[inline(always)]
    pub fn reclassed(&self) -> impl Iterator<Item = (Cell, &Spot)> {
        let mut left = self.reclassed;
        std::iter::from_fn(move || {
            let at = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some((self.cells[at], &self.before[at]))
        })
    }
}
