//! What earlier cut-offs say about a move.

use crate::{engine::patterns::Cell, game::Colour};

pub struct History {
    /// By colour, then by whether the move was a defence. Within ±[`Self::LIMIT`].
    success: [[[i16; Cell::COUNT]; 2]; 2],
    /// By colour, then by the opponent's last move: the move that last refuted it.
    counters: [[Cell; Cell::COUNT]; 2],
}

impl History {
    pub const EMPTY: Self =
        Self { success: [[[0; Cell::COUNT]; 2]; 2], counters: [[Cell::NOWHERE; Cell::COUNT]; 2] };
    const LIMIT: i32 = 8192;

    #[inline]
    pub fn success(&self, colour: Colour, defending: bool) -> &[i16; Cell::COUNT] {
        &self.success[colour][usize::from(defending)]
    }

    #[inline]
    pub fn counter(&self, colour: Colour, last: Cell) -> Cell {
        self.counters[colour][last]
    }

    pub fn set_counter(&mut self, colour: Colour, last: Cell, refutation: Cell) {
        self.counters[colour][last] = refutation;
    }

    /// Credits the move that cut off, at the expense of those tried before it.
    pub fn reward(
        &mut self,
        colour: Colour,
        defending: bool,
        bonus: i32,
        best: Cell,
        failed: &[Cell],
    ) {
        let table = &mut self.success[colour][usize::from(defending)];
        let bonus = bonus.clamp(0, Self::LIMIT / 4);
        // The pull towards zero grows with the entry, which keeps it within the limit.
        let mut nudge = |cell: Cell, change: i32| {
            table[cell] += (change - i32::from(table[cell]) * bonus / Self::LIMIT) as i16;
        };
        nudge(best, bonus);
        failed.iter().for_each(|&cell| nudge(cell, -bonus));
    }
}
