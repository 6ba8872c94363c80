//! What `solve` and `analyze` may spend.

use std::time::Duration;

use anyhow::Result;
use shisan::{Question, Solver};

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

    pub fn solver(&self) -> Result<Solver> {
        Ok(Solver::new(self.threads, Some(self.memory()))?)
    }

    pub fn question(&self, many: bool) -> Question {
        let mut question = Question::default();
        (question.time, question.nodes) = (self.time(many), self.nodes);
        question
    }
}
