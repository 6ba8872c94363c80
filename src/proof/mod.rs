//! Proofs of wins, as SGF files. `docs/analysis.md` describes the format.
//!
//! Only `export` talks to the engine. The rest imports nothing but the rules and the formats, so
//! a fault of the search cannot make a wrong proof pass.

#[cfg(feature = "internals")]
mod export;
mod referee;
#[cfg(all(test, feature = "internals"))]
mod tests;
mod tree;
mod verify;

#[cfg(feature = "internals")]
pub use export::{PROOF, ProofBudget, export};
pub use verify::{ProvedWin, verify_proof};
#[cfg(feature = "internals")]
pub use {tree::Proof, verify::verify};
