//! Fits the GNN to what the NNUE gets wrong: its layers by Muon, and its other rows by Adam.

mod matrix;
mod model;
mod optimiser;
mod sample;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use fastrand::Rng;
use model::{Model, Weights};
use optimiser::{Optimiser, Units};
use rayon::prelude::*;
use shisan::internals::{Network, RULES, gnn::file};

use super::{
    MEASUREMENTS, held_out,
    losses::Losses,
    pace,
    rows::{Row, ZERO, add_scaled},
    targets::Origin,
};
use crate::{
    files,
    games::store::{self, Place},
    progress,
};

/// Games in one step.
const BATCH: usize = 64;
/// The chances that a step takes a played position, a root move and a tree position of such a game.
const SHARES: [f32; 3] = [0.06, 0.01, 0.06];

#[derive(clap::Args)]
pub struct Options {
    /// Files of games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The GNN's file to write, ten times a run
    #[arg(long)]
    out: PathBuf,
    /// A GNN to start from, instead of a random one
    #[arg(long)]
    from: Option<PathBuf>,
    /// How many times a random one passes messages
    #[arg(long, default_value_t = 4, conflicts_with = "from")]
    rounds: u8,
    /// The NNUE's weights to correct, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    /// Steps of 64 games
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// The learning rate, which falls to zero by the last step
    #[arg(long, default_value_t = 0.008)]
    rate: f32,
}

/// Games, and the NNUE that is to be corrected on them.
pub struct Games<'a> {
    paths: &'a [PathBuf],
    /// By rule.
    nnues: [Arc<Network>; RULES.len()],
}

pub fn run(options: &Options) -> Result<()> {
    let games = Games::new(&options.games, options.weights.as_deref())?;
    let [held_out, training] = held_out::split(store::index(&options.games)?, |it| it.checksum)?;
    let mut optimiser = match &options.from {
        Some(path) => Optimiser::starting_at(&files::gnn(Some(path))?),
        None => Optimiser::random(options.rounds.into()),
    };
    let (bar, mut rng) = (progress::bar("steps", 0, options.steps.into()), Rng::with_seed(0));
    let mut losses = Losses::default();
    for step in 1..=options.steps {
        let batch = Vec::from_iter(
            (0..BATCH).map(|_| (training[rng.usize(..training.len())], rng.u64(..))),
        );
        let (learnt, gradient) = games.learn(&batch, &optimiser.weights())?;
        optimiser.descend(&gradient, options.rate * pace(step, options.steps));
        losses += learnt;
        bar.inc(1);
        if (options.steps - step).is_multiple_of(options.steps.div_ceil(MEASUREMENTS)) {
            let [value, policy, _] =
                games.measure(&held_out, Origin::Tree, &optimiser.units())?.means();
            let trained = std::mem::take(&mut losses).means();
            bar.suspend(|| {
                eprintln!("step {step}: held-out loss {value:.4} for values, {policy:.4} for moves of tree positions ({trained:.4?} in training)")
            });
            files::replace(&options.out, &file::write(&optimiser.units()))?;
        }
    }
    Ok(())
}

impl<'a> Games<'a> {
    pub fn new(paths: &'a [PathBuf], weights: Option<&Path>) -> Result<Self> {
        let weights = files::weights(weights)?;
        Ok(Self { paths, nnues: RULES.map(|rule| weights.network(rule)) })
    }

    /// Each game has the seed that picks its positions.
    fn learn(&self, games: &[(Place, u64)], weights: &Weights) -> Result<(Losses, Vec<Row>)> {
        let shares =
            games.par_chunks(games.len().div_ceil(2 * rayon::current_num_threads())).map(|games| {
                let (mut model, mut gradient) =
                    (Model::new(weights), vec![ZERO; weights.rows.len()]);
                for &(game, seed) in games {
                    let mut rng = Rng::with_seed(seed);
                    let wanted = |origin| {
                        SHARES.get(origin as usize).is_some_and(|&share| rng.f32() < share)
                    };
                    let (game, nnue) = (game.read(self.paths)?, &self.nnues[game.rule as usize]);
                    sample::for_each(&game, nnue, wanted, |sample| {
                        model.learn(sample, Some(&mut gradient))
                    })?;
                }
                Ok((model.losses, gradient))
            });
        let (mut losses, mut total) = (Losses::default(), vec![ZERO; weights.rows.len()]);
        for (learnt, gradient) in shares.collect::<Result<Vec<_>>>()? {
            losses += learnt;
            total.iter_mut().zip(&gradient).for_each(|(sum, row)| add_scaled(sum, 1.0, row));
        }
        Ok((losses, total))
    }

    /// The losses on one kind of position.
    pub fn measure(&self, games: &[Place], kind: Origin, gnn: &[Units]) -> Result<Losses> {
        let weights = Optimiser::starting_at(gnn).weights();
        let each = games.par_iter().map(|game| {
            let (mut model, nnue) = (Model::new(&weights), &self.nnues[game.rule as usize]);
            let learn = |sample: &sample::Sample| model.learn(sample, None);
            sample::for_each(&game.read(self.paths)?, nnue, |origin| origin == kind, learn)?;
            Ok(model.losses)
        });
        Ok(each.collect::<Result<Vec<_>>>()?.into_iter().sum())
    }
}

#[cfg(test)]
mod tests;
