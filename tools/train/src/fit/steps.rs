//! A fit in progress: where it starts, and how a batch of games makes one step.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use shisan::internals::{
    Cpu, Weights,
    features::{self, MODELS, ROWS},
};

use super::{
    adam::Adam,
    checkpoint::Checkpoint,
    codebook::COLOURS,
    factors::Factors,
    fingerprint::Fingerprint,
    losses::Losses,
    network::FloatNetwork,
    rows::{self, Row, ZERO, add_scaled},
    schedule::Schedule,
    targets::{self, SampleKind},
};
use crate::{files, games::store::GameLocation, legacy};

/// Games in one step.
const BATCH: usize = 256;
/// A step takes one tree position in this many from each game, since neighbours say much the same.
const THINNING: usize = 6;
/// A played position has this share of that chance, since a search meets few that are like it.
const PLAYED_SHARE: f32 = 0.7;
/// The same for the root moves, which differ least.
const ROOT_MOVE_SHARE: f32 = 0.15;
/// Unless told otherwise, a fit passes over its games this many times.
const EPOCHS: u32 = 6;
const RATE_FROM_RANDOM: f32 = 0.008;
const RATE_FROM_WEIGHTS: f32 = 0.003;

pub struct Fit {
    /// How many there are in all.
    pub steps: u32,
    pub state: Checkpoint,
    /// The start plus the parameters' part, rounded as the engine holds them.
    pub weights: Vec<Row>,
    start: Vec<Row>,
    factors: Factors,
    adam: Adam,
    /// Each thread's part of the gradient along the weights.
    weight_gradients: Vec<Vec<Row>>,
    parameter_gradient: Vec<Row>,
}

impl Fit {
    /// Starts from the weights in `from`, or else at random.
    pub fn new(schedule: Schedule, from: Option<&Path>, games: &[GameLocation]) -> Result<Self> {
        let file = from.map(files::read).transpose()?;
        let checksums = games.iter().map(|game| game.checksum);
        let fingerprint = Fingerprint::new(schedule, file.as_deref(), checksums);
        let (start, usual_rate) = match file.zip(from) {
            None => (Weights::blank().into(), RATE_FROM_RANDOM),
            Some((file, path)) => (files::parse_weights(file, path)?, RATE_FROM_WEIGHTS),
        };
        let models_of =
            |game: &GameLocation| COLOURS.map(|colour| features::model(game.rule, colour));
        let models: HashSet<usize> = games.iter().flat_map(models_of).collect();
        if from.is_none() && models.len() < MODELS {
            eprintln!("warning: a rule has no games, so its weights will be all zero; see --from");
        }

        let factors = Factors::new(&models);
        let zeros = vec![ZERO; factors.regularisations.len()];
        // A part that is all zero has no gradient, so the parts that the start lacks begin at random.
        let first_random = match from {
            None => 0,
            Some(_) if models.iter().all(|&model| legacy::lacks_newer_parts(&start, model)) => {
                legacy::PARAMETER_ROWS
            }
            Some(_) => zeros.len(),
        };
        let steps_per_epoch = (games.len() * THINNING).div_ceil(BATCH);
        let start = rows::from_weights(&start);
        Ok(Self {
            steps: schedule.steps.unwrap_or(EPOCHS * steps_per_epoch as u32),
            state: Checkpoint::new(fingerprint, factors.initial_parameters(first_random)),
            weights: start.clone(),
            start,
            factors,
            adam: Adam {
                rate: schedule.rate.unwrap_or(usual_rate),
                weight_decay: schedule.prior / steps_per_epoch as f32,
            },
            weight_gradients: vec![vec![ZERO; ROWS]; rayon::current_num_threads()],
            parameter_gradient: zeros,
        })
    }

    /// Works out the weights from the parameters. They are rounded before the gradient is taken, so that
    /// rounding costs the engine nothing.
    pub fn expand(&mut self) {
        Cpu::chosen().run(
            #[inline(always)]
            || {
                self.weights.copy_from_slice(&self.start);
                self.factors.expand(&self.state.rows[0], &mut self.weights);
                rows::round(&mut self.weights);
            },
        );
    }

    /// Learns from a batch of `games`, which lie in the files `paths`.
    pub fn step(&mut self, paths: &[PathBuf], games: &[GameLocation]) -> Result<Losses> {
        self.expand();
        let mut rng = Rng::with_seed(self.state.steps.into());
        let mut batch =
            Vec::from_iter((0..BATCH).map(|_| (games[rng.usize(..games.len())], rng.u64(..))));
        batch.sort_by_key(|(game, _)| game.rule as u8);
        // Dealt out in turn, so that each thread gets as many of the slow large boards.
        let (threads, weights) = (self.weight_gradients.len(), &self.weights);
        let shares = self.weight_gradients.par_iter_mut().enumerate().map(|(thread, gradient)| {
            let share = Vec::from_iter(batch.iter().skip(thread).step_by(threads).copied());
            backpropagate(&share, paths, weights, gradient)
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
        let (total, others) = self.weight_gradients.split_first_mut().expect("there is a thread");
        for other in others {
            for (sum, row) in total.iter_mut().zip(other) {
                add_scaled(sum, 1.0, row);
            }
        }
        self.factors.backward(total, &mut self.parameter_gradient);
        self.state.steps += 1;
        self.adam.update(
            [self.state.steps, self.steps],
            &self.factors.regularisations,
            &self.parameter_gradient,
            &mut self.state.rows,
        );
    }
}

/// Sets `gradient` from games sorted by rule, each with the seed that picks its positions.
fn backpropagate(
    games: &[(GameLocation, u64)],
    paths: &[PathBuf],
    weights: &[Row],
    gradient: &mut [Row],
) -> Result<Losses> {
    gradient.fill(ZERO);
    let mut losses = Losses::default();
    for games in games.chunk_by(|a, b| a.0.rule == b.0.rule) {
        let mut network = FloatNetwork::new(games[0].0.rule, weights);
        for &(game, seed) in games {
            let mut rng = Rng::with_seed(seed);
            let wanted = |kind| {
                let share = match kind {
                    SampleKind::Played => PLAYED_SHARE,
                    SampleKind::RootMove => ROOT_MOVE_SHARE,
                    SampleKind::Tree => 1.0,
                };
                rng.f32() * (THINNING as f32) < share
            };
            let learn = |sample| network.learn(&sample, Some(gradient));
            targets::for_each(&game.read(paths)?, wanted, learn)?;
        }
        losses += network.losses;
        network.finish(gradient);
    }
    Ok(losses)
}

#[cfg(test)]
mod tests {
    use shisan::{Colour, Rule, internals::features::MODEL_ROWS};

    use super::*;
    use crate::games::{
        EngineConfig, League, selfplay,
        store::{self, GameWriter},
    };

    #[test]
    fn only_the_models_with_games_change() {
        let [from, games] = [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&from, Weights::built_in().file()).unwrap();
        let (player, mut rng) = (EngineConfig::new(None, 300).unwrap(), Rng::with_seed(1));
        let game =
            selfplay::play(&player, selfplay::TREE_NODES, League::Renju15, &mut rng).unwrap();
        GameWriter::open(games.path()).unwrap().append(&game).unwrap();
        let paths = [games.path().into()];
        let games = store::index(&paths).unwrap();
        let schedule = Schedule { steps: Some(1), rate: Some(9.0), prior: 0.0 };
        let mut fit = Fit::new(schedule, Some(from.path()), &games).unwrap();
        fit.step(&paths, &games).unwrap();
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
