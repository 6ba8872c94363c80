//! Forcing play: static wins, defence sets, and the searches for wins by continuous fours.
//!
//! Everything here is exact in one direction. A win may be missed, but a win that is claimed is
//! real, and a move left out of a defence set really loses.

mod bounded_vcf;
mod defence;
mod fours;
mod shape_probe;
mod static_tactics;
#[cfg(test)]
mod tests;
mod vcf;
mod zone;

pub use bounded_vcf::bounded_vcf;
pub use defence::{Defences, defences, legal_defences};
pub use fours::{Fours, VcfResult, play_out};
pub use static_tactics::{Blocks, StaticTactics, last_stand, may_make_four, static_tactics};
pub use vcf::vcf;
pub use zone::zone;

use crate::engine::patterns::Cell;

/// A forced win for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub first: Cell,
    /// The five is on the board after at most this many moves of both sides.
    pub plies: u16,
}
