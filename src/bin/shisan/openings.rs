//! `shisan openings`: prints openings that the engine finds level.

use std::io::{self, Write};

use anyhow::Result;
use shisan::internals::{openings::Maker, written};

use crate::arguments::VariantOptions;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    variant: VariantOptions,
    /// How many openings
    #[arg(long, default_value_t = 200)]
    count: usize,
    /// Nodes for the search that calls an opening level
    #[arg(long, default_value_t = Maker::NODES)]
    nodes: u64,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(options: &Options) -> Result<()> {
    let mut maker = Maker::new(options.variant.into(), options.nodes, options.seed);
    for _ in 0..options.count {
        writeln!(io::stdout(), "{}", written(&maker.next_opening()?))?;
    }
    Ok(())
}
