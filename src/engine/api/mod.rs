//! The engine as an embedder sees it: a position and limits in, a move out.

mod announcement;
mod level;
mod limits;
mod memory;
mod report;
mod solver;
pub mod strategy;
#[cfg(test)]
mod tests;
mod training;

use std::time::Duration;

use announcement::Announcement;
pub use level::Level;
pub use limits::Limits;
use memory::MemoryPlan;
pub use memory::limit_for_table;
pub use report::{Analysis, Assessment, Report};
pub use solver::{Answer, Question, Solution, Solver};
pub use training::{custom_engine, harvest, search_on_node_clock};

use crate::{
    engine::{
        nnue::{Loaded, Weights},
        search::{Budget, Choice, EVERY_MOVE, Focus, Score, Stop, Table, Task, Team, Tuning},
    },
    game::{Error, Point, Position, Symmetry, Verdict},
    platform::{Instant, fresh_seed, threads},
};

const TIME_TO_FREE_A_TABLE: Duration = Duration::from_millis(250);

/// A player. It remembers what it learnt on earlier moves, and shares nothing with other engines.
pub struct Engine {
    threads: usize,
    level: Level,
    is_varied: bool,
    memory_limit: Option<u64>,
    tuning: Tuning,
    weights: Loaded,
    /// These are set up by the first search that needs them.
    team: Option<(MemoryPlan, Team)>,
    table: Table,
    /// Where the system has refused a larger table. Asking again would cost this one on every move.
    grantable_bytes: usize,
    /// Each colour's latest.
    announcements: [Option<Announcement>; 2],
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
            is_varied: false,
            memory_limit: None,
            tuning: Tuning::default(),
            weights: Loaded::new(Weights::built_in()),
            team: None,
            table: Table::new(0),
            grantable_bytes: usize::MAX,
            announcements: [None, None],
        }
    }

    /// Sets how many threads search; 0 means one for each core. There are never more than there
    /// are cores, or than the memory limit has room for.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads_for(threads);
    }

    /// Sets the most memory that a process holding just this engine may use, in bytes. Without a
    /// limit, the tables stay within 512 MB. So they do for play; only analysis takes more.
    pub fn set_memory_limit(&mut self, bytes: Option<u64>) {
        self.memory_limit = bytes;
    }

    /// Sets the strength, from 1 for a beginner's opponent to 10, the default, for full strength.
    /// Lower levels search less, on one thread, and misjudge quiet positions.
    ///
    /// # Errors
    /// [`Error::UnsupportedLevel`].
    pub fn set_level(&mut self, level: u8) -> Result<(), Error> {
        self.replace_level(Level::new(level)?);
        Ok(())
    }

    /// Returns the level before.
    pub(crate) fn replace_level(&mut self, level: Level) -> Level {
        if self.level != level {
            self.clear();
        }
        std::mem::replace(&mut self.level, level)
    }

    /// Makes the engine choose by lot among moves that are about as good, so that one winning line
    /// does not beat it every time. A limit on nodes or depth still gives the same move.
    pub fn set_varied(&mut self, is_varied: bool) {
        self.is_varied = is_varied;
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.announcements = [None, None];
        self.table.clear();
        if let Some((_, team)) = &mut self.team {
            team.clear();
        }
    }

    /// Chooses a move for the side to move.
    ///
    /// A win that it has reported is delivered within its distance. If part of the proof has to be
    /// found again for that, it exceeds a limit on nodes or depth, but none on time.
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
        mut progress: impl FnMut(&Report),
    ) -> Result<Report, Error> {
        let progress = |analysis: &Analysis| progress(&analysis.lines[0]);
        Ok(self.examine(position, (0, &[]), limits, stop, progress)?.lines.swap_remove(0))
    }

    /// Like [`Self::search_with`], for the best `lines` moves, best first. Moves that lose at once
    /// to a threat are left out, so there may be fewer, but there is always one. Of moves that a
    /// symmetry of the position makes equal, one stands for all.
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
        // All images of a game are searched as one of them, and so get the same scores.
        let symmetry = Symmetry::normalising(position);
        let turned_back = |analysis: &Analysis| {
            let back = |report: &Report| report.image(symmetry.inverse(), position.size());
            Vec::from_iter(analysis.lines.iter().map(back))
        };
        let (image, progress) =
            (symmetry.image(position), |it: &Analysis| progress(&turned_back(it)));
        Ok(turned_back(&self.examine(&image, (lines.max(1), &[]), limits, stop, progress)?))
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
        let varies = self.is_varied && lines == 0 && !is_repeatable(&budget);
        let focus = Focus::new(position, lines, &Vec::from_iter(blocked));
        let focus = Focus { variety: varies.then(fresh_seed), ..focus };
        self.run(position, focus, budget, stop, progress)
    }

    pub(crate) fn run(
        &mut self,
        position: &Position,
        mut focus: Focus,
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
        let is_first_move = focus.is_playing() && position.occupied().is_empty();
        if is_first_move && !focus.blocked.contains(position.centre().into()) {
            return Ok(Report::unsearched(position.centre(), Score::DRAW, started).into());
        }

        let keeps_promises = focus.harvest.is_none() && focus.blocked.is_empty();
        let announced = self.announcements[position.to_move()].as_ref().filter(|_| keeps_promises);
        focus.promise = announced.and_then(|announcement| announcement.due_in(position));
        if keeps_promises && let Some(report) = self.follow_strategy(position, &focus, started) {
            return Ok(report.into());
        }
        self.refit(plan, &budget, &focus);
        let delivering = focus.promise.is_some() && focus.is_playing();
        let budget = if delivering { announcement::to_deliver(budget) } else { budget };

        let focus = &focus;
        let (_, team) =
            self.team.get_or_insert_with(|| (plan, Team::new(plan.threads, plan.prover_bytes)));
        let network = self.weights.network(position.rule());
        let task =
            Task { position, network, tuning: &self.tuning, table: &self.table, handicap, focus };
        let report = |choice: &Choice, nodes| {
            let analysis = Analysis::new(choice, nodes, started, empty_points);
            if focus.multi_pv == EVERY_MOVE {
                analysis.with_images(position, focus)
            } else {
                analysis
            }
        };
        let (choice, nodes) =
            team.search(task, budget, stop, &mut |choice, nodes| progress(&report(choice, nodes)));

        if self.table.bytes() > plan.max_table_bytes {
            // There was no time to free it before the search, and the move must not wait now.
            let old = std::mem::replace(&mut self.table, Table::new(0));
            threads::drop_in_background(old);
        }

        // The referee has the last word, so that no fault above it can cost a game.
        let Some(choice) = choice.filter(|it| is_legal(position, it.cell().point())) else {
            return Ok(last_resort(position, started).into());
        };
        if focus.harvest.is_none()
            && let Some(announcement) = Announcement::new(position, &choice)
        {
            self.announcements[position.to_move()] = Some(announcement);
        }
        Ok(report(&choice, nodes))
    }

    /// The built-in strategy's move, unless a quicker win has been promised.
    fn follow_strategy(
        &mut self,
        position: &Position,
        focus: &Focus,
        started: Instant,
    ) -> Option<Report> {
        let (first, plies) = strategy::winning_move(position)?;
        let is_in_time = focus.promise.as_ref().is_none_or(|promise| plies <= promise.plies);
        (focus.is_playing() && self.level == Level::FULL && is_in_time).then(|| {
            self.announcements[position.to_move()] =
                Announcement::of_strategy(position, first, plies);
            Report::unsearched(first, Score::win_in(plies as usize), started)
        })
    }

    /// Drops what does not suit this search. A table only grows, unless it breaks the limit, and
    /// not while it holds the proof of a win that is being delivered.
    fn refit(&mut self, plan: MemoryPlan, budget: &Budget, focus: &Focus) {
        self.team.take_if(|(planned, _)| *planned != plan);
        let wanted = plan.table_bytes(budget, focus.is_playing()).min(self.grantable_bytes);
        let unhurried = budget.max_time.is_none_or(|time| time > TIME_TO_FREE_A_TABLE);
        let holds_proof = focus.promise.is_some() && focus.is_playing();
        if self.table.bytes() <= wanted / 2 && !holds_proof
            || self.table.bytes() > plan.max_table_bytes && unhurried
        {
            self.table = Table::new(0);
            let granted = memory::obtainable(wanted);
            self.table = Table::new(granted);
            if granted < wanted {
                self.grantable_bytes = granted;
            }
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
    if is_repeatable(budget) { 0 } else { fresh_seed() }
}

fn is_repeatable(budget: &Budget) -> bool {
    budget.nodes < u64::MAX || budget.depth < limits::MAX_DEPTH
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
