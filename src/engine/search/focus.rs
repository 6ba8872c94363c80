//! What the root is asked.

use super::{Harvest, Mirrors, Promise};
use crate::{
    engine::patterns::{Cell, CellSet, scramble},
    game::{Point, Position},
};

/// As [`Focus::multi_pv`], asks for a verdict on every move, also on those that ignore a threat.
pub const EVERY_MOVE: usize = usize::MAX;
/// In varied play, a move that trails the best by less than this may be chosen. At a level score it
/// is 2.5 points of win rate.
const MAX_WHIM: u64 = 20;

/// The default asks for a move to play.
#[derive(Clone, Default)]
pub struct Focus {
    /// How many moves to report on. With any, the search goes on even where the move is plain.
    pub multi_pv: usize,
    /// Not to be chosen.
    pub blocked: CellSet,
    pub mirrors: Mirrors,
    /// The seed for a choice among moves that are as good.
    pub variety: Option<u64>,
    /// A win that an earlier move announced, and that is due here.
    pub promise: Option<Promise>,
    pub harvest: Option<Harvest>,
}

impl Focus {
    pub fn new(position: &Position, multi_pv: usize, blocked: &[Point]) -> Self {
        let (mirrors, blocked) =
            (Mirrors::new(position, blocked), blocked.iter().map(|&point| point.into()).collect());
        Self { multi_pv, blocked, mirrors, ..Self::default() }
    }

    pub fn is_playing(&self) -> bool {
        self.multi_pv == 0
    }

    /// What is added to a root move's estimate when it is compared with the others.
    pub(super) fn whim(&self, cell: Cell) -> i32 {
        self.variety.map_or(0, |seed| (lot(seed, cell) % MAX_WHIM) as i32)
    }

    /// The one of a move's mirror images that is searched for all of them.
    pub(super) fn representative(&self, cell: Cell) -> Cell {
        let rank = |&twin: &Cell| (self.variety.map(|seed| lot(seed, twin)), twin);
        self.mirrors.images(cell).min_by_key(rank).unwrap_or(cell)
    }
}

fn lot(seed: u64, cell: Cell) -> u64 {
    scramble(seed >> 1 ^ cell.index() as u64)
}
