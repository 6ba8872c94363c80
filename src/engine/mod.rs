//! The engine as an embedder sees it: a position and limits in, a move out.

mod level;
mod limits;
mod memory;
mod report;
mod swap2;
#[cfg(test)]
mod tests;

use std::{
    borrow::Cow,
    hash::{BuildHasher, RandomState},
    num::NonZero,
    thread,
    time::{Duration, Instant},
};

pub use level::Level;
pub use limits::Limits;
use memory::Plan;
pub use report::{Assessment, Report};
pub use swap2::Swap2;

use crate::{
    evaluation::Weights,
    game::{Error, Position, Rule, Verdict},
    search::{Budget, Choice, Score, Stop, Table, Task, Team, Tuning},
};

const TIME_TO_FREE_A_TABLE: Duration = Duration::from_millis(250);

/// A player. It remembers what it learnt on earlier moves, and shares nothing with other engines.
pub struct Engine {
    threads: usize,
    level: Level,
    memory_limit: Option<u64>,
    tuning: Tuning,
    weights_file: Cow<'static, [u8]>,
    /// These are set up by the first search that needs them.
    weights: Option<(Rule, Weights)>,
    team: Option<(Plan, Team)>,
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
            weights_file: Weights::BUILT_IN.into(),
            weights: None,
            team: None,
            table: Table::new(0),
        }
    }

    /// Sets how many threads search; 0 means one for each core. There are never more than there
    /// are cores, or than the memory limit has room for.
    pub fn set_threads(&mut self, threads: usize) {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        self.threads = match threads {
            0 => cores(),
            1 => 1,
            _ => threads.min(cores()),
        };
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

    fn search_within(
        &mut self,
        position: &Position,
        budget: Budget,
        stop: &Stop,
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, Error> {
        let started = budget.started;
        let (nodes, handicap) = self.level.terms(seed(&budget));
        let budget = Budget { nodes: budget.nodes.min(nodes), ..budget };
        let threads = if self.level == Level::FULL { self.threads } else { 1 };
        let plan = Plan::new(self.memory_limit, threads)?;
        if position.empty_points().next().is_none() {
            return Err(Error::BoardFull);
        }
        if position.occupied().is_empty() {
            return Ok(Report::unsearched(position.centre(), Score::DRAW, started));
        }

        self.refit(plan, position.rule(), &budget);
        let (_, team) =
            self.team.get_or_insert_with(|| (plan, Team::new(plan.threads, plan.prover_bytes)));
        let (_, weights) = self.weights.get_or_insert_with(|| {
            let weights = Weights::from_file(&self.weights_file, position.rule());
            (position.rule(), weights.expect("the file was checked"))
        });
        let task = Task { position, weights, tuning: &self.tuning, table: &self.table, handicap };
        let report = |choice: &Choice, nodes| Report::new(choice, nodes, started);
        let (choice, nodes) =
            team.search(task, budget, stop, &mut |choice, nodes| progress(&report(choice, nodes)));

        if self.table.bytes() > plan.most_table_bytes {
            // There was no time to free it before the search, and the move must not wait now.
            let old = std::mem::replace(&mut self.table, Table::new(0));
            let _ = thread::Builder::new().spawn(move || drop(old));
        }

        // The referee has the last word, so that no fault above it can cost a game.
        let legal = |choice: &Choice| {
            matches!(position.judge(choice.cell().point()), Ok(Verdict::Legal | Verdict::Wins))
        };
        Ok(choice
            .filter(legal)
            .map_or_else(|| last_resort(position, started), |choice| report(&choice, nodes)))
    }

    /// Drops what does not suit this search. A table only grows, unless it breaks the limit.
    fn refit(&mut self, plan: Plan, rule: Rule, budget: &Budget) {
        self.team.take_if(|(planned, _)| *planned != plan);
        self.weights.take_if(|(loaded, _)| *loaded != rule);
        let wanted = plan.table_bytes(budget);
        let unhurried = budget.most_time.is_none_or(|time| time > TIME_TO_FREE_A_TABLE);
        if self.table.bytes() <= wanted / 2
            || self.table.bytes() > plan.most_table_bytes && unhurried
        {
            self.table = Table::new(wanted);
        }
        self.table.age();
    }
}

/// An engine with other weights or search numbers, for the training tools.
#[cfg(feature = "internals")]
pub fn custom_engine(weights_file: &[u8], tuning: Tuning) -> anyhow::Result<Engine> {
    Weights::from_file(weights_file, Rule::default())?;
    Ok(Engine { weights_file: weights_file.to_vec().into(), tuning, ..Engine::new() })
}

/// Chance varies from game to game, except where a node or depth limit asks for repeatable play.
fn seed(budget: &Budget) -> u64 {
    let repeatable = budget.nodes < u64::MAX || budget.depth < limits::MAX_DEPTH;
    if repeatable { 0 } else { RandomState::new().hash_one(0) }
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
