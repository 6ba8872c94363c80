//! Measures the losses of weights on games, for the fit and for `train loss`.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use super::{
    losses::Losses,
    network::FloatNetwork,
    rows::{self, Row},
    targets::{self, SampleKind},
};
use crate::{
    files,
    games::store::{self, GameLocation},
};

#[derive(clap::Args)]
pub struct Options {
    /// Files of games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Weights to measure, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    /// Measure on the tree positions, instead of those that were played
    #[arg(long)]
    tree: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let weights = rows::from_weights(&*files::weights(options.weights.as_deref())?);
    let mut games = store::index(&options.games)?;
    games.sort_by_key(|game| game.rule as u8);
    let kind = if options.tree { SampleKind::Tree } else { SampleKind::Played };
    let [value, policy, _] = measure(&games, kind, &options.games, &weights)?.means();
    println!("loss {value:.4} for values, {policy:.4} for moves, in {} games", games.len());
    Ok(())
}

/// The losses on one kind of position in games sorted by rule.
pub fn measure(
    games: &[GameLocation],
    kind: SampleKind,
    paths: &[PathBuf],
    weights: &[Row],
) -> Result<Losses> {
    let each = games.par_chunk_by(|a, b| a.rule == b.rule).map(|games| {
        let mut network = FloatNetwork::new(games[0].rule, weights);
        for game in games {
            let learn = |sample| network.learn(&sample, None);
            targets::for_each(&game.read(paths)?, |offered| offered == kind, learn)?;
        }
        Ok(network.losses)
    });
    let mut losses = Losses::default();
    each.collect::<Result<Vec<_>>>()?.into_iter().for_each(|rule| losses += rule);
    Ok(losses)
}
