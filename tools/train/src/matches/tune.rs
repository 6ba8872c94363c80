//! SPSA: nudge all search numbers at once, play the two opposite nudges against each other, and
//! drift towards the winner.
//!
//! The nudges are independent, so the same games also measure what each number is worth by itself.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::{PaceOptions, play_pair};
use crate::{
    games::{EngineConfig, League},
    progress,
};

/// Pairs that each thread plays between two updates.
const BATCH: u64 = 16;
/// Keeps these openings apart from those of `duel`, which judges the outcome.
const FIRST_SEED: u64 = 1 << 62;
/// The slope of the Elo curve at an even score, for each half point of a pair.
const ELO_PER_HALF_POINT: f64 = 1600.0 / std::f64::consts::LN_10 / 4.0;

#[derive(clap::Args)]
pub struct Options {
    /// Pairs of games in all
    #[arg(long, default_value_t = 4000, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// Nodes a move
    #[arg(long, default_value_t = 20_000)]
    nodes: u64,
    #[command(flatten)]
    pace: PaceOptions,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    /// Where to start, as NAME=VALUE. To go on after a kill, give the last line that was printed
    #[arg(long, value_delimiter = ',')]
    set: Vec<String>,
    /// Nudge only the numbers with these names
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// How many steps a number drifts for each half point of a pair, at the start. 0 only measures
    #[arg(long, default_value_t = 0.03)]
    rate: f64,
    /// Chooses the openings and the nudges
    #[arg(long, default_value_t = 0)]
    seed: u32,
    #[arg(long, value_delimiter = ',', value_enum, default_values_t = League::FOR_TESTS)]
    leagues: Vec<League>,
}

/// Prints the numbers after each batch, in the form that `--set` takes, and at the end what a step
/// up was worth against a step down.
pub fn run(options: &Options) -> Result<()> {
    let base = EngineConfig::new(options.weights.as_deref(), options.nodes)?
        .with_settings(&options.set)?;
    let base = base.at(options.pace.pace());
    let names = Vec::from_iter(base.clone().tuning.entries().into_iter().map(|entry| entry.0));
    for name in &options.only {
        ensure!(names.contains(&name.as_str()), "no search number is called {name}");
    }
    let is_nudged = |name: &str| options.only.is_empty() || options.only.iter().any(|n| n == name);
    // How far each number has drifted in its own steps, and the half points that its nudges won.
    let (mut drift, mut gains) = (vec![0.0; names.len()], vec![0.0; names.len()]);
    let mut squares = 0.0;

    let (bar, batch) =
        (progress::bar("pairs", 0, options.pairs), BATCH * rayon::current_num_threads() as u64);
    for done in (0..options.pairs).step_by(batch as usize) {
        let end = options.pairs.min(done + batch);
        let trials = (done..end).into_par_iter().map(|pair| {
            let seed = FIRST_SEED ^ u64::from(options.seed) << 32 ^ pair;
            let mut rng = Rng::with_seed(!seed);
            let sign =
                |name: &&str| f64::from(is_nudged(name)) * if rng.bool() { 1.0 } else { -1.0 };
            let signs = Vec::from_iter(names.iter().map(sign));
            let nudged =
                |way: f64| shifted(&base, drift.iter().zip(&signs).map(|(d, sign)| d + way * sign));
            let half_points = play_pair([&nudged(1.0), &nudged(-1.0)], &options.leagues, seed)?;
            Ok((half_points as f64 - 2.0, signs))
        });
        let rate = options.rate * (1.0 - 0.7 * done as f64 / options.pairs as f64);
        for (lead, signs) in trials.collect::<Result<Vec<_>>>()? {
            squares += lead * lead;
            for ((drift, gain), sign) in drift.iter_mut().zip(&mut gains).zip(signs) {
                (*drift, *gain) = (*drift + rate * lead * sign, *gain + lead * sign);
            }
        }
        let mut player = shifted(&base, drift.iter().copied());
        let entries = player.tuning.entries();
        let settings =
            Vec::from_iter(entries.iter().map(|(name, value, _)| format!("{name}={value}")));
        bar.suspend(|| println!("{end} pairs: {}", settings.join(",")));
        bar.set_position(end);
    }

    let elo = |half_points: f64| ELO_PER_HALF_POINT * half_points / options.pairs as f64;
    eprintln!("Elo of a step up against a step down, each ±{:.0}:", elo(1.96 * f64::sqrt(squares)));
    for (name, gain) in names.iter().zip(gains).filter(|(name, _)| is_nudged(name)) {
        eprintln!("{:+5.0} {name}", elo(gain));
    }
    Ok(())
}

fn shifted(base: &EngineConfig, steps: impl Iterator<Item = f64>) -> EngineConfig {
    let mut player = base.clone();
    for ((_, value, step), steps) in player.tuning.entries().into_iter().zip(steps) {
        *value = (*value + (steps * f64::from(step)).round() as i32).max(0);
    }
    player
}
