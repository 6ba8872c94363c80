//! A first filter, far cheaper than the network: the cells where most shapes cross.

use crate::engine::patterns::{Board, Cell, CellList};

/// At least this many are hot. They hold 98% of the best moves, and are a third of the near cells.
const WANTED: u16 = 32;
/// By shape, for either colour: quarters of a logit of being the best move, fitted to self-play.
const HEAT: [u8; 16] = [0, 7, 1, 3, 3, 3, 6, 8, 10, 8, 9, 14, 19, 16, 19, 19];
/// By the byte that holds both colours' shapes.
static HEAT_OF_BOTH: [u8; 256] = {
    let mut table = [0; 256];
    let mut both = 0;
    while both < table.len() {
        table[both] = HEAT[both % 16] + HEAT[both / 16];
        both += 1;
    }
    table
};
const ROOM: usize = CellList::ROOM;
const BLOCK: usize = 32;

pub struct HotCells {
    cells: CellList,
    heat: [u8; ROOM + BLOCK],
}

impl HotCells {
    pub const EMPTY: Self = Self { cells: CellList::EMPTY, heat: [0; ROOM + BLOCK] };

    /// Cells that are equally hot are all in or all out, so a symmetry of the board changes nothing.
    #[inline(always)]
    pub fn select(&mut self, board: &Board) -> &[Cell] {
        let cells = self.cells.fill(&board.near_cells());
        for (heat, &cell) in self.heat.iter_mut().zip(&*cells) {
            let [a, b, c, d] = board.shapes_of_both(cell).map(usize::from);
            *heat = HEAT_OF_BOTH[a] + HEAT_OF_BOTH[b] + HEAT_OF_BOTH[c] + HEAT_OF_BOTH[d];
        }
        let near = cells.len();
        self.heat[near..][..BLOCK].fill(0);

        // The highest threshold that enough cells reach, bit by bit and without a branch.
        let (blocks, mut threshold) =
            (&self.heat.as_chunks::<BLOCK>().0[..near.div_ceil(BLOCK)], 0);
        for bit in [64, 32, 16, 8, 4, 2, 1] {
            let mut counts = [0_u8; BLOCK];
            for block in blocks {
                for at in 0..BLOCK {
                    counts[at] += u8::from(block[at] >= threshold + bit);
                }
            }
            let count: u16 = counts.iter().copied().map(u16::from).sum();
            threshold += bit * u8::from(count >= WANTED);
        }

        let mut hot = 0;
        for at in 0..near {
            cells[hot] = cells[at];
            hot += usize::from(self.heat[at] >= threshold);
        }
        &cells[..hot]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Colour, Rule},
        testing::random_position,
    };

    #[test]
    fn they_are_the_hottest_near_cells_with_all_that_tie() {
        let (mut rng, mut hot, mut filtered) = (fastrand::Rng::with_seed(1), HotCells::EMPTY, 0);
        for stones in 1..80 {
            let board = Board::new(&random_position(&mut rng, Rule::Renju, 22, stones));
            let heat = |cell: Cell| -> u8 {
                let shapes = Colour::BOTH.map(|colour| board.shapes(cell, colour).to_array());
                shapes.as_flattened().iter().map(|&shape| HEAT[shape as usize]).sum()
            };
            let near = Vec::from_iter(&board.near_cells());
            let hotter = |cell| near.iter().filter(|&&other| heat(other) > heat(cell)).count();
            let expected = Vec::from_iter(near.iter().copied().filter(|&cell| hotter(cell) < 32));
            assert_eq!(hot.select(&board), expected);
            filtered += usize::from(expected.len() < near.len());
        }
        assert!(filtered > 60, "{filtered}");
    }
}
