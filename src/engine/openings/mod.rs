//! The decisions under an opening rule, and the moves that balance a position.

mod balance;
mod decision;
mod offers;
mod opening_score;
mod placement;
mod shared_budget;
#[cfg(test)]
mod tests;

pub use balance::balance;
pub use decision::{decide, move_or_pass, open};
pub use offers::{distinct_offers, lines_for_offers};
pub use shared_budget::SharedBudget;

use crate::{
    engine::api::Assessment,
    game::{Error, Point, Position},
};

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

fn after(position: &Position, moves: &[Point]) -> Result<Position, Error> {
    let mut position = position.clone();
    position.play_all(moves).map(|()| position)
}
