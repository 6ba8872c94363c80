//! What `solve`, `analyze` and `book grow` may spend.

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use shisan::{
    Engine, Limits, Question, Solver,
    internals::{
        formats::{MAX_FILE_MB, gzip::unpacked_length},
        threads_for,
    },
};

/// What the process takes before it reads anything, with room to spare.
const PROGRAM_MB: u64 = 16;
/// Enough for the table of a search of a few seconds.
const ENGINE_MB: u32 = 64;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// Time for each position [default: none for one position, else 1000]
    #[arg(long, value_name = "MS")]
    time_ms: Option<u64>,
    /// About how many positions to search, for each position
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// Threads, or 0 for one on each core
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub threads: usize,
    /// Memory for the whole process
    #[arg(long, value_name = "MB", default_value_t = 1024)]
    memory_mb: u32,
}

impl LimitOptions {
    /// One of `many` positions must not hold up the others for ever.
    pub fn time(&self, many: bool) -> Option<Duration> {
        self.time_ms.or((many && self.nodes.is_none()).then_some(1000)).map(Duration::from_millis)
    }

    pub fn memory(&self) -> u64 {
        u64::from(self.memory_mb) << 20
    }

    /// Reading holds a file's bytes and its text at once.
    pub fn require_room_for(&self, file: &Path) -> Result<()> {
        let mb = unpacked_length(file, MAX_FILE_MB).map_or(0, |length| length >> 20);
        let needed = PROGRAM_MB + 2 * mb;
        ensure!(
            !(1..=MAX_FILE_MB).contains(&mb) || needed <= self.memory_mb.into(),
            "reading {} takes --memory-mb {needed}",
            file.display()
        );
        Ok(())
    }

    /// `memory` is its share of [`Self::memory`].
    pub fn solver(&self, memory: u64) -> Result<Solver> {
        Ok(Solver::new(self.threads, Some(memory))?)
    }

    /// `memory` is its share of [`Self::memory`].
    pub fn engine(&self, memory: u64) -> Engine {
        let mut engine = Engine::new();
        engine.set_threads(self.threads);
        engine.set_memory_limit(Some(memory));
        engine
    }

    /// One for each thread, as far as the memory goes. Apart, they do more than they would together.
    pub fn engines(&self) -> Vec<Engine> {
        let threads = threads_for(self.threads);
        let count = threads.min((self.memory_mb / ENGINE_MB).max(1) as usize);
        let engine = |index| {
            let mut engine = self.engine(self.memory() / count as u64);
            engine.set_threads((threads + index) / count);
            engine
        };
        (0..count).map(engine).collect()
    }

    pub fn search(&self, depth: Option<u32>, many: bool) -> Limits {
        let mut limits = Limits::default();
        limits.turn_time = self.time(many && depth.is_none());
        (limits.nodes, limits.depth) = (self.nodes, depth);
        limits
    }

    pub fn question(&self, many: bool) -> Question {
        let mut question = Question::default();
        (question.time, question.nodes) = (self.time(many), self.nodes);
        question
    }
}
