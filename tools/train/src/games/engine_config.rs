//! What one side plays with: weights, search numbers and a count of nodes.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result};
use shisan::{
    Engine,
    internals::{Network, RULES, Tuning, Weights, custom_engine},
};

use crate::files;

#[derive(Clone)]
pub struct EngineConfig {
    weights: Arc<Weights>,
    /// Held so that the engine of each game finds its network built.
    _networks: [Arc<Network>; RULES.len()],
    pub tuning: Tuning,
    pub nodes: u64,
    pub pace: Pace,
}

/// What a side's nodes stand for in a match game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Each move gets them.
    Nodes,
    /// Each move gets them, for this many threads together.
    Threads(usize),
    /// The game gets [`EngineConfig::CLOCK_MOVES`] times as many, to share out as the engine likes.
    Clock,
    /// Each move gets as many microseconds.
    Timed,
}

impl EngineConfig {
    pub const CLOCK_MOVES: u64 = 20;

    /// With the built-in weights unless `weights` names a file.
    pub fn new(weights: Option<&Path>, nodes: u64) -> Result<Self> {
        let weights = files::weights(weights)?;
        let _networks = RULES.map(|rule| weights.network(rule));
        Ok(Self { weights, _networks, tuning: Tuning::default(), nodes, pace: Pace::Nodes })
    }

    pub fn at(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// Changes search numbers, each given as NAME=VALUE.
    pub fn with_settings(mut self, settings: &[String]) -> Result<Self> {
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
}
