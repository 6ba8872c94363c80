use super::{Cell, Content, Window, cell::STRIDE, spots::LineSlot};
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
        self.window_of(LineSlot::new(cell, direction))
    }

    /// Where the direction is not a constant, this is quicker than [`Self::through`].
    #[inline]
    pub fn window_of(&self, slot: LineSlot) -> Window {
        /// By slot: its line among all four directions', and the bit at which its window starts.
        static WINDOWS: [[u8; 2]; LineSlot::COUNT] = {
            let mut table = [[0; 2]; _];
            let mut at = 0;
            while at < table.len() {
                let slot = LineSlot::from_index(at);
                let (line, place) = locate(slot.cell(), slot.direction());
                let start = 2 * place.saturating_sub(Window::REACH as usize);
                table[at] = [(slot.direction() as usize * 2 * STRIDE + line) as u8, start as u8];
                at += 1;
            }
            table
        };
        let [line, start] = WINDOWS[slot.index()];
        Window::new(self.0.as_flattened()[usize::from(line)].wrapping_shr(start.into()))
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
const fn locate(cell: Cell, direction: Direction) -> (usize, usize) {
    let (x, y) = (cell.column(), cell.row());
    let line = [y, x, x + STRIDE - y, x + y][direction as usize];
    (line, [x, y, x, x][direction as usize])
}
