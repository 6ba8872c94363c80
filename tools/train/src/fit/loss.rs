//! Measures the losses of weights on games, for the fit and for `train loss`.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use super::{
    model::{Losses, Model},
    rows::{self, Row},
    samples::{self, Origin},
};
use crate::{
    files,
    games::store::{self, Place},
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
    let kind = if options.tree { Origin::Tree } else { Origin::Played };
    let [value, policy, _] = measure(&games, kind, &options.games, &weights)?.means();
    println!("loss {value:.4} for values, {policy:.4} for moves, in {} games", games.len());
    Ok(())
}

/// The losses on one kind of position in games sorted by rule.
pub fn measure(
    games: &[Place],
    kind: Origin,
    paths: &[PathBuf],
    weights: &[Row],
) -> Result<Losses> {
    let each = games.par_chunk_by(|a, b| a.rule == b.rule).map(|games| {
        let mut model = Model::new(games[0].rule, weights);
        for game in games {
            let learn = |sample| model.learn(&sample, None);
            samples::for_each(&game.read(paths)?, |origin| origin == kind, learn)?;
        }
        Ok(model.losses)
    });
    let mut losses = Losses::default();
    each.collect::<Result<Vec<_>>>()?.into_iter().for_each(|rule| losses += rule);
    Ok(losses)
}
