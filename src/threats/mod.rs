//! Forcing play: static wins, defence sets, and the searches for wins by continuous threats.
//!
//! Everything here is exact in one direction. A win may be missed, but a win that is claimed is
//! real, and a move left out of a defence set really loses.

mod defence;
mod outlook;
mod proof_table;
mod shape_probe;
#[cfg(test)]
mod tests;
mod vcf;
mod vct;

pub use defence::{Defences, defences};
pub use outlook::{Blocks, Outlook, outlook};
pub use vcf::vcf;
pub use vct::Prover;

use crate::patterns::Cell;

/// A forced win for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub first: Cell,
    /// The five is on the board after at most this many moves of both sides.
    pub plies: u16,
}
