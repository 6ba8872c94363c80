//! What only the trainer asks of an engine.

use std::sync::Arc;

use super::{Engine, Limits, Report};
use crate::{
    game::{Error, Position},
    nnue::{Loaded, Weights},
    platform::Instant,
    search::{Focus, Harvest, Label, Stop, Tuning},
};

/// An iteration that explodes is given up at this many times the soft limit, with no labels.
const MAX_OVER_SOFT: u64 = 8;

/// An engine with other weights or search numbers.
pub fn custom_engine(weights: Arc<Weights>, tuning: Tuning) -> Engine {
    Engine { weights: Loaded::new(weights), tuning, ..Engine::new() }
}

/// A move to play, and what the search learnt on the way.
pub fn harvest(
    engine: &mut Engine,
    position: &Position,
    harvest: Harvest,
) -> Result<(Report, Vec<Label>), Error> {
    let nodes = Some(harvest.soft_nodes.saturating_mul(MAX_OVER_SOFT));
    let limits = Limits { nodes, ..Limits::default() };
    let budget = limits.budget(Instant::now(), position.empty_points().count());
    let focus = Focus { harvest: Some(harvest), ..Focus::default() };
    let mut analysis = engine.run(position, focus, budget, &Stop::new(), |_| {})?;
    Ok((analysis.lines.swap_remove(0), analysis.labels))
}
