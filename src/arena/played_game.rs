//! One finished game, as a line of `games.jsonl`. Its field names are promised.

use serde::{Deserialize, Serialize};

use super::SearchInfo;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayedGame {
    pub game: u64,
    /// The brains' names, which are unique in a match.
    pub black: String,
    pub white: String,
    pub winner: Winner,
    pub reason: Ending,
    /// What exactly happened, in words.
    pub detail: String,
    /// As `h8`, with the opening and without an illegal last move.
    pub moves: Vec<String>,
    /// How many of the moves were given, not chosen by the brains.
    pub opening_moves: usize,
    /// One for each move.
    pub times_ms: Vec<u64>,
    /// The most that Black and White were seen to use, where that can be measured.
    pub memory_bytes: [Option<u64>; 2],
    /// The longest that Black and White took over a reply.
    pub slowest_ms: [u64; 2],
    /// One for each move, or none at all if neither brain told anything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub searches: Vec<Option<SearchInfo>>,
    /// The end of what a brain that forfeited wrote to its standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Winner {
    Black,
    White,
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Five,
    MoveLimit,
    AdjudicatedWin,
    AdjudicatedDraw,
    Forbidden,
    Illegal,
    Time,
    Memory,
    Crash,
    Flood,
    Nonsense,
}

impl PlayedGame {
    /// Behind the move with this index.
    pub fn search(&self, at: usize) -> Option<&SearchInfo> {
        self.searches.get(at)?.as_ref()
    }
}

impl Ending {
    pub fn is_forfeit(self) -> bool {
        !matches!(self, Self::Five | Self::MoveLimit | Self::AdjudicatedWin | Self::AdjudicatedDraw)
    }

    /// As it is stored.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}
