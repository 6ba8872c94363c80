//! Fits the weights by Adam: values to how the games went, and move scores to the best moves.

use std::{fs, path::PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use shisan::internals::{
    Cpu, Weights,
    features::{self, ROWS, WIDTH},
};

use crate::{
    checkpoint::Checkpoint,
    codebook::COLOURS,
    factors::Factors,
    files,
    model::{Losses, Model},
    progress,
    record::{self, Game},
    rows::{self, Row, ZERO, add_scaled},
    samples,
};

/// Games in one step.
const BATCH: usize = 256;
/// A step takes one position in this many from each game, since neighbours say much the same.
const THINNING: usize = 6;
/// One game in this many is held out, to show whether the fit carries over.
const HELD_OUT: u32 = 40;
const MOST_HELD_OUT: usize = 3000;
const MEASUREMENTS: u32 = 10;
const WARM_UP_STEPS: f32 = 100.0;
/// Of Adam's two running means.
const DECAYS: [f32; 2] = [0.9, 0.995];
/// Slows the rows whose gradients stay below this: they are rare, and would learn noise.
const FAINT_SLOPE: f32 = 0.1;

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

#[derive(clap::Args, Clone, Debug)]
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
}

pub fn run(options: &Options) -> Result<()> {
    let files = options.games.par_iter().map(|path| Ok(record::read(path)?.0));
    let games = files.collect::<Result<Vec<_>>>()?.into_iter().flatten();
    // By content, so that a game stays held out when more are added. The last files are newest.
    let (held_out, training): (Vec<_>, Vec<_>) =
        games.partition(|game| game.checksum().is_multiple_of(HELD_OUT));
    let held_out = Vec::from_iter(held_out.iter().rev().take(MOST_HELD_OUT));
    let count = held_out.len() + training.len();
    ensure!(!held_out.is_empty() && !training.is_empty(), "{count} games are too few to fit to");

    let mut fit = Fit::new(options, &training)?;
    let checkpoint = options.out.with_added_extension("checkpoint");
    fit.state.resume(&checkpoint)?;
    let bar = progress::bar("steps", fit.state.steps.into(), fit.steps.into());
    let mut losses = Losses::default();
    while fit.state.steps < fit.steps {
        losses += fit.step(&training)?;
        bar.inc(1);
        let step = fit.state.steps;
        if (fit.steps - step).is_multiple_of(fit.steps.div_ceil(MEASUREMENTS)) {
            let [value, policy] = measure(&held_out, &fit.weights)?.means();
            let trained = std::mem::take(&mut losses).means();
            bar.suspend(|| {
                eprintln!("step {step}: held-out loss {value:.4} for values, {policy:.4} for moves ({trained:.4?} in training)")
            });
            fit.state.measurements.push([step as f32, trained[0], trained[1], value, policy]);
            progress::plot(&fit.state.measurements, &options.out.with_added_extension("svg"))?;
            fit.state.save(&checkpoint)?;
        }
    }
    fit.expand();
    files::replace(&options.out, &rows::to_file(&fit.weights))?;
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
    fn new(options: &Options, games: &[Game]) -> Result<Self> {
        let Schedule { steps, rate, prior } = options.schedule;
        let fresh = options.from.is_none();
        let origin = match fresh {
            true => Weights::blank().into(),
            false => files::weights(options.from.as_deref())?,
        };
        let start = rows::from_weights(&origin);
        let models = |game: &Game| COLOURS.map(|colour| features::model(game.rule, colour));
        let fed = games.iter().flat_map(models).collect();
        let (factors, mut rng) = (Factors::new(&fed), Rng::with_seed(0));
        let zeros = vec![ZERO; factors.habits.len()];
        let random =
            factors.habits.iter().map(|h| ZERO.map(|_| h.spread * (2.0 * rng.f32() - 1.0)));
        let parameters = if fresh { random.collect() } else { zeros.clone() };

        let mut fingerprint = crc32fast::Hasher::new();
        fingerprint.update(format!("{:?}", options.schedule).as_bytes());
        fingerprint.update(origin.file());
        games.iter().for_each(|game| fingerprint.update(&game.checksum().to_le_bytes()));
        let steps_per_pass = (games.len() * THINNING).div_ceil(BATCH);
        Ok(Self {
            steps: steps.unwrap_or(6 * steps_per_pass as u32),
            rate: rate.unwrap_or(if fresh { 0.008 } else { 0.003 }),
            pull: prior / steps_per_pass as f32,
            state: Checkpoint {
                fingerprint: fingerprint.finalize(),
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
                for row in &mut self.weights {
                    rows::round(row);
                }
            },
        );
    }

    fn step(&mut self, games: &[Game]) -> Result<Losses> {
        self.expand();
        let mut rng = Rng::with_seed(self.state.steps.into());
        let mut batch = Vec::from_iter(
            (0..BATCH).map(|_| (&games[rng.usize(..games.len())], rng.usize(..THINNING))),
        );
        batch.sort_by_key(|(game, _)| game.rule as u8);
        // Dealt out in turn, so that each thread gets as many of the slow large boards.
        let (threads, weights) = (self.shares.len(), &self.weights);
        let shares = self.shares.par_iter_mut().enumerate().map(|(thread, gradient)| {
            let share = Vec::from_iter(batch.iter().skip(thread).step_by(threads).copied());
            learn(&share, weights, gradient)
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
        self.factors.pull_back(total, &mut self.gradient);

        self.state.steps += 1;
        let step = self.state.steps as f32;
        let pace = (step / WARM_UP_STEPS).min(1.0) * (1.0 - (step - 1.0) / self.steps as f32);
        let [mean_scale, square_scale] = DECAYS.map(|decay| 1.0 / (1.0 - decay.powf(step)));
        let rate = self.rate * pace * mean_scale;
        let [parameters, means, squares] = &mut self.state.rows;
        for (row, habit) in self.factors.habits.iter().enumerate() {
            let kept = (1.0 - habit.decay * self.pull * pace).max(0.0);
            let (parameter, mean, square) =
                (&mut parameters[row], &mut means[row], &mut squares[row]);
            // The speck keeps the numbers of an idle row from becoming subnormal, and slow.
            let slopes = self.gradient[row].map(|slope| slope + 1e-12);
            for at in 0..WIDTH {
                mean[at] += (1.0 - DECAYS[0]) * (slopes[at] - mean[at]);
                square[at] += (1.0 - DECAYS[1]) * (slopes[at] * slopes[at] - square[at]);
                let spread = (square[at] * square_scale).sqrt() + FAINT_SLOPE;
                parameter[at] = kept * parameter[at] - rate * mean[at] / spread;
            }
        }
    }
}

/// Sets `gradient` from games sorted by rule, each with the first of its turns to learn from.
fn learn(games: &[(&Game, usize)], weights: &[Row], gradient: &mut [Row]) -> Result<Losses> {
    gradient.fill(ZERO);
    let mut losses = Losses::default();
    for games in games.chunk_by(|a, b| a.0.rule == b.0.rule) {
        let mut model = Model::new(games[0].0.rule, weights);
        for &(game, first) in games {
            for sample in samples::of_game(game, |turn| turn % THINNING == first)? {
                model.learn(&sample, Some(gradient));
            }
        }
        losses += model.losses;
        model.finish(gradient);
    }
    Ok(losses)
}

fn measure(games: &[&Game], weights: &[Row]) -> Result<Losses> {
    let each = games.par_iter().map(|game| {
        let mut model = Model::new(game.rule, weights);
        samples::of_game(game, |_| true)?.iter().for_each(|sample| model.learn(sample, None));
        Ok(model.losses)
    });
    let mut losses = Losses::default();
    each.collect::<Result<Vec<_>>>()?.into_iter().for_each(|game| losses += game);
    Ok(losses)
}

#[cfg(test)]
mod tests {
    use shisan::{Colour, Rule, internals::features::MODEL_ROWS};

    use super::*;
    use crate::{
        game::{League, Player},
        selfplay,
    };

    #[test]
    fn only_the_models_with_games_change() {
        let from = tempfile::NamedTempFile::new().unwrap();
        fs::write(&from, Weights::built_in().file()).unwrap();
        let options = Options {
            games: Vec::new(),
            out: PathBuf::new(),
            from: Some(from.path().into()),
            schedule: Schedule { steps: Some(1), rate: Some(9.0), prior: 0.0 },
        };
        let (player, mut rng) = (Player::new(None, 300).unwrap(), Rng::with_seed(1));
        let games = [selfplay::play(&player, League::Renju15, &mut rng).unwrap()];
        let mut fit = Fit::new(&options, &games).unwrap();
        fit.step(&games).unwrap();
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
