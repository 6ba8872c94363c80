//! The engine as an embedder sees it: a position and limits in, a move out.

mod level;
mod limits;
mod memory;
mod report;
mod solver;
#[cfg(test)]
mod tests;
#[cfg(feature = "internals")]
mod training;

use std::{sync::Arc, time::Duration};

pub use level::Level;
pub use limits::Limits;
use memory::MemoryPlan;
pub use memory::{MAX_TABLE_BYTES, limit_for_table};
pub use report::{Analysis, Assessment, Report};
pub use solver::{Answer, Question, Solution, Solver};
#[cfg(feature = "internals")]
pub use training::{custom_engine, harvest};

use crate::{
    game::{Error, Point, Position, Verdict},
    nnue::Weights,
    platform::{Instant, fresh_seed, threads},
    search::{Budget, Choice, Focus, Score, Stop, Table, Task, Team, Tuning},
};

const TIME_TO_FREE_A_TABLE: Duration = Duration::from_millis(250);

/// A player. It remembers what it learnt on earlier moves, and shares nothing with other engines.
pub struct Engine {
    threads: usize,
    level: Level,
    memory_limit: Option<u64>,
    tuning: Tuning,
    weights: Arc<Weights>,
    /// These are set up by the first search that needs them.
    team: Option<(MemoryPlan, Team)>,
    table: Table,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine that searches on the caller's thread alone.
    pub fn new() -> Self {
        Self {
            threads: 1,
            level: Level::FULL,
            memory_limit: None,
            tuning: Tuning::default(),
            weights: Weights::built_in(),
            team: None,
            table: Table::new(0),
        }
    }

    /// Sets how many threads search; 0 means one for each core. There are never more than there
    /// are cores, or than the memory limit has room for.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads_for(threads);
    }

    /// Sets the most memory that a process holding just this engine may use, in bytes. Without a
    /// limit, the tables stay within 512 MB.
    pub fn set_memory_limit(&mut self, bytes: Option<u64>) {
        self.memory_limit = bytes;
    }

    /// Sets the strength, from 1 for a beginner's opponent to 10, the default, for full strength.
    /// Lower levels search less, on one thread, and misjudge quiet positions.
    ///
    /// # Errors
    /// [`Error::UnsupportedLevel`].
    pub fn set_level(&mut self, level: u8) -> Result<(), Error> {
        let level = Level::new(level)?;
        if std::mem::replace(&mut self.level, level) != level {
            self.clear();
        }
        Ok(())
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.table.clear();
        if let Some((_, team)) = &mut self.team {
            team.clear();
        }
    }

    /// Chooses a move for the side to move.
    ///
    /// # Errors
    /// [`Error::BoardFull`] or [`Error::TooLittleMemory`].
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Result<Report, Error> {
        self.search_with(position, limits, &Stop::new(), |_| {})
    }

    /// Like [`Self::search`], but ends early on `stop`, and calls `progress` after each iteration.
    ///
    /// The move is legal whenever a legal move exists. That holds even after a panic in a search
    /// thread or in `progress`, which ends that thread's search and is not passed on.
    ///
    /// # Errors
    /// [`Error::BoardFull`] or [`Error::TooLittleMemory`].
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Report),
    ) -> Result<Report, Error> {
        let budget = limits.budget(Instant::now(), position.empty_points().count());
        self.search_within(position, budget, stop, progress)
    }

    /// Like [`Self::search_with`], for the best `lines` moves, best first. Moves that lose at once
    /// to a threat are left out, so there may be fewer, but there is always one.
    ///
    /// # Errors
    /// [`Error::BoardFull`] or [`Error::TooLittleMemory`].
    pub fn analyse(
        &mut self,
        position: &Position,
        lines: usize,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(&[Report]),
    ) -> Result<Vec<Report>, Error> {
        let progress = |analysis: &Analysis| progress(&analysis.lines);
        Ok(self.examine(position, (lines.max(1), &[]), limits, stop, progress)?.lines)
    }

    /// A move to play for 0 `lines`, or else an analysis. It avoids `blocked` while it can.
    pub(crate) fn examine(
        &mut self,
        position: &Position,
        (lines, blocked): (usize, &[Point]),
        limits: &Limits,
        stop: &Stop,
        progress: impl FnMut(&Analysis),
    ) -> Result<Analysis, Error> {
        let budget = limits.budget(Instant::now(), position.empty_points().count());
        let legal = |&point: &Point| is_legal(position, point);
        let has_choice =
            position.empty_points().any(|point| !blocked.contains(&point) && legal(&point));
        let blocked = blocked.iter().copied().filter(|point| has_choice && legal(point));
        let focus =
            Focus { multi_pv: lines, blocked: blocked.map(Into::into).collect(), harvest: None };
        self.run(position, &focus, budget, stop, progress)
    }

    pub(crate) fn search_within(
        &mut self,
        position: &Position,
        budget: Budget,
        stop: &Stop,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, Error> {
        let progress = |analysis: &Analysis| progress(&analysis.lines[0]);
        Ok(self.run(position, &Focus::default(), budget, stop, progress)?.lines.swap_remove(0))
    }

    fn run(
        &mut self,
        position: &Position,
        focus: &Focus,
        budget: Budget,
        stop: &Stop,
        mut progress: impl FnMut(&Analysis),
    ) -> Result<Analysis, Error> {
        let started = budget.started;
        let (nodes, handicap) = self.level.terms(seed(&budget));
        let budget = Budget { nodes: budget.nodes.min(nodes), ..budget };
        let threads = if self.level == Level::FULL { self.threads } else { 1 };
        let plan = MemoryPlan::new(self.memory_limit, threads)?;
        let empty_points = position.empty_points().count() as u32;
        if empty_points == 0 {
            return Err(Error::BoardFull);
        }
        if position.occupied().is_empty() && !focus.blocked.contains(position.centre().into()) {
            return Ok(Report::unsearched(position.centre(), Score::DRAW, started).into());
        }

        self.refit(plan, &budget);
        let (_, team) =
            self.team.get_or_insert_with(|| (plan, Team::new(plan.threads, plan.prover_bytes)));
        let network = self.weights.network(position.rule());
        let task =
            Task { position, network, tuning: &self.tuning, table: &self.table, handicap, focus };
        let report = |choice: &Choice, nodes| Analysis::new(choice, nodes, started, empty_points);
        let (choice, nodes) =
            team.search(task, budget, stop, &mut |choice, nodes| progress(&report(choice, nodes)));

        if self.table.bytes() > plan.max_table_bytes {
            // There was no time to free it before the search, and the move must not wait now.
            let old = std::mem::replace(&mut self.table, Table::new(0));
            threads::drop_in_background(old);
        }

        // The referee has the last word, so that no fault above it can cost a game.
        let legal = |choice: &Choice| is_legal(position, choice.cell().point());
        Ok(choice
            .filter(legal)
            .map_or_else(|| last_resort(position, started).into(), |choice| report(&choice, nodes)))
    }

    /// Drops what does not suit this search. A table only grows, unless it breaks the limit.
    fn refit(&mut self, plan: MemoryPlan, budget: &Budget) {
        self.team.take_if(|(planned, _)| *planned != plan);
        let wanted = plan.table_bytes(budget);
        let unhurried = budget.max_time.is_none_or(|time| time > TIME_TO_FREE_A_TABLE);
        if self.table.bytes() <= wanted / 2
            || self.table.bytes() > plan.max_table_bytes && unhurried
        {
            self.table = Table::new(wanted);
        }
        self.table.age();
    }
}

fn is_legal(position: &Position, point: Point) -> bool {
    matches!(position.judge(point), Ok(Verdict::Legal | Verdict::Wins))
}

/// 0 asks for one thread on each core.
pub fn threads_for(asked: usize) -> usize {
    match asked {
        0 => threads::cores(),
        1 => 1,
        _ => asked.min(threads::cores()),
    }
}

/// Chance varies from game to game, except where a node or depth limit asks for repeatable play.
pub fn seed(budget: &Budget) -> u64 {
    let repeatable = budget.nodes < u64::MAX || budget.depth < limits::MAX_DEPTH;
    if repeatable { 0 } else { fresh_seed() }
}

/// A move by the referee alone: a five, else a block, else any legal point, else a forbidden one.
fn last_resort(position: &Position, started: Instant) -> Report {
    let mut opponent = position.clone();
    opponent.set_to_move(!position.to_move());
    let rated = position.empty_points().map(|point| match position.judge(point) {
        Ok(Verdict::Wins) => (Score::win_in(1), false, point),
        Ok(Verdict::Legal) => (Score::DRAW, opponent.judge(point) == Ok(Verdict::Wins), point),
        _ => (Score::loss_in(1), false, point),
    });
    let (score, _, point) = rated.max().expect("the board is not full");
    Report::unsearched(point, score, started)
}
