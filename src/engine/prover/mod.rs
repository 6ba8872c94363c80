//! Victory by continuous threats (VCT), by depth-first proof-number search (df-pn).
//!
//! A threat is a four, or any move after which the attacker would win by fours if the defender
//! passed. The defender tries every move that may break that win, counter-fours included, and
//! escapes as soon as there is none to break. Stones are never removed, so positions cannot repeat
//! and a stored result is true on every path. The network only decides what is tried first.

mod dfpn;
mod edge;
mod expand;
mod graph;
mod guess;
mod shard;
mod shared;
#[cfg(test)]
mod tests;

pub use dfpn::{Attempt, Scratch};
pub use edge::Status;
pub use shared::Prover;
