//! Fits the weights by Adam: values to how the games went, and move scores to the best moves.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use shisan::internals::{Weights, features};

use crate::{
    factors::Factors,
    record::{self, Game},
    samples::{self, Losses, SCORE_PER_LOGIT},
};

/// Games in one step.
const BATCH: usize = 256;
/// One game in this many is held out, to show whether the fit carries over.
const HELD_OUT: usize = 20;
const FIRST_RATE: f32 = 0.1;
/// The unit of move scores, in which the search's gaps are tuned.
const POLICY_PER_LOGIT: f32 = 100.0;

#[derive(clap::Args)]
pub struct Options {
    /// Files of games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long)]
    out: PathBuf,
    /// Steps of 256 games
    #[arg(long, default_value_t = 1000)]
    steps: usize,
    /// How hard all parameters are pulled towards zero
    #[arg(long, default_value_t = 1.0)]
    prior: f32,
}

pub fn run(options: &Options) -> Result<()> {
    let mut games = Vec::new();
    for path in &options.games {
        games.extend(record::read(path)?.0);
    }
    ensure!(games.len() >= HELD_OUT, "{} games are too few to fit to", games.len());
    let mut rng = fastrand::Rng::with_seed(0);
    rng.shuffle(&mut games);
    let (held_out, training) = games.split_at(games.len() / HELD_OUT);

    let factors = Factors::new();
    let mut adam = Adam::new(factors.parameter_count());
    for step in 1..=options.steps {
        let weights = factors.weights(&adam.parameters);
        let batch: Vec<_> = (0..BATCH).map(|_| &training[rng.usize(..training.len())]).collect();
        let mut gradient = factors.pull_back(&measure(&batch, &weights)?.0);
        let pull = options.prior * BATCH as f32 / training.len() as f32;
        gradient.iter_mut().zip(&adam.parameters).for_each(|(slope, value)| *slope += pull * value);
        adam.step(&gradient, FIRST_RATE * (1.0 - step as f32 / options.steps as f32));

        if step % options.steps.div_ceil(5) == 0 {
            let Losses { value, policy } = measure(&Vec::from_iter(held_out), &weights)?.1;
            let [value, policy] = [value, policy].map(|(sum, count)| sum / count as f64);
            eprintln!("step {step}: held-out loss {value:.4} for values, {policy:.4} for moves");
        }
    }
    let file = quantise(&factors.weights(&adam.parameters));
    fs::write(&options.out, file).with_context(|| format!("cannot write {}", options.out.display()))
}

/// The gradient and the losses. The fixed split keeps the sums the same on any number of cores.
fn measure(games: &[&Game], weights: &[f32]) -> Result<(Vec<f32>, Losses)> {
    let parts = games.par_chunks(games.len().div_ceil(4)).map(|games| {
        let (mut gradient, mut losses) = (vec![0.0; weights.len()], Losses::default());
        games
            .iter()
            .try_for_each(|game| samples::learn(game, weights, &mut gradient, &mut losses))?;
        Ok((gradient, losses))
    });
    let (mut gradient, mut losses) = (vec![0.0; weights.len()], Losses::default());
    for (part, Losses { value, policy }) in parts.collect::<Result<Vec<_>>>()? {
        gradient.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        losses.value = (losses.value.0 + value.0, losses.value.1 + value.1);
        losses.policy = (losses.policy.0 + policy.0, losses.policy.1 + policy.1);
    }
    Ok((gradient, losses))
}

fn quantise(weights: &[f32]) -> Vec<u8> {
    let words = weights.iter().enumerate().map(|(at, logit)| {
        let is_value = at % features::COUNT < features::POLICY;
        let unit =
            if is_value { SCORE_PER_LOGIT * Weights::VALUE_GRAIN as f32 } else { POLICY_PER_LOGIT };
        (logit * unit).round() as i16
    });
    Weights::HEADER.iter().copied().chain(words.flat_map(i16::to_le_bytes)).collect()
}

struct Adam {
    parameters: Vec<f32>,
    /// The running means of each gradient and of its square.
    moments: Vec<[f32; 2]>,
    steps: i32,
}

impl Adam {
    const DECAYS: [f32; 2] = [0.9, 0.995];

    fn new(count: usize) -> Self {
        Self { parameters: vec![0.0; count], moments: vec![[0.0; 2]; count], steps: 0 }
    }

    fn step(&mut self, gradient: &[f32], rate: f32) {
        self.steps += 1;
        let warmed = Self::DECAYS.map(|decay| 1.0 - decay.powi(self.steps));
        for ((parameter, [mean, square]), slope) in
            self.parameters.iter_mut().zip(&mut self.moments).zip(gradient)
        {
            *mean += (1.0 - Self::DECAYS[0]) * (slope - *mean);
            *square += (1.0 - Self::DECAYS[1]) * (slope * slope - *square);
            *parameter -= rate * (*mean / warmed[0]) / ((*square / warmed[1]).sqrt() + 1e-6);
        }
    }
}
