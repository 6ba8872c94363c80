//! Fits the weights by Adam: values to how the games went, and move scores to the good moves.

pub mod checkpoint;
mod codebook;
mod factors;
mod held_out;
mod layer;
mod line_sums;
mod model;
mod pivots;
mod regions;
mod rows;
mod samples;

use std::{fs, path::PathBuf};

use anyhow::Result;
use checkpoint::Checkpoint;
use codebook::COLOURS;
use factors::Factors;
use fastrand::Rng;
use model::{Losses, Model};
use rayon::prelude::*;
use rows::{Row, ZERO, add_scaled};
use samples::Origin;
use shisan::internals::{
    Cpu, Weights,
    features::{self, LINE_POLICY, MODEL_ROWS, PIVOT_FIRST, REGION, ROWS, WIDTH},
};

use crate::{
    files,
    games::store::{self, Place},
    progress,
};

/// Games in one step.
const BATCH: usize = 256;
/// A step takes one position in this many from each game, since neighbours say much the same.
const THINNING: usize = 6;
/// The root moves of a position say much the same too, so this share of them is taken.
const EXACT_SHARE: f32 = 0.3;
/// And this share of its tree positions, which differ more.
const TREE_SHARE: f32 = 0.6;
const MEASUREMENTS: u32 = 10;
const WARM_UP_STEPS: f32 = 100.0;
/// Of Adam's two running means.
const DECAYS: [f32; 2] = [0.9, 0.995];
/// Slows the rows whose gradients stay below this: they are rare, and would learn noise.
const FAINT_GRADIENT: f32 = 0.1;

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

#[derive(clap::Args, Clone)]
pub struct Schedule {
    /// Steps of 256 games [default: enough to see each position about six times]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub steps: Option<u32>,
    /// The learning rate, which falls to zero by the last step [default: 0.008, or 0.003 from
    /// earlier weights]
    #[arg(long)]
    pub rate: Option<f32>,
    /// How hard all parameters are pulled towards their start
    #[arg(long, default_value_t = 1.0)]
    pub prior: f32,
    /// The share of the side lines with only a bound for a score that is learnt from
    #[arg(long, default_value_t = 0.0)]
    pub bounds: f32,
}

impl Schedule {
    /// What checkpoints know it by: now, and in versions 1 and 2.
    fn fingerprints(&self) -> [Vec<u8>; 2] {
        let Self { steps, rate, prior, bounds } = *self;
        let numbers = [rate.unwrap_or(f32::INFINITY), prior, bounds].map(f32::to_bits);
        let words = numbers.into_iter().chain([steps.unwrap_or(0)]);
        let real =
            |number: f32| format!("{number}{}", if number.fract() == 0.0 { ".0" } else { "" });
        let optional =
            |text: Option<String>| text.map_or("None".into(), |text| format!("Some({text})"));
        let (steps, rate) =
            (optional(steps.map(|steps| steps.to_string())), optional(rate.map(real)));
        let older = format!("Schedule {{ steps: {steps}, rate: {rate}, prior: {} }}", real(prior));
        [words.flat_map(u32::to_le_bytes).collect(), older.into_bytes()]
    }
}

pub fn run(options: &Options) -> Result<()> {
    let games = store::index(&options.games)?;
    let [mut held_out, training] = held_out::split(games, |game| game.checksum)?;
    held_out.sort_by_key(|game| game.rule as u8);

    let mut fit = Fit::new(options, &training)?;
    let checkpoint = options.out.with_added_extension("checkpoint");
    fit.state.resume(&checkpoint)?;
    let bar = progress::bar("steps", fit.state.steps.into(), fit.steps.into());
    let mut losses = Losses::default();
    while fit.state.steps < fit.steps {
        losses += fit.step(options, &training)?;
        bar.inc(1);
        let step = fit.state.steps;
        if (fit.steps - step).is_multiple_of(fit.steps.div_ceil(MEASUREMENTS)) {
            let [value, policy, uncertainties] =
                measure(&held_out, Origin::Played, &options.games, &fit.weights)?.means();
            let trained = std::mem::take(&mut losses).means();
            bar.suspend(|| {
                eprintln!("step {step}: held-out loss {value:.4} for values, {policy:.4} for moves, {uncertainties:.4} for uncertainties ({trained:.4?} in training)")
            });
            fit.state.measurements.push([step as f32, trained[0], trained[1], value, policy]);
            progress::plot_losses(
                &fit.state.measurements,
                &options.out.with_added_extension("svg"),
            )?;
            fit.state.save(&checkpoint)?;
        }
    }
    fit.expand();
    files::replace(&options.out, rows::to_weights(&fit.weights)?.file())?;
    Ok(fs::remove_file(checkpoint)?)
}

struct Fit {
    steps: u32,
    rate: f32,
    /// The prior's strength times the share of the data that one step sees.
    pull: f32,
    factors: Factors,
    start: Vec<Row>,
    state: Checkpoint,
    /// The start plus the parameters' part, rounded as the engine holds them.
    weights: Vec<Row>,
    /// By weight for each thread, and by parameter.
    shares: Vec<Vec<Row>>,
    gradient: Vec<Row>,
}

impl Fit {
    fn new(options: &Options, games: &[Place]) -> Result<Self> {
        let Schedule { steps, rate, prior, .. } = options.schedule;
        let (origin, usual_rate) = match &options.from {
            None => (Weights::blank().into(), 0.008),
            Some(path) => (files::weights(Some(path))?, 0.003),
        };
        let start = rows::from_weights(&origin);
        let models = |game: &Place| COLOURS.map(|colour| features::model(game.rule, colour));
        let fed = games.iter().flat_map(models).collect();
        let (factors, mut rng) = (Factors::new(&fed), Rng::with_seed(0));
        // What is all zero has no gradient, so the parts that the origin lacks start at random.
        let lacks = |row| fed.iter().all(|model| start[model + row] == ZERO);
        let first_random = match options.from {
            None => 0,
            Some(_) if lacks(LINE_POLICY) => factors.first_of_lines,
            Some(_) if lacks(REGION) => factors.first_of_regions,
            Some(_) if lacks(PIVOT_FIRST) => factors.first_of_pivots,
            Some(_) => factors.regularisations.len(),
        };
        let zeros = vec![ZERO; factors.regularisations.len()];
        let mut parameters = zeros.clone();
        for (row, regularisation) in
            parameters.iter_mut().zip(&factors.regularisations).skip(first_random)
        {
            *row = ZERO.map(|_| regularisation.spread * (2.0 * rng.f32() - 1.0));
        }
        if options.from.is_none() && fed.len() < ROWS / MODEL_ROWS {
            eprintln!("warning: a rule has no games, so its weights will be all zero; see --from");
        }

        let [fingerprint, older_fingerprint] = options.schedule.fingerprints().map(|schedule| {
            let mut fingerprint = crc32fast::Hasher::new();
            fingerprint.update(&schedule);
            fingerprint.update(origin.file());
            games.iter().for_each(|game| fingerprint.update(&game.checksum.to_le_bytes()));
            fingerprint.finalize()
        });
        let steps_per_pass = (games.len() * THINNING).div_ceil(BATCH);
        Ok(Self {
            steps: steps.unwrap_or(6 * steps_per_pass as u32),
            rate: rate.unwrap_or(usual_rate),
            pull: prior / steps_per_pass as f32,
            state: Checkpoint {
                fingerprint,
                older_fingerprint,
                steps: 0,
                measurements: Vec::new(),
                rows: [parameters, zeros.clone(), zeros.clone()],
            },
            weights: start.clone(),
            shares: vec![vec![ZERO; ROWS]; rayon::current_num_threads()],
            gradient: zeros,
            factors,
            start,
        })
    }

    /// The gradient is taken at the rounded weights, so that rounding costs the engine nothing.
    fn expand(&mut self) {
        Cpu::chosen().run(
            #[inline(always)]
            || {
                self.weights.copy_from_slice(&self.start);
                self.factors.expand(&self.state.rows[0], &mut self.weights);
                rows::round(&mut self.weights);
            },
        );
    }

    fn step(&mut self, options: &Options, games: &[Place]) -> Result<Losses> {
        self.expand();
        let mut rng = Rng::with_seed(self.state.steps.into());
        let mut batch =
            Vec::from_iter((0..BATCH).map(|_| (games[rng.usize(..games.len())], rng.u64(..))));
        batch.sort_by_key(|(game, _)| game.rule as u8);
        // Dealt out in turn, so that each thread gets as many of the slow large boards.
        let (threads, weights) = (self.shares.len(), &self.weights);
        let shares = self.shares.par_iter_mut().enumerate().map(|(thread, gradient)| {
            let share = Vec::from_iter(batch.iter().skip(thread).step_by(threads).copied());
            learn(&share, options, weights, gradient)
        });
        let mut losses = Losses::default();
        shares.collect::<Result<Vec<_>>>()?.into_iter().for_each(|share| losses += share);
        Cpu::chosen().run(
            #[inline(always)]
            || self.descend(),
        );
        Ok(losses)
    }

    #[inline(always)]
    fn descend(&mut self) {
        let (total, others) = self.shares.split_first_mut().expect("there is a thread");
        for other in others {
            for (sum, row) in total.iter_mut().zip(other) {
                add_scaled(sum, 1.0, row);
            }
        }
        self.factors.backward(total, &mut self.gradient);

        self.state.steps += 1;
        let step = self.state.steps as f32;
        let pace = (step / WARM_UP_STEPS).min(1.0) * (1.0 - (step - 1.0) / self.steps as f32);
        let [mean_scale, square_scale] = DECAYS.map(|decay| 1.0 / (1.0 - decay.powf(step)));
        let rate = self.rate * pace * mean_scale;
        let [parameters, means, squares] = &mut self.state.rows;
        for (row, regularisation) in self.factors.regularisations.iter().enumerate() {
            let kept = (1.0 - regularisation.decay * self.pull * pace).max(0.0);
            let (parameter, mean, square) =
                (&mut parameters[row], &mut means[row], &mut squares[row]);
            // The speck keeps the numbers of an idle row from becoming subnormal, and slow.
            let mut gradient = [1e-12; WIDTH];
            add_scaled(&mut gradient, 1.0, &self.gradient[row]);
            for at in 0..WIDTH {
                mean[at] += (1.0 - DECAYS[0]) * (gradient[at] - mean[at]);
                square[at] += (1.0 - DECAYS[1]) * (gradient[at] * gradient[at] - square[at]);
                let spread = (square[at] * square_scale).sqrt() + FAINT_GRADIENT;
                parameter[at] = kept * parameter[at] - rate * mean[at] / spread;
            }
        }
    }
}

/// Sets `gradient` from games sorted by rule, each with the seed that picks its positions.
fn learn(
    games: &[(Place, u64)],
    options: &Options,
    weights: &[Row],
    gradient: &mut [Row],
) -> Result<Losses> {
    gradient.fill(ZERO);
    let mut losses = Losses::default();
    for games in games.chunk_by(|a, b| a.0.rule == b.0.rule) {
        let mut model = Model::new(games[0].0.rule, weights);
        for &(game, seed) in games {
            let mut rng = Rng::with_seed(seed);
            let wanted = |origin| {
                let share = match origin {
                    Origin::Played => 1.0,
                    Origin::Exact => EXACT_SHARE,
                    Origin::Tree => TREE_SHARE,
                    Origin::Bounded => options.schedule.bounds,
                };
                rng.f32() * (THINNING as f32) < share
            };
            let learn = |sample| model.learn(&sample, Some(gradient));
            samples::for_each(&game.read(&options.games)?, wanted, learn)?;
        }
        losses += model.losses;
        model.finish(gradient);
    }
    Ok(losses)
}

/// The losses on one kind of position in games sorted by rule.
fn measure(games: &[Place], kind: Origin, paths: &[PathBuf], weights: &[Row]) -> Result<Losses> {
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

#[derive(clap::Args)]
pub struct LossOptions {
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

pub fn print_losses(options: &LossOptions) -> Result<()> {
    let weights = rows::from_weights(&*files::weights(options.weights.as_deref())?);
    let mut games = store::index(&options.games)?;
    games.sort_by_key(|game| game.rule as u8);
    let kind = if options.tree { Origin::Tree } else { Origin::Played };
    let [value, policy, _] = measure(&games, kind, &options.games, &weights)?.means();
    println!("loss {value:.4} for values, {policy:.4} for moves, in {} games", games.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use shisan::{Colour, Rule};

    use super::*;
    use crate::games::{League, Player, selfplay, store::Writer};

    #[test]
    fn older_checkpoints_know_a_schedule_by_the_text_that_they_were_made_with() {
        let older = |steps, rate, prior| {
            Schedule { steps, rate, prior, bounds: 0.0 }.fingerprints()[1].clone()
        };
        assert_eq!(older(None, None, 1.0), b"Schedule { steps: None, rate: None, prior: 1.0 }");
        assert_eq!(
            older(Some(40), Some(0.005), 0.5),
            b"Schedule { steps: Some(40), rate: Some(0.005), prior: 0.5 }"
        );
    }

    #[test]
    fn only_the_models_with_games_change() {
        let [from, games] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        fs::write(&from, Weights::built_in().file()).unwrap();
        let (player, mut rng) = (Player::new(None, 300).unwrap(), Rng::with_seed(1));
        let game =
            selfplay::play(&player, selfplay::TREE_NODES, League::Renju15, &mut rng).unwrap();
        Writer::open(games.path()).unwrap().append(&game).unwrap();
        let options = Options {
            games: vec![games.path().into()],
            out: PathBuf::new(),
            from: Some(from.path().into()),
            schedule: Schedule { steps: Some(1), rate: Some(9.0), prior: 0.0, bounds: 1.0 },
        };
        let games = store::index(&options.games).unwrap();
        let mut fit = Fit::new(&options, &games).unwrap();
        fit.step(&options, &games).unwrap();
        fit.expand();

        let changed = |rule, colour| {
            let first = features::model(rule, colour);
            fit.weights[first..][..MODEL_ROWS] != fit.start[first..][..MODEL_ROWS]
        };
        assert!(changed(Rule::Renju, Colour::Black) && changed(Rule::Renju, Colour::White));
        let others = [Rule::Freestyle, Rule::ExactFive, Rule::Caro];
        assert!(others.iter().all(|&rule| !changed(rule, Colour::Black)));
    }
}
