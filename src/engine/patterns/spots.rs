//! What is known of the four lines through each cell.

use std::ops::{Index, IndexMut};

use super::{Cell, Shapes, fibonacci_hash, shape_table::ShapeEntry};
use crate::game::{Colour, Direction};

/// A cell and one direction through it.
#[derive(Clone, Copy)]
pub struct LineSlot(u16);

impl LineSlot {
    pub const COUNT: usize = 4 * Cell::COUNT;

    #[inline]
    pub const fn new(cell: Cell, direction: Direction) -> Self {
        Self((4 * cell.index() + direction as usize) as u16)
    }

    /// It is four times the cell's index, plus the direction's.
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    /// The remainder changes nothing, but lets the compiler drop bounds checks.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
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
    pub const fn cell(self) -> Cell {
        Cell::from_index(self.index() / 4)
    }

    #[inline]
    pub const fn direction(self) -> Direction {
        Direction::ALL[self.index() % 4]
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

    /// The entry of `slot`, and then its cell's others in no set order.
    #[inline]
    pub fn starting_with(&self, slot: LineSlot) -> [&ShapeEntry; 4] {
        let at = slot.index();
        [&self.0[at], &self.0[at ^ 1], &self.0[at ^ 2], &self.0[at ^ 3]]
    }

    #[inline(always)]
    pub fn shapes(&self, cell: Cell, colour: Colour) -> Shapes {
        let spread = self.gather(cell, colour, ShapeEntry::shapes);
        let paired = (spread | spread >> 4) & 0x00FF_00FF;
        Shapes((paired | paired >> 8) as u16)
    }

    /// Shapes with the same combination as the true ones, though in another order. They take few
    /// values, so that their look-ups stay in the cache.
    #[inline(always)]
    pub fn threatening_shapes(&self, cell: Cell, colour: Colour) -> Shapes {
        let spread = self.gather(cell, colour, ShapeEntry::threatening_shapes);
        Shapes((spread | spread >> 12) as u16)
    }

    /// One colour's shapes, a byte for each direction.
    #[inline(always)]
    fn gather(&self, cell: Cell, colour: Colour, byte: impl Fn(ShapeEntry) -> u8) -> u32 {
        let &[a, b, c, d] = self.of(cell);
        let both = u32::from_le_bytes([byte(a), byte(b), byte(c), byte(d)]);
        both >> (4 * colour as u32) & 0x0F0F_0F0F
    }
}

/// Tells an empty cell with these entries from all others, but by chance. Its bits are not well mixed.
#[inline(always)]
pub fn local_key(cell: Cell, &[a, b, c, d]: &[ShapeEntry; 4]) -> u64 {
    let pair = |low: ShapeEntry, high: ShapeEntry| {
        u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32
    };
    // The cell goes over the first entry's shapes, which follow from its pattern.
    let straight = pair(a, b) ^ (cell.index() as u64) << 16;
    fibonacci_hash(straight).rotate_left(32) ^ pair(c, d)
}

impl Index<LineSlot> for Spots {
    type Output = ShapeEntry;

    #[inline]
    fn index(&self, slot: LineSlot) -> &ShapeEntry {
        &self.0[slot.index()]
    }
}

impl IndexMut<LineSlot> for Spots {
    #[inline]
    fn index_mut(&mut self, slot: LineSlot) -> &mut ShapeEntry {
        &mut self.0[slot.index()]
    }
}
