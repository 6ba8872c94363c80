//! Pondering: thinking in the opponent's time.
//!
//! The engine searches the position after the reply that it expects. If that reply comes, which is
//! a ponder hit, the search goes on at the iteration where it was stopped, with all that the tables
//! have learnt. Otherwise it starts as it would have without pondering.

use std::time::Duration;

use super::{
    Assessment, Engine, Level, Limits, Report, announcement::key, limits::is_repeatable,
    memory::MemoryPlan,
};
use crate::{
    engine::search::{Budget, Choice, Handicap, RootOptions, Stop},
    game::Position,
};

/// What there is to ponder after one of the engine's moves.
pub struct Expectation {
    /// The key of the position after that move.
    awaiting_reply: u64,
    /// The position after the expected reply. If the search named none, the opponent's own, in
    /// which all replies get some work.
    position: Position,
}

impl Expectation {
    /// `position` follows the move of `report`. A decided game leaves nothing to think about, and
    /// more search might only overwrite the proof of a win that has yet to be delivered.
    pub fn after(position: &Position, report: &Report) -> Option<Self> {
        let mut expected = position.clone();
        if let Some(&reply) = report.line.get(1).filter(|&&it| position.is_legal(it)) {
            expected.play(reply).ok()?;
        }
        let is_open = matches!(report.assessment, Assessment::Estimate(_))
            && expected.five().is_none()
            && expected.empty_points().next().is_some();
        is_open.then(|| Self { awaiting_reply: key(position), position: expected })
    }
}

/// How far pondering has come.
pub(super) struct Pondered {
    key: u64,
    choice: Choice,
    time: Duration,
}

impl Engine {
    /// Thinks until `stop`, if the game still stands at `position` where `expectation` left it.
    /// `limits` are those of the next move. It makes do with the threads and the table of the last
    /// search, since setting others up could not be interrupted.
    pub(crate) fn ponder(
        &mut self,
        position: &Position,
        expectation: &Expectation,
        limits: &Limits,
        stop: &Stop,
    ) {
        let Ok(plan) = MemoryPlan::new(self.memory_limit, self.threads) else { return };
        let is_ready = self.pool.as_ref().is_some_and(|(planned, _)| *planned == plan);
        let is_wanted = self.level == Level::FULL && !is_repeatable(&limits.budget_for(position));
        if !is_ready || !is_wanted || key(position) != expectation.awaiting_reply {
            return;
        }
        let position = &expectation.position;
        let budget = Limits::default().budget_for(position);
        let mut options = self.root_options(position, self.play_job(&budget), &[]);
        if options.announced.is_some() {
            return;
        }
        let earlier = self.resume(position, &mut options, &budget);
        let (choice, _) =
            self.search_root(position, &options, Handicap::None, budget, stop, &mut |_, _| {});
        if let Some(choice) = choice {
            // A win is kept as any other, and is played at once if the reply comes.
            self.announce(position, &choice);
            let time = earlier + budget.started.elapsed();
            // A search that has ended by itself has a forced move, which needs no deeper look.
            self.pondered = stop.is_set().then(|| Pondered { key: key(position), choice, time });
        }
    }

    /// Lets a search go on from where pondering has left it, and says how long that has had. Any
    /// other search is a new one, for which the table's entries are a search older.
    pub(super) fn resume(
        &mut self,
        position: &Position,
        options: &mut RootOptions,
        budget: &Budget,
    ) -> Duration {
        let is_same_task = options.job.is_playing()
            && options.blocked.is_empty()
            && options.announced.is_none()
            && !is_repeatable(budget);
        let is_hit = |it: &Pondered| it.key == key(position) && !it.choice.score.is_decided();
        let Some(pondered) = self.pondered.take().filter(|it| is_same_task && is_hit(it)) else {
            self.tables.age();
            return Duration::ZERO;
        };
        options.head_start = Some(pondered.choice);
        pondered.time
    }
}

/// After long pondering a single iteration would take all that a hard move may have, and the clock
/// is looked after only between iterations. So the time `pondered` counts towards that.
pub(super) fn less_pondered(budget: Budget, pondered: Duration) -> Budget {
    let Some((usual, most)) = budget.usual_time.zip(budget.max_time) else { return budget };
    Budget { max_time: Some(most.saturating_sub(pondered).max(usual)), ..budget }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::{
        game::{Rule, parse_points},
        testing::after,
    };

    thread_local!(static LOOKS_LEFT: Cell<u32> = const { Cell::new(0) });

    /// A stop that comes after about the same work on every machine, and is no limit on nodes.
    fn after_looks(looks: u32) -> Stop {
        LOOKS_LEFT.set(looks);
        Stop::polling(|| LOOKS_LEFT.replace(LOOKS_LEFT.get().saturating_sub(1)) == 0)
    }

    fn search(engine: &mut Engine, position: &Position, limits: &Limits, looks: u32) -> Report {
        engine.search_with(position, limits, &after_looks(looks), |_| {}).unwrap()
    }

    fn an_hour() -> Limits {
        Limits { turn_time: Some(Duration::from_secs(3600)), ..Limits::default() }
    }

    /// An engine that has moved and then pondered, with the position after its move, and its line.
    fn having_pondered(level: u8, limits: &Limits) -> (Engine, Position, Report) {
        let (mut engine, mut position) = (Engine::new(), Position::new(Rule::Renju, 15).unwrap());
        position.play_all(&parse_points("e6c8b5f5h7").unwrap()).unwrap();
        engine.set_level(level).unwrap();
        engine.set_memory_limit(Some(32 << 20));
        let report = search(&mut engine, &position, &an_hour(), 10);
        let position = after(&position, report.best);
        let expectation = Expectation::after(&position, &report).unwrap();
        // In two parts, as when a command comes in between.
        (0..2).for_each(|_| engine.ponder(&position, &expectation, limits, &after_looks(100)));
        (engine, position, report)
    }

    #[test]
    fn only_a_ponder_hit_goes_on_from_the_depth_that_was_reached() {
        let next = |reply: Option<&str>, limits: &Limits| {
            let (mut engine, position, report) = having_pondered(10, &an_hour());
            let reached = engine.pondered.as_ref().unwrap().choice.depth;
            let reply = reply.map_or(report.line[1], |it| it.parse().unwrap());
            let (position, mut depths) = (after(&position, reply), Vec::new());
            let note = |report: &Report| depths.push(report.depth);
            engine.search_with(&position, limits, &after_looks(600), note).unwrap();
            (reached, depths[0])
        };
        let (reached, first) = next(None, &an_hour());
        assert!(reached > 8 && first == reached + 1, "{reached} and {first}");
        assert_eq!(next(Some("o15"), &an_hour()).1, 1);
        assert_eq!(next(None, &Limits { depth: Some(3), ..an_hour() }).1, 1);
    }

    #[test]
    fn a_lower_level_and_a_repeatable_limit_rule_pondering_out() {
        let [depth, nodes] =
            [Limits { depth: Some(30), ..an_hour() }, Limits { nodes: Some(1 << 30), ..an_hour() }];
        for (level, limits) in [(9, an_hour()), (10, depth), (10, nodes)] {
            having_pondered(level, &limits);
            assert_eq!(LOOKS_LEFT.get(), 100, "level {level}, {limits:?}");
        }
    }

    #[test]
    fn pondered_time_shortens_only_what_a_hard_move_may_take() {
        let limits = Limits { time_left: Some(Duration::from_secs(180)), ..Limits::default() };
        let (budget, second) =
            (limits.budget(crate::platform::Instant::now(), 200), Duration::from_secs(1));
        assert_eq!(less_pondered(budget, second).max_time, budget.max_time.map(|it| it - second));
        assert_eq!(less_pondered(budget, 600 * second).max_time, budget.usual_time);
        let turn = an_hour().budget(budget.started, 200);
        assert_eq!(less_pondered(turn, second).max_time, turn.max_time);
    }
}
