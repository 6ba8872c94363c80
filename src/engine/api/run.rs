//! The way into the search. Every request for a result, whoever makes it, passes [`Engine::run`].

use std::time::Duration;

use super::{
    Analysis, Engine, Level, Report, announcement,
    limits::is_repeatable,
    memory::{self, MemoryPlan},
    ponder::less_pondered,
    seed, strategy,
};
use crate::{
    engine::search::{
        Budget, Choice, Handicap, Job, RootOptions, Score, SharedSearch, Stop, Tables, ThreadPool,
    },
    game::{Error, Point, Position, Verdict},
    platform::{Instant, threads},
};

const TIME_TO_FREE_A_TABLE: Duration = Duration::from_millis(250);

impl Engine {
    /// Does `job` in `position`. It avoids the `blocked` moves, unless they are all that is legal.
    pub(crate) fn run(
        &mut self,
        position: &Position,
        job: Job,
        blocked: &[Point],
        budget: Budget,
        stop: &Stop,
        mut progress: impl FnMut(&Analysis),
    ) -> Result<Analysis, Error> {
        // 1. The level and the memory limit say what the search may use.
        let (started, (nodes, handicap)) = (budget.started, self.level.terms(seed(&budget)));
        let budget = Budget { nodes: budget.nodes.min(nodes), ..budget };
        let threads = if self.level == Level::FULL { self.threads } else { 1 };
        let plan = MemoryPlan::new(self.memory_limit, threads)?;
        if position.empty_points().next().is_none() {
            return Err(Error::BoardFull);
        }

        // 2. Some moves are known beforehand.
        let mut options = self.root_options(position, job, blocked);
        self.tell_root(position, &mut options);
        if let Some(report) = self.known_move(position, &options, started) {
            return Ok(report.into());
        }

        // 3. The others are searched.
        self.refit(plan, &budget, &options);
        let budget = less_pondered(budget, self.resume(position, &mut options, &budget));
        self.seed_table(position);
        let budget =
            if options.is_delivering() { announcement::to_deliver(budget) } else { budget };
        let report =
            |choice: &Choice, nodes| Analysis::new(position, &options, choice, nodes, started);
        let progress =
            &mut |choice: &Choice, nodes| progress(&report(&options.with_known(choice), nodes));
        let (choice, nodes) =
            self.search_root(position, &options, handicap, budget, stop, progress);
        if self.tables.bytes() > plan.max_table_bytes {
            // There was no time to free it before the search, and the move must not wait now.
            let old = std::mem::replace(&mut self.tables, Tables::new(0));
            threads::drop_in_background(old);
        }

        // 4. The referee has the last word, so that no fault above it can cost a game.
        let choice = choice.map(|found| options.with_known(&found));
        let Some(choice) = choice.filter(|it| position.is_legal(it.cell().point())) else {
            return Ok(last_resort(position, started).into());
        };
        if !matches!(job, Job::Datagen(_)) {
            self.announce(position, &choice);
        }
        Ok(report(&choice, nodes))
    }

    /// The choice and the node count, by the threads and the table that [`Self::refit`] has set up.
    pub(super) fn search_root(
        &mut self,
        position: &Position,
        options: &RootOptions,
        handicap: Handicap,
        budget: Budget,
        stop: &Stop,
        progress: &mut dyn FnMut(&Choice, u64),
    ) -> (Option<Choice>, u64) {
        let (_, pool) = self.pool.as_mut().expect("a search has been set up");
        let (network, tuning, tables) =
            (self.weights.network(position.rule()), &self.tuning, &self.tables);
        let shared = SharedSearch { position, network, tuning, tables, handicap, options };
        pool.search(shared, budget, stop, progress)
    }

    pub(super) fn announce(&mut self, position: &Position, choice: &Choice) {
        for win in choice.others.iter().chain([choice]).filter(|it| it.score.is_win()) {
            self.announcements.add(position, &win.line, win.score.plies(), win.is_known);
        }
    }

    /// Finds the move of a win that is due, if there is one. Only [`Job::Play`] without blocked moves
    /// does that by itself, so any other job whose best move is to be played needs this first.
    pub(crate) fn recover_win(
        &mut self,
        position: &Position,
        budget: Budget,
        stop: &Stop,
    ) -> Result<(), Error> {
        if self.root_options(position, Job::PLAY, &[]).is_delivering() {
            self.run(position, Job::PLAY, &[], budget, stop, |_| {})?;
        }
        Ok(())
    }

    /// Does `work` without the announcements, and adds none, for searches that nobody gets to see.
    pub(crate) fn unannounced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = std::mem::take(&mut self.announcements);
        let result = work(self);
        self.announcements = kept;
        result
    }

    pub(super) fn root_options(
        &self,
        position: &Position,
        job: Job,
        blocked: &[Point],
    ) -> RootOptions {
        let legal = |&point: &Point| position.is_legal(point);
        let has_choice = || position.empty_points().any(|it| !blocked.contains(&it) && legal(&it));
        let blocked = Vec::from_iter(blocked.iter().copied().filter(legal));
        let blocked = if blocked.is_empty() || has_choice() { &blocked[..] } else { &[] };
        // The win that is due may need a blocked move, and then no search would ever find it.
        let due = blocked.is_empty().then(|| self.announcements.due_in(position)).flatten();
        let known = self.announcements.made_in(position, blocked).into_iter().chain(due);
        let announced = known.min_by_key(|it| it.plies).filter(|_| !matches!(job, Job::Datagen(_)));
        RootOptions::new(position, job, blocked, announced)
    }

    /// The centre of an empty board, or the built-in strategy's move unless a quicker win is due.
    fn known_move(
        &mut self,
        position: &Position,
        options: &RootOptions,
        started: Instant,
    ) -> Option<Report> {
        let (job, centre) = (options.job, position.centre());
        if job.is_playing() && position.occupied().is_empty() {
            let is_free = !options.blocked.contains(centre.into());
            return is_free.then(|| Report::unsearched(centre, Score::DRAW, started));
        }
        let follows_strategy = matches!(job, Job::Play { .. })
            && self.level == Level::FULL
            && options.blocked.is_empty();
        let (first, plies) = follows_strategy.then(|| strategy::winning_move(position))??;
        options.announced.as_ref().is_none_or(|due| plies <= due.plies).then(|| {
            self.announcements.add(position, &[first.into()], plies, true);
            Report::unsearched(first, Score::win_in(plies as usize), started)
        })
    }

    /// Drops what does not suit this search. Within a game a table only grows, unless it breaks the
    /// limit, and not while it holds the proof of a win that is being delivered.
    fn refit(&mut self, plan: MemoryPlan, budget: &Budget, options: &RootOptions) {
        self.pool.take_if(|(planned, _)| *planned != plan);
        let wanted = plan.table_bytes(budget, options.job.is_playing()).min(self.grantable_bytes);
        let unhurried = budget.max_time.is_none_or(|time| time > TIME_TO_FREE_A_TABLE);
        // A table's size changes the search, and what came before a clearing must not show.
        let starts_afresh = std::mem::take(&mut self.is_cleared) && is_repeatable(budget);
        let is_unfit = self.tables.bytes() > plan.max_table_bytes
            || starts_afresh && self.tables.bytes() != wanted;
        if self.tables.bytes() <= wanted / 2 && !options.is_delivering() || is_unfit && unhurried {
            self.tables = Tables::new(0);
            let granted = memory::obtainable(wanted);
            self.tables = Tables::new(granted);
            if granted < wanted {
                self.grantable_bytes = granted;
            }
        }
        self.tables.ask_for_huge_pages(memory::affords_huge_pages(budget));
        self.pool.get_or_insert_with(|| (plan, ThreadPool::new(plan.threads, plan.prover_bytes)));
    }
}

/// A move by the referee alone: a five, else a block, else any legal point, else a forbidden one.
pub(super) fn last_resort(position: &Position, started: Instant) -> Report {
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
