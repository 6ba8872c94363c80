//! Proofs of wins, as SGF files. `docs/proofs.md` describes the format.
//!
//! This imports nothing but the rules and the formats, so a fault of the search cannot make a wrong
//! proof pass. The toolkit builds the proofs.

mod file;
mod lemma;
mod points;
mod referee;
#[cfg(all(test, feature = "internals"))]
mod tests;
mod tree;
mod verify;
mod zone;

pub use file::{ProofFile, Theorem, verify_proof};
pub(crate) use points::Points;
pub(crate) use referee::Referee;
pub(crate) use tree::{FORMAT, ProofStep, ProofVersion, SEEN, Subproof, ZONE};
pub use tree::{Proof, is_proof};
pub use verify::{ProvedWin, verify};
pub(crate) use zone::{Replies, Zone, stones_never_harm};
