//! Each cell's combinations, and the same the other way round: the cells that have each threat.

use super::{Cell, CellSet, Combination, Threat};
use crate::game::Colour;

/// A cell's combination for one colour becomes another.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Change {
    pub cell: Cell,
    pub colour: Colour,
    pub old: Combination,
    pub new: Combination,
}

impl Change {
    pub const NONE: Self = Self {
        cell: Cell::NOWHERE,
        colour: Colour::Black,
        old: Combination::PLAIN,
        new: Combination::PLAIN,
    };

    #[inline]
    pub fn reversed(self) -> Self {
        Self { old: self.new, new: self.old, ..self }
    }
}

pub struct Classes {
    combinations: [[Combination; 2]; Cell::COUNT],
    /// By colour and [`Threat`]. A cell is toggled in the sets of its old and its new threat. It starts
    /// with no threat and in no set, so the set for no threat holds the cells that do have one.
    threats: [[CellSet; Combination::RANKS]; 2],
    suspects: CellSet,
}

impl Classes {
    pub fn new() -> Self {
        Self {
            combinations: [[Combination::PLAIN; 2]; Cell::COUNT],
            threats: Default::default(),
            suspects: CellSet::default(),
        }
    }

    #[inline(always)]
    pub fn change(&self, cell: Cell, colour: Colour, new: Combination) -> Change {
        Change { cell, colour, old: self.combination(cell, colour), new }
    }

    #[inline(always)]
    pub fn apply(&mut self, Change { cell, colour, old, new }: Change) {
        self.combinations[cell][colour] = new;
        self.threats[colour][old.rank()].toggle(cell);
        self.threats[colour][new.rank()].toggle(cell);
        if old.is_suspect() != new.is_suspect() {
            self.suspects.toggle(cell);
        }
    }

    #[inline]
    pub fn combination(&self, cell: Cell, colour: Colour) -> Combination {
        self.combinations[cell][colour]
    }

    #[inline]
    pub fn with_threat(&self, colour: Colour, threat: Threat) -> &CellSet {
        debug_assert_ne!(threat, Threat::None);
        &self.threats[colour][threat as usize]
    }

    #[inline]
    pub fn with_any_threat(&self, colour: Colour) -> &CellSet {
        &self.threats[colour][Threat::None as usize]
    }

    #[inline]
    pub fn suspects(&self) -> &CellSet {
        &self.suspects
    }
}
