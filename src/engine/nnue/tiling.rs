//! Divides the board into tiles of about three by three cells. A region is any two by two tiles.

use crate::{
    engine::patterns::{Board, Cell},
    game::{MAX_SIZE, Point},
};

const TILE_SIDE: usize = 3;
const MAX_ACROSS: usize = (MAX_SIZE / TILE_SIDE) | 1;

/// It looks the same under every symmetry of the board.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// By cell.
    tiles: [u8; Cell::COUNT],
    across: usize,
    down: usize,
}

impl Tiling {
    /// More than any board has. As a power of two it spares bounds checks.
    pub const ROOM: usize = (MAX_ACROSS * MAX_ACROSS).next_power_of_two();
    pub const MAX_REGIONS: usize = (MAX_ACROSS - 1) * (MAX_ACROSS - 1);

    pub fn of(board: &Board) -> Self {
        let (width, height) = board.dimensions();
        let (across, down) = (tiles_along(width), tiles_along(height));
        let mut tiles = [0; Cell::COUNT];
        let columns = Vec::from_iter((0..width).map(|x| tile_along(width, x)));
        for y in 0..height {
            let row = across * tile_along(height, y);
            for (x, column) in (0..).zip(&columns) {
                tiles[Cell::from(Point::new(x, y))] = (row + column) as u8;
            }
        }
        Self { tiles, across, down }
    }

    #[inline]
    pub fn tile_count(&self) -> usize {
        self.across * self.down
    }

    #[inline]
    pub fn tile(&self, cell: Cell) -> usize {
        usize::from(self.tiles[cell]) % Self::ROOM
    }

    #[inline]
    pub fn across(&self) -> usize {
        self.across
    }

    /// Passes each region's four tiles to `visit`.
    #[inline(always)]
    pub fn for_regions(&self, mut visit: impl FnMut([usize; 4])) {
        for row in 1..self.down {
            for column in 1..self.across {
                let (below, room) = (row * self.across + column, Self::ROOM);
                let above = below - self.across;
                visit([(above - 1) % room, above % room, (below - 1) % room, below % room]);
            }
        }
    }
}

/// An odd length needs a tile in the middle.
fn tiles_along(length: u8) -> usize {
    (usize::from(length) / TILE_SIDE) | usize::from(length % 2)
}

/// The far half mirrors the near one.
fn tile_along(length: u8, at: u8) -> usize {
    let near = |at: u8| (2 * usize::from(at) + 1) * tiles_along(length) / (2 * usize::from(length));
    if 2 * at < length { near(at) } else { tiles_along(length) - 1 - near(length - 1 - at) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::SIZES;

    #[test]
    fn every_size_has_tiles_of_two_to_five_cells_that_mirror_each_other() {
        for length in SIZES {
            let tiles = Vec::from_iter((0..length).map(|at| tile_along(length, at)));
            let widths = Vec::from_iter(tiles.chunk_by(|a, b| a == b).map(<[_]>::len));
            assert!(tiles.is_sorted() && widths.len() == tiles_along(length), "{tiles:?}");
            assert!(widths.iter().eq(widths.iter().rev()), "{tiles:?}");
            assert!(widths.iter().all(|width| (2..=5).contains(width)), "{tiles:?}");
        }
    }
}
