//! What only the trainer asks of an engine.

use std::{sync::Arc, time::Duration};

use super::{Engine, Limits, Report};
use crate::{
    engine::{
        nnue::{Loaded, Weights},
        search::{Budget, DatagenOptions, Job, Label, Stop, Tuning},
    },
    game::{Error, Position},
    platform::threads::give_way,
};

/// An iteration that explodes is given up at this many times the soft limit, with no labels.
const MAX_OVER_SOFT: u64 = 8;

/// An engine with other weights or search numbers.
pub fn custom_engine(weights: Arc<Weights>, tuning: Tuning) -> Engine {
    Engine { weights: Loaded::new(weights), tuning, ..Engine::new() }
}

/// A move to play, and what the search learnt on the way.
pub fn labelled_search(
    engine: &mut Engine,
    position: &Position,
    options: DatagenOptions,
) -> Result<(Report, Vec<Label>), Error> {
    let nodes = Some(options.soft_nodes.saturating_mul(MAX_OVER_SOFT));
    let budget = Limits { nodes, ..Limits::default() }.budget_for(position);
    let mut analysis =
        engine.run(position, Job::Datagen(options), &[], budget, &Stop::new(), |_| {})?;
    Ok((analysis.lines.swap_remove(0), analysis.labels))
}

/// A move under a match clock on which each node counts as a millisecond. Such games do not depend on
/// the machine or its load.
pub fn search_on_node_clock(
    engine: &mut Engine,
    position: &Position,
    nodes_left: u64,
) -> Result<Report, Error> {
    let limits = Limits { time_left: Some(Duration::from_millis(nodes_left)), ..Limits::default() };
    let timed = limits.budget_for(position);
    let as_nodes = |time: Duration| time.as_millis() as u64;
    let budget = Budget {
        max_time: None,
        time_to_deliver: None,
        usual_time: None,
        nodes: timed.max_time.map_or(nodes_left, as_nodes),
        usual_nodes: timed.usual_time.map(as_nodes),
        ..timed
    };
    Ok(engine.run(position, Job::PLAY, &[], budget, &Stop::new(), |_| {})?.into_best())
}

/// A move after `time` of searching, with nothing held back for a manager's delays.
pub fn search_for(
    engine: &mut Engine,
    position: &Position,
    time: Duration,
) -> Result<Report, Error> {
    let budget = Budget { max_time: Some(time), ..Limits::default().budget_for(position) };
    Ok(engine.run(position, Job::PLAY, &[], budget, &Stop::new(), |_| {})?.into_best())
}

/// A move by `threads` that share `nodes`, on however few cores. They take turns at each look at the
/// clock, so each gets its share.
pub fn search_on_simulated_threads(
    engine: &mut Engine,
    position: &Position,
    nodes: u64,
    threads: usize,
) -> Result<Report, Error> {
    let take_turns = Stop::polling(|| {
        give_way();
        false
    });
    engine.threads = threads;
    let limits = Limits { nodes: Some(nodes), ..Limits::default() };
    engine.search_with(position, &limits, &take_turns, |_| {})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, parse_points};

    #[test]
    fn a_node_clock_is_shared_out_like_time() {
        let mut position = Position::new(Rule::Freestyle, 15).unwrap();
        position.play_all(&parse_points("b2c3d2f6").unwrap()).unwrap();
        let spent = |left| search_on_node_clock(&mut Engine::new(), &position, left).unwrap().nodes;
        for left in [40_000, 800_000] {
            assert!((left / 100..left / 4).contains(&spent(left)), "{left}");
        }
        assert_eq!(spent(40_000), spent(40_000));
    }

    #[test]
    fn simulated_threads_may_outnumber_the_cores_and_share_the_nodes() {
        let mut position = Position::new(Rule::Freestyle, 15).unwrap();
        position.play_all(&parse_points("b2c3d2f6").unwrap()).unwrap();
        let mut engine = Engine::new();
        let report = search_on_simulated_threads(&mut engine, &position, 40_000, 24).unwrap();
        assert_eq!(engine.pool.unwrap().0.threads, 24);
        assert!((40_000..80_000).contains(&report.nodes), "{}", report.nodes);
    }
}
