//! SPSA: nudge all search numbers at once, play the two opposite nudges against each other, and
//! drift towards the winner.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;

use crate::{
    game::{League, Player, play_pair},
    progress,
};

/// Pairs played between two updates.
const BATCH: u64 = 16;
/// How many steps a number drifts for each point of a pair, at the start.
const RATE: f64 = 0.03;
/// Keeps these openings apart from those of `duel`, which judges the outcome.
const FIRST_SEED: u64 = 1 << 60;

#[derive(clap::Args)]
pub struct Options {
    /// Pairs of games in all
    #[arg(long, default_value_t = 4000)]
    pairs: u64,
    /// Nodes a move
    #[arg(long, default_value_t = 20_000)]
    nodes: u64,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    #[arg(long, value_delimiter = ',', value_enum, default_values_t = League::FOR_TESTS)]
    leagues: Vec<League>,
}

/// Prints the numbers after each batch, in the form that `duel --set` takes.
pub fn run(options: &Options) -> Result<()> {
    let base = Player::new(options.weights.as_deref(), options.nodes)?;
    // How far each number has drifted, in its own steps.
    let mut drift = vec![0.0; base.clone().tuning.entries().len()];
    let bar = progress::bar("pairs", 0, options.pairs);
    for done in (0..options.pairs).step_by(BATCH as usize) {
        let trials = (done..done + BATCH).into_par_iter().map(|pair| {
            let mut rng = Rng::with_seed(!pair);
            let signs: Vec<f64> =
                drift.iter().map(|_| if rng.bool() { 1.0 } else { -1.0 }).collect();
            let nudged =
                |way: f64| shifted(&base, drift.iter().zip(&signs).map(|(d, sign)| d + way * sign));
            let points =
                play_pair([&nudged(1.0), &nudged(-1.0)], &options.leagues, FIRST_SEED + pair)?;
            Ok((points as f64 - 2.0, signs))
        });
        let rate = RATE * (1.0 - 0.7 * done as f64 / options.pairs as f64);
        for (lead, signs) in trials.collect::<Result<Vec<_>>>()? {
            drift.iter_mut().zip(signs).for_each(|(drift, sign)| *drift += rate * lead * sign);
        }
        let mut player = shifted(&base, drift.iter().copied());
        let entries = player.tuning.entries();
        let settings: Vec<_> =
            entries.iter().map(|(name, value, _)| format!("{name}={value}")).collect();
        bar.suspend(|| println!("{} pairs: {}", done + BATCH, settings.join(",")));
        bar.inc(BATCH);
    }
    Ok(())
}

fn shifted(base: &Player, steps: impl Iterator<Item = f64>) -> Player {
    let mut player = base.clone();
    for ((_, value, step), steps) in player.tuning.entries().into_iter().zip(steps) {
        *value = (*value + (steps * f64::from(step)).round() as i32).max(0);
    }
    player
}
