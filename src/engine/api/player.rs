//! [`Engine`]: its settings, what it remembers, and its public ways to ask for a search.

use super::{
    Analysis, Level, Limits, Report, announcement::Announcements, knowledge::Knowledge,
    limits::is_repeatable, memory::MemoryPlan, ponder::Pondered, threads_for,
};
use crate::{
    engine::{
        nnue::{Loaded, Weights},
        search::{Budget, Job, Stop, Tables, ThreadPool, Tuning},
    },
    game::{Error, Position, Symmetry},
    platform::fresh_seed,
};

/// A player. It remembers what it learnt on earlier moves, and shares nothing with other engines.
pub struct Engine {
    pub(super) threads: usize,
    pub(super) level: Level,
    pub(super) is_varied: bool,
    pub(super) memory_limit: Option<u64>,
    pub(super) tuning: Tuning,
    pub(super) weights: Loaded,
    /// These are set up by the first search that needs them.
    pub(super) pool: Option<(MemoryPlan, ThreadPool)>,
    pub(super) tables: Tables,
    /// Where the system has refused a larger table. Asking again would cost this one on every move.
    pub(super) grantable_bytes: usize,
    /// Whether there has been no search since [`Self::clear`].
    pub(super) is_cleared: bool,
    pub(super) announcements: Announcements,
    pub(super) knowledge: Option<Knowledge>,
    pub(super) pondered: Option<Pondered>,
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
            pool: None,
            tables: Tables::new(0),
            grantable_bytes: usize::MAX,
            is_cleared: true,
            announcements: Announcements::default(),
            knowledge: None,
            pondered: None,
        }
    }

    /// Sets how many threads search; 0 means one for each core. There are never more than there
    /// are cores, or than the memory limit has room for.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads_for(threads);
    }

    /// Sets the most memory that a process holding just this engine may use, in bytes. Without a
    /// limit, the tables stay within 512 MB. In play, the hash table has no more than that for
    /// each thread.
    pub fn set_memory_limit(&mut self, bytes: Option<u64>) {
        self.memory_limit = bytes;
    }

    /// Frees at once what a limit of `bytes` has no room for. Announced wins are kept.
    pub(crate) fn shrink_to(&mut self, bytes: u64) {
        let Ok(plan) = MemoryPlan::new(Some(bytes), self.threads) else { return };
        self.pool
            .take_if(|(old, _)| old.threads > plan.threads || old.prover_bytes > plan.prover_bytes);
        if self.tables.bytes() > plan.max_table_bytes {
            self.tables = Tables::new(0);
        }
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
            // Their scores hold another level's noise.
            self.clear_tables();
        }
        std::mem::replace(&mut self.level, level)
    }

    /// Makes the engine choose at random among moves that are about as good, so that one winning line
    /// does not beat it every time. A limit on nodes or depth still gives the same move.
    pub fn set_varied(&mut self, is_varied: bool) {
        self.is_varied = is_varied;
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        (self.announcements, self.is_cleared) = (Announcements::default(), true);
        self.clear_tables();
    }

    pub(crate) fn clear_tables(&mut self) {
        self.tables.clear();
        self.pondered = None;
        if let Some((_, pool)) = &mut self.pool {
            pool.clear();
        }
    }

    /// Chooses a move for the side to move.
    ///
    /// A win that it has reported is delivered within its distance. If part of the proof has to be
    /// found again for that, it exceeds a limit on nodes or depth, but none on time. A turn
    /// time of zero then allows 200 ms.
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
        let budget = limits.budget_for(position);
        Ok(self.run(position, self.play_job(&budget), &[], budget, stop, progress)?.into_best())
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
        let (job, budget) = (Job::Analyse { lines: lines.max(1) }, limits.budget_for(&image));
        Ok(turned_back(&self.run(&image, job, &[], budget, stop, progress)?))
    }

    /// The job of choosing a move, with variety if that is wanted and the limits allow it.
    pub(crate) fn play_job(&self, budget: &Budget) -> Job {
        Job::Play { noise_seed: (self.is_varied && !is_repeatable(budget)).then(fresh_seed) }
    }
}
