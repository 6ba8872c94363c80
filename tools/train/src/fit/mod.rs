//! Fits the weights to games: the value to how the games went, and the policy to the good moves.
//!
//! Throughout, `d_x` is the gradient of the loss along `x`.

mod adam;
pub mod checkpoint;
mod codebook;
mod factors;
mod fingerprint;
mod held_out;
mod importance;
mod layer;
mod line_sums;
pub mod loss;
mod losses;
mod network;
mod pivots;
mod regions;
mod rows;
mod sample;
mod schedule;
mod steps;
mod targets;

use std::{fs, path::PathBuf};

use anyhow::Result;
pub use fingerprint::Fingerprint;
use losses::Losses;
pub use schedule::Schedule;
use steps::Fit;
use targets::SampleKind;

use crate::{files, games::store, plots, progress};

/// So many times a fit measures its losses and saves a checkpoint.
const MEASUREMENTS: u32 = 10;

#[derive(clap::Args)]
pub struct Options {
    /// Files of games
    #[arg(required = true)]
    pub games: Vec<PathBuf>,
    /// The weights file to write. The loss plot and the checkpoint go beside it
    #[arg(long)]
    pub out: PathBuf,
    /// Weights to start from, instead of random ones
    #[arg(long)]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub schedule: Schedule,
}

pub fn run(options: &Options) -> Result<()> {
    let paths = &options.games;
    let [mut held_out, training] = held_out::split(store::index(paths)?, |game| game.checksum)?;
    held_out.sort_by_key(|game| game.rule as u8);

    let mut fit = Fit::new(options.schedule, options.from.as_deref(), &training)?;
    let [checkpoint, plot] = ["checkpoint", "svg"].map(|end| options.out.with_added_extension(end));
    fit.state.resume(&checkpoint)?;
    let bar = progress::bar("steps", fit.state.steps.into(), fit.steps.into());
    let mut losses = Losses::default();
    while fit.state.steps < fit.steps {
        losses += fit.step(paths, &training)?;
        bar.inc(1);
        let step = fit.state.steps;
        if (fit.steps - step).is_multiple_of(fit.steps.div_ceil(MEASUREMENTS)) {
            let [value, policy, uncertainty] =
                loss::measure(&held_out, SampleKind::Played, paths, &fit.weights)?.means();
            let trained = std::mem::take(&mut losses).means();
            bar.suspend(|| {
                eprintln!("step {step}: held-out loss {value:.4} for values, {policy:.4} for moves, {uncertainty:.4} for uncertainties ({trained:.4?} in training)")
            });
            fit.state.measurements.push([step as f32, trained[0], trained[1], value, policy]);
            plots::losses(&fit.state.measurements, &plot)?;
            fit.state.save(&checkpoint)?;
        }
    }
    fit.expand();
    files::replace(&options.out, rows::to_weights(&fit.weights)?.file())?;
    Ok(fs::remove_file(checkpoint)?)
}
