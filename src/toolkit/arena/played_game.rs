//! One finished game, as a line of `games.jsonl`. Its field names are promised.

use serde::{Deserialize, Serialize};

use super::SearchInfo;
use crate::game::{OpeningRule, Rows, parse_points, written};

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
    /// As `h8` or `pass`, with the opening and without an illegal last move.
    pub moves: Vec<String>,
    /// How many of the moves were given, not chosen by the brains.
    pub opening_moves: usize,
    /// Under an opening rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<PlayedOpening>,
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
    /// A brain's name for each time that it did not answer `START`, and the game was begun again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_launches: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayedOpening {
    pub rule: OpeningRule,
    /// The name of the brain that laid the first stone.
    pub opener: String,
    /// Every decision, as `h8`, `swap`, `stay`, `add` or a number of offers.
    pub steps: Vec<String>,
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
    TwoPasses,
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

    /// The same game, for someone who counts rows this way.
    pub fn counted_from(&self, rows: Rows, size: u8) -> Self {
        let mut game = self.clone();
        let lines = game.searches.iter_mut().flatten().flat_map(|search| &mut search.line);
        let steps = game.opening.iter_mut().flat_map(|opening| &mut opening.steps);
        game.moves.iter_mut().chain(lines).chain(steps).for_each(|it| *it = turned(it, rows, size));
        // These tell of points in our own words, after a name that may look like one too.
        if matches!(self.reason, Ending::Five | Ending::Forbidden | Ending::Illegal) {
            let names =
                [&self.black, &self.white].into_iter().filter(|it| self.detail.starts_with(*it));
            let what = game.detail.split_off(names.map(String::len).max().unwrap_or(0));
            for piece in what.split_inclusive([' ', ',']) {
                let (word, end) = piece.split_at(piece.trim_end_matches([' ', ',']).len());
                game.detail += &(turned(word, rows, size) + end);
            }
        }
        game
    }
}

/// Points as `h8i9`, with their rows counted this way. Any other word stays as it is.
pub(super) fn turned(word: &str, rows: Rows, size: u8) -> String {
    let Ok(points) = parse_points(word) else { return word.to_owned() };
    written(&Vec::from_iter(points.into_iter().map(|point| rows.turn(point, size))))
}

impl Ending {
    pub fn is_forfeit(self) -> bool {
        !matches!(
            self,
            Self::Five
                | Self::MoveLimit
                | Self::TwoPasses
                | Self::AdjudicatedWin
                | Self::AdjudicatedDraw
        )
    }

    /// As it is stored.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}
