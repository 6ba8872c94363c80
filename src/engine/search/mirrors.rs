//! Moves that a symmetry of the root position makes equal.

use crate::{
    engine::patterns::Cell,
    game::{Point, Position, Symmetry},
};

/// The default knows of no symmetry.
#[derive(Clone, Default)]
pub struct Mirrors {
    /// Those that keep the stones and the blocked moves, without the identity.
    symmetries: Vec<Symmetry>,
    size: u8,
}

impl Mirrors {
    pub fn new(position: &Position, blocked: &[Point]) -> Self {
        let size = position.size();
        let keeps = |it: &Symmetry| blocked.iter().all(|&p| blocked.contains(&it.apply(p, size)));
        Self {
            symmetries: Symmetry::of(position).into_iter().skip(1).filter(keeps).collect(),
            size,
        }
    }

    /// The move itself comes first. An image may come more than once.
    pub fn images(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        [cell].into_iter().chain(self.symmetries.iter().map(move |&it| self.apply(it, cell)))
    }

    /// The image of `line` that starts with `first`, or else the line as it is.
    pub fn starting_with(&self, first: Cell, line: &[Cell]) -> Vec<Cell> {
        let fits = |&&it: &&Symmetry| line[0] != first && self.apply(it, line[0]) == first;
        let symmetry = self.symmetries.iter().find(fits);
        line.iter().map(|&cell| symmetry.map_or(cell, |&it| self.apply(it, cell))).collect()
    }

    fn apply(&self, symmetry: Symmetry, cell: Cell) -> Cell {
        symmetry.apply(cell.point(), self.size).into()
    }
}
