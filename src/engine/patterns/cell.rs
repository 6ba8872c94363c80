use std::{
    fmt,
    ops::{Index, IndexMut},
};

use super::Window;
use crate::game::{Direction, MAX_SIZE, Point};

/// The side of the padded grid. The padding lets a window hang over any edge.
pub const STRIDE: usize = 32;
pub const PADDING: u8 = Window::REACH as u8;
const _: () = assert!(MAX_SIZE + 2 * PADDING as usize <= STRIDE);

/// A place in the padded grid.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(u16);

impl Cell {
    pub const STRIDE: usize = STRIDE;
    pub const BITS: u32 = 10;
    pub const COUNT: usize = 1 << Self::BITS;
    /// Stands for "no cell" where an `Option` would cost a branch. It is far from every board.
    pub const NOWHERE: Self = Self(0);

    /// Takes the low [`Self::BITS`] bits.
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u16)
    }

    /// The remainder changes nothing, but lets the compiler drop bounds checks.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    #[inline]
    pub const fn column(self) -> usize {
        self.index() % STRIDE
    }

    #[inline]
    pub const fn row(self) -> usize {
        self.index() / STRIDE
    }

    #[inline]
    pub fn step(self, direction: Direction, count: i32) -> Self {
        let (dx, dy) = direction.vector();
        let stride = i32::from(dx) + i32::from(dy) * STRIDE as i32;
        Self(self.0.wrapping_add_signed((stride * count) as i16))
    }

    /// The line and number of steps that lead to `other`, if it lies in one of this cell's windows.
    #[inline]
    pub fn steps_to(self, other: Self) -> Option<(Direction, i32)> {
        let dx = other.column() as i32 - self.column() as i32;
        let dy = other.row() as i32 - self.row() as i32;
        let (direction, count) = match (dx, dy) {
            (_, 0) => (Direction::Across, dx),
            (0, _) => (Direction::Down, dy),
            _ if dx == dy => (Direction::Falling, dx),
            _ if dx == -dy => (Direction::Rising, dx),
            _ => return None,
        };
        (count.abs() <= Window::REACH).then_some((direction, count))
    }

    pub const fn point(self) -> Point {
        let (x, y) = (self.column() as u8, self.row() as u8);
        Point::new(x.wrapping_sub(PADDING), y.wrapping_sub(PADDING))
    }
}

impl From<Point> for Cell {
    fn from(point: Point) -> Self {
        Self::from_index(usize::from(point.y + PADDING) * STRIDE + usize::from(point.x + PADDING))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.point())
    }
}

impl<T> Index<Cell> for [T; Cell::COUNT] {
    type Output = T;

    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self[cell.index()]
    }
}

impl<T> IndexMut<Cell> for [T; Cell::COUNT] {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self[cell.index()]
    }
}
