//! `shisan openings`: prints level and sharp openings.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use shisan::{
    internals::{Variant, written},
    toolkit::opening_sets::{Counts, Generator, Trial},
};

use crate::{arguments::VariantOptions, print_error, rows::RowsOption};

/// A move in a game gets this fraction of the deep search's nodes, unless told otherwise.
const GAME_FRACTION: u64 = 20;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    variant: VariantOptions,
    /// How many openings
    #[arg(long, default_value_t = 200)]
    count: usize,
    /// Nodes for the search that calls an opening level
    #[arg(long, default_value_t = 200_000)]
    nodes: u64,
    /// Games to try it in, of which each colour must win a third; 0 for none
    #[arg(long, default_value_t = 12)]
    games: u32,
    /// Nodes for a move in those games [default: a twentieth of --nodes]
    #[arg(long)]
    game_nodes: Option<u64>,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    rows: RowsOption,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(!(1..3).contains(&options.games), "--games must be 0, or 3 or more");
    let nodes = options.game_nodes.unwrap_or(options.nodes / GAME_FRACTION);
    let trial = Trial { games: options.games, nodes };
    let (variant, rows) = (Variant::from(options.variant), options.rows.get());
    let mut generator = Generator::new(variant, options.nodes, trial, options.seed);
    for _ in 0..options.count {
        let moves =
            generator.next_opening()?.into_iter().map(|point| rows.turn(point, variant.size));
        writeln!(io::stdout(), "{}", written(&Vec::from_iter(moves)))?;
    }
    let Counts { searched, played, passed, near_misses, games, nodes } = generator.counts;
    print_error(format_args!(
        "{searched} searched, {played} level, {passed} passed; {games} games, {nodes} nodes"
    ));
    if near_misses > 0 {
        print_error(format_args!(
            "warning: {near_misses} of the openings are only the best of many that failed their games"
        ));
    }
    Ok(())
}
