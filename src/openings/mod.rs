//! How games begin: random openings, moves that balance a position, and Swap2.

mod balance;
#[cfg(feature = "internals")]
mod scatter;
mod swap2;

pub use balance::balance;
#[cfg(feature = "internals")]
pub use scatter::scatter;
pub use swap2::{Swap2, swap2};

use crate::engine::Assessment;

/// How far a position stands from the score `target`. A decided one is as far as can be.
pub fn imbalance(assessment: Assessment, target: i32) -> u32 {
    match assessment {
        Assessment::Estimate(score) => score.abs_diff(target),
        Assessment::Win(_) | Assessment::Loss(_) => u32::MAX,
    }
}
