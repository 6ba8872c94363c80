use std::time::{Duration, Instant};

use crate::{
    game::Point,
    search::{Choice, Score},
};

/// How the side to move stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assessment {
    /// Undecided. 0 is level, and every 200 multiply the odds of winning by about e.
    Estimate(i32),
    /// It wins by force within this many moves of both sides.
    Win(u32),
    /// It loses by force within this many moves of both sides.
    Loss(u32),
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The move to play.
    pub best: Point,
    /// How the side to move stands.
    pub assessment: Assessment,
    /// The expected play, starting with `best`.
    pub line: Vec<Point>,
    /// The last iteration completed, in plies.
    pub depth: u32,
    /// The longest principal variation looked at, in plies.
    pub selective_depth: u32,
    /// The positions searched, by all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl Report {
    pub(super) fn new(choice: &Choice, nodes: u64, started: Instant) -> Self {
        Self {
            line: choice.line.iter().map(|cell| cell.point()).collect(),
            depth: choice.depth,
            selective_depth: choice.deepest_ply.max(choice.line.len()) as u32,
            nodes,
            ..Self::unsearched(choice.cell().point(), choice.score, started)
        }
    }

    pub(super) fn unsearched(best: Point, score: Score, started: Instant) -> Self {
        let assessment = match score {
            _ if score.is_win() => Assessment::Win(score.plies()),
            _ if score.is_loss() => Assessment::Loss(score.plies()),
            _ => Assessment::Estimate(score - Score::DRAW),
        };
        let elapsed = started.elapsed();
        Self { best, assessment, line: vec![best], depth: 1, selective_depth: 1, nodes: 0, elapsed }
    }
}
