//! Openings for matches: read from a file, built in, or made by the engine.

mod file;
mod level;

use std::io::{self, Write};

use anyhow::Result;
pub use file::read;
use shisan::Point;

use crate::board::{Board, RuleName, written};

/// For a board without a stored set, this many are made when a match starts.
const MADE_ON_THE_SPOT: usize = 50;
const NODES: u64 = 40_000;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    board: Board,
    /// How many openings
    #[arg(long, default_value_t = 200)]
    count: usize,
    /// Nodes for the search that calls an opening level
    #[arg(long, default_value_t = NODES)]
    nodes: u64,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let mut maker = level::Maker::new(options.board, options.nodes, options.seed);
    for _ in 0..options.count {
        writeln!(io::stdout(), "{}", written(&maker.next_opening()?))?;
    }
    Ok(())
}

/// The stored sets were made by `shisan openings` with its defaults.
pub fn built_in(board: Board) -> Result<Vec<Vec<Point>>> {
    let stored = match (board.rule, board.size) {
        (RuleName::Freestyle, 15) => include_str!("built_in/freestyle-15.txt"),
        (RuleName::Freestyle, 20) => include_str!("built_in/freestyle-20.txt"),
        (RuleName::ExactFive, 15) => include_str!("built_in/exact-five-15.txt"),
        (RuleName::Renju, 15) => include_str!("built_in/renju-15.txt"),
        (RuleName::Caro | RuleName::CaroExact, 15) => include_str!("built_in/caro-exact-15.txt"),
        _ => {
            let mut maker = level::Maker::new(board, NODES / 4, 0);
            return (0..MADE_ON_THE_SPOT).map(|_| maker.next_opening()).collect();
        }
    };
    file::parse(stored, board)
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn stored_and_made_sets_are_playable() {
        let stored = RuleName::value_variants().iter().map(|&rule| (rule, 15, 200));
        for (rule, size, count) in
            stored.chain([(RuleName::Freestyle, 20, 200), (RuleName::Renju, 5, 50)])
        {
            assert_eq!(built_in(Board { rule, size }).unwrap().len(), count);
        }
    }
}
