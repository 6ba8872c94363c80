//! How games begin: random and level openings, moves that balance a position, Swap2 and Soosõrv.

mod allowance;
mod balance;
#[cfg(feature = "internals")]
mod built_in;
#[cfg(feature = "internals")]
mod maker;
#[cfg(feature = "internals")]
mod scatter;
pub mod soosorv;
mod swap2;
#[cfg(feature = "internals")]
mod trial;

pub use allowance::Allowance;
pub use balance::balance;
pub use swap2::{Swap2, swap2};
#[cfg(feature = "internals")]
pub use {
    built_in::built_in,
    maker::{Maker, Sifted},
    scatter::scatter,
    trial::Trial,
};

use crate::engine::Assessment;

/// How far a position stands from the score `target`. A decided one is as far as can be.
pub fn imbalance(assessment: Assessment, target: i32) -> u32 {
    match assessment {
        Assessment::Estimate(score) => score.abs_diff(target),
        Assessment::Win(_) | Assessment::Loss(_) => u32::MAX,
    }
}
