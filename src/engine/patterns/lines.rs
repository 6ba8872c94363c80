use super::{Cell, Content, Window, cell::STRIDE};
use crate::game::Direction;

/// Every row, column and diagonal of the padded grid as one word, two bits a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines([[u64; 2 * STRIDE]; 4]);

/// One line, seen from one of its cells.
#[derive(Clone, Copy)]
pub struct Line {
    bits: u64,
    place: i32,
}

impl Lines {
    pub const ALL_WALL: Self = Self([[0; 2 * STRIDE]; 4]);

    #[inline]
    pub fn set(&mut self, cell: Cell, content: impl Into<Content>) {
        let content = content.into() as u64;
        for direction in Direction::ALL {
            let (line, place) = locate(cell, direction);
            let bits = &mut self.0[direction as usize][line];
            *bits = *bits & !(3 << (2 * place)) | content << (2 * place);
        }
    }

    #[inline]
    pub fn through(&self, cell: Cell, direction: Direction) -> Line {
        let (line, place) = locate(cell, direction);
        Line { bits: self.0[direction as usize][line], place: place as i32 }
    }

    #[inline]
    pub fn window(&self, cell: Cell, direction: Direction) -> Window {
        self.through(cell, direction).window()
    }
}

impl Line {
    #[inline]
    pub fn window(self) -> Window {
        Window::new(self.bits >> (2 * (self.place - Window::REACH)))
    }

    /// The line from two windows' reach before the cell. So it starts with the window of the
    /// furthest cell that can see this one, and each next window starts two bits on.
    #[inline]
    pub fn stretch(self) -> u64 {
        // What wraps around belongs to windows of cells off the board, which nobody asks for.
        self.bits.rotate_right((2 * (self.place - 2 * Window::REACH)).cast_unsigned())
    }
}

/// Which line of this direction holds the cell, and where. A step forward adds one to the place.
#[inline]
fn locate(cell: Cell, direction: Direction) -> (usize, usize) {
    let (x, y) = (cell.column(), cell.row());
    // Looked up, since a direction that is not constant could not be predicted.
    let line = [y, x, x + STRIDE - y, x + y][direction as usize];
    (line, [x, y, x, x][direction as usize])
}
