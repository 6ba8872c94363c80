//! Proofs of wins, as SGF files. `docs/analysis.md` describes the format.
//!
//! Only `export` talks to the engine. The rest imports nothing but the rules and the formats, so
//! a fault of the search cannot make a wrong proof pass.

#[cfg(feature = "internals")]
mod export;
mod file;
mod lemma;
mod points;
mod referee;
#[cfg(all(test, feature = "internals"))]
mod tests;
mod tree;
mod verify;
mod zone;

pub use file::verify_proof;
#[cfg(all(test, feature = "book"))]
pub(crate) use tree::Branch;
pub use verify::ProvedWin;
#[cfg(feature = "internals")]
pub use {
    export::{PROOF, ProofBudget, export},
    file::{ProofFile, Theorem},
    tree::Proof,
    verify::verify,
};
#[cfg(feature = "book")]
pub(crate) use {
    points::Points,
    referee::Referee,
    tree::{Step, Version},
    zone::{Replies, Zone, stones_never_harm},
};
