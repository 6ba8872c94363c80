//! What is known of the four lines through each cell.

use std::ops::{Index, IndexMut};

use super::{Cell, Shapes, shape_table::ShapeEntry};
use crate::game::{Colour, Direction};

/// A cell and one direction through it.
#[derive(Clone, Copy)]
pub struct LineSlot(u16);

impl LineSlot {
    const COUNT: usize = 4 * Cell::COUNT;

    #[inline]
    pub const fn new(cell: Cell, direction: Direction) -> Self {
        Self((4 * cell.index() + direction as usize) as u16)
    }

    /// The [offset](Self::offset) from a cell's first slot to the slot for `direction` of the cell
    /// `count` steps along it.
    pub const fn step(direction: Direction, count: i32) -> i16 {
        let (dx, dy) = direction.vector();
        (4 * count * (dx as i32 + dy as i32 * Cell::STRIDE as i32) + direction as i32) as i16
    }

    #[inline]
    pub fn offset(self, step: i16) -> Self {
        Self(self.0.wrapping_add_signed(step))
    }

    #[inline]
    pub fn cell(self) -> Cell {
        Cell::from_index(usize::from(self.0) / 4)
    }

    /// The same cell's slots for the other directions.
    #[inline]
    pub fn others(self) -> [Self; 3] {
        [Self(self.0 ^ 1), Self(self.0 ^ 2), Self(self.0 ^ 3)]
    }
}

/// An entry for every slot. All are zero on a cell where no stone can be played.
#[repr(align(64))]
pub struct Spots([ShapeEntry; LineSlot::COUNT]);

impl Spots {
    pub fn new() -> Box<Self> {
        Box::new(Self([ShapeEntry::default(); LineSlot::COUNT]))
    }

    #[inline]
    pub fn of(&self, cell: Cell) -> &[ShapeEntry; 4] {
        &self.0.as_chunks().0[cell.index()]
    }

    #[inline]
    pub fn of_mut(&mut self, cell: Cell) -> &mut [ShapeEntry; 4] {
        &mut self.0.as_chunks_mut().0[cell.index()]
    }

    #[inline(always)]
    pub fn shapes(&self, cell: Cell, colour: Colour) -> Shapes {
        self.gather(cell, colour, ShapeEntry::shapes)
    }

    /// Shapes with the same combination as the true ones. They take few values, so that their
    /// look-ups stay in the cache.
    #[inline(always)]
    pub fn threatening_shapes(&self, cell: Cell, colour: Colour) -> Shapes {
        self.gather(cell, colour, ShapeEntry::threatening_shapes)
    }

    #[inline(always)]
    fn gather(&self, cell: Cell, colour: Colour, byte: impl Fn(ShapeEntry) -> u8) -> Shapes {
        let &[a, b, c, d] = self.of(cell);
        let both = u32::from_le_bytes([byte(a), byte(b), byte(c), byte(d)]);
        let spread = both >> (4 * colour as u32) & 0x0F0F_0F0F;
        let paired = (spread | spread >> 4) & 0x00FF_00FF;
        Shapes((paired | paired >> 8) as u16)
    }
}

impl Index<LineSlot> for Spots {
    type Output = ShapeEntry;

    /// The remainder changes nothing, but lets the compiler drop bounds checks.
    #[inline]
    fn index(&self, slot: LineSlot) -> &ShapeEntry {
        &self.0[usize::from(slot.0) % LineSlot::COUNT]
    }
}

impl IndexMut<LineSlot> for Spots {
    #[inline]
    fn index_mut(&mut self, slot: LineSlot) -> &mut ShapeEntry {
        &mut self.0[usize::from(slot.0) % LineSlot::COUNT]
    }
}
