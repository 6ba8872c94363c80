//! Weights and search numbers that play at fixed nodes.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result};
use fastrand::Rng;
use shisan::{
    Assessment, Engine, Limits, Position, Report,
    internals::{Network, RULES, Tuning, Weights, custom_engine},
};

use super::{League, openings, record::Record};
use crate::files;

/// Enough to tell the plainly one-sided openings, which most random ones are.
const GLANCE_NODES: u64 = 250;
/// After this many tries an opening stands, so that weights that call nothing level still play.
const MAX_TRIES: usize = 300;

#[derive(Clone)]
pub struct Player {
    weights: Arc<Weights>,
    /// Held so that the engine of each game finds its network built.
    _networks: [Arc<Network>; RULES.len()],
    pub tuning: Tuning,
    pub nodes: u64,
    /// Whether a match game gives it [`Self::CLOCK_MOVES`] times its nodes, to share out as it likes.
    pub has_clock: bool,
}

impl Player {
    pub const CLOCK_MOVES: u64 = 20;

    /// With the built-in weights unless `weights` names a file.
    pub fn new(weights: Option<&Path>, nodes: u64) -> Result<Self> {
        let weights = files::weights(weights)?;
        let _networks = RULES.map(|rule| weights.network(rule));
        Ok(Self { weights, _networks, tuning: Tuning::default(), nodes, has_clock: false })
    }

    pub fn on_clock(self, has_clock: bool) -> Self {
        Self { has_clock, ..self }
    }

    /// Changes search numbers, each given as NAME=VALUE.
    pub fn with(mut self, settings: &[String]) -> Result<Self> {
        for setting in settings {
            let (name, value) =
                setting.split_once('=').with_context(|| format!("{setting} is not NAME=VALUE"))?;
            let entry = self.tuning.entries().into_iter().find(|entry| entry.0 == name);
            *entry.with_context(|| format!("no search number is called {name}"))?.1 =
                value.parse().with_context(|| format!("bad value in {setting}"))?;
        }
        Ok(self)
    }

    pub fn engine(&self) -> Engine {
        custom_engine(self.weights.clone(), self.tuning.clone())
    }

    /// A random opening, redrawn until searches of up to `nodes` score it `within` so much of level.
    pub fn opening(
        &self,
        league: League,
        within: i32,
        nodes: u64,
        rng: &mut Rng,
    ) -> Result<Record> {
        let ((rule, size), mut engine) = (league.rule_and_size(rng), self.engine());
        let mut is_level = |record: &Record, nodes, within| -> Result<bool> {
            let assessment = search(&mut engine, &record.start()?, nodes)?.assessment;
            Ok(matches!(assessment, Assessment::Estimate(score) if score.abs() <= within))
        };
        let mut draw = || Record::new(rule, size, openings::draw(rule, size, rng));
        for _ in 0..MAX_TRIES {
            let record = draw();
            let level = match nodes {
                ..=GLANCE_NODES => is_level(&record, GLANCE_NODES, within)?,
                _ => {
                    is_level(&record, GLANCE_NODES, 2 * within)?
                        && is_level(&record, nodes, within)?
                }
            };
            if level {
                return Ok(record);
            }
        }
        Ok(draw())
    }
}

pub fn search(engine: &mut Engine, position: &Position, nodes: u64) -> Result<Report> {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    Ok(engine.search(position, &limits)?)
}
