//! How games begin: random and level openings, moves that balance a position, and the decisions
//! under an opening rule.

mod allowance;
mod appraisal;
mod balance;
#[cfg(feature = "internals")]
mod built_in;
mod decision;
mod laying;
#[cfg(feature = "internals")]
mod maker;
mod offers;
#[cfg(feature = "internals")]
mod scatter;
#[cfg(feature = "internals")]
mod study;
#[cfg(all(test, feature = "internals"))]
mod tests;
#[cfg(feature = "internals")]
mod trial;

pub use allowance::Allowance;
pub use balance::balance;
#[cfg(feature = "internals")]
pub use decision::move_or_pass;
pub use decision::{decide, open};
#[cfg(feature = "internals")]
pub use {
    built_in::built_in,
    maker::{Maker, Sifted},
    scatter::scatter,
    study::{analyse_moves, analyse_offers},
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

/// An assessment as one number, in which a decided game counts for more than any estimate.
fn score(assessment: Assessment) -> i32 {
    const DECIDED: i32 = 10_000;
    match assessment {
        Assessment::Estimate(score) => score,
        Assessment::Win(_) => DECIDED,
        Assessment::Loss(_) => -DECIDED,
    }
}
