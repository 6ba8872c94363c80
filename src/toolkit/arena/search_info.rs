//! What a brain has told of the search behind a move.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::api::score_of_win_rate;

/// The search behind one move, as it is stored. Its field names are promised.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchInfo {
    #[serde(flatten)]
    pub evaluation: Option<ReportedScore>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// As `h8i9`, starting with the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
}

/// How the brain that moved thinks that it stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportedScore {
    /// In the brain's own units, with 0 for level.
    Score(i32),
    /// From 0 to 1.
    WinRate(f64),
    /// The plies to a five: positive for a win, and negative for a loss.
    Mate(i32),
}

impl ReportedScore {
    /// A win rate is put on Shisan's scale, and a forced result is infinite.
    pub fn score(self) -> f64 {
        match self {
            Self::Score(score) => score.into(),
            Self::WinRate(rate) => score_of_win_rate(rate),
            Self::Mate(plies) => f64::INFINITY.copysign(plies.into()),
        }
    }
}

impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Score(score) => write!(f, "score {score:+}"),
            Self::WinRate(rate) => write!(f, "win rate {:.1}%", 100.0 * rate),
            Self::Mate(plies @ 1..) => write!(f, "win in {plies}"),
            Self::Mate(plies) => write!(f, "loss in {}", plies.unsigned_abs()),
        }
    }
}

impl fmt::Display for SearchInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.evaluation.map(|evaluation| evaluation.to_string()),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.line.as_ref().map(|line| format!("line {line}")),
        ];
        f.write_str(&Vec::from_iter(parts.into_iter().flatten()).join(", "))
    }
}
