//! The openings that a match plays unless it is given others.

use anyhow::Result;

use super::{Generator, Trial, file};
use crate::game::{Point, Rule, Variant};

/// For a board without a stored set, this many are made when a match starts, by a
/// short search alone.
const MADE_ON_THE_SPOT: usize = 50;
const NODES_ON_THE_SPOT: u64 = 10_000;

/// The stored sets were made by `shisan openings`. A match keeps its own copy, so they may change.
pub fn built_in(variant: Variant) -> Result<Vec<Vec<Point>>> {
    let stored = match (variant.rule, variant.size) {
        (Rule::Freestyle, 15) => include_str!("freestyle-15.txt"),
        (Rule::Freestyle, 20) => include_str!("freestyle-20.txt"),
        (Rule::ExactFive, 15) => include_str!("exact-five-15.txt"),
        (Rule::Renju, 15) => include_str!("renju-15.txt"),
        (Rule::Caro | Rule::CaroExact, 15) => include_str!("caro-exact-15.txt"),
        _ => {
            let mut generator =
                Generator::new(variant, NODES_ON_THE_SPOT, Trial { games: 0, nodes: 0 }, 0);
            return (0..MADE_ON_THE_SPOT).map(|_| generator.next_opening()).collect();
        }
    };
    file::parse(stored, variant)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_and_made_sets_are_playable() {
        let stored = Rule::ALL.iter().map(|&rule| (rule, 15, 200));
        for (rule, size, count) in stored.chain([(Rule::Freestyle, 20, 200), (Rule::Renju, 5, 50)])
        {
            assert_eq!(built_in(Variant { rule, size }).unwrap().len(), count);
        }
    }
}
