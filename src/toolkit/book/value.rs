//! How a position stands, and its short form on a board: `w5`, `l*`, `53%`.

use std::fmt;

use crate::{
    engine::api::{Assessment, score_of_win_rate},
    toolkit::analysis::standing,
};

/// The score of a five on the board, where a result has to be a number.
const FIVE: i32 = 30_000;
/// No game has this many plies.
const MAX_PLIES: u32 = 999;
/// More than any board has points. Rapfi scores a result so if it does not know the distance.
const UNKNOWN_PLIES: u32 = 500;

/// For the side to move. A distance is an upper bound in plies, and may be unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Estimate(i32),
    Win(Option<u32>),
    Loss(Option<u32>),
    /// Only ever claimed.
    Draw,
}

impl Value {
    pub fn is_decided(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    pub fn plies(self) -> Option<u32> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => plies,
            Self::Estimate(_) | Self::Draw => None,
        }
    }

    /// From the position after a move to the side that made it.
    pub fn before(self) -> Self {
        self.for_the_other(1)
    }

    /// From the side that makes a move to the position after it.
    pub fn after(self) -> Self {
        self.for_the_other(-1)
    }

    fn for_the_other(self, delay: i32) -> Self {
        let plies = self.plies().map(|plies| plies.saturating_add_signed(delay));
        match self {
            Self::Estimate(score) => Self::Estimate(score.saturating_neg()),
            Self::Win(_) => Self::Loss(plies),
            Self::Loss(_) => Self::Win(plies),
            Self::Draw => Self::Draw,
        }
    }

    /// As one number, by which values also rank.
    pub fn score(self) -> i32 {
        let decided = FIVE - self.plies().unwrap_or(u32::MAX).min(MAX_PLIES + 1) as i32;
        match self {
            Self::Estimate(score) => score,
            Self::Win(_) => decided,
            Self::Loss(_) => -decided,
            Self::Draw => 0,
        }
    }

    /// Like [`Self::score`], but no estimate, however wild, ranks beyond a result.
    pub(super) fn rank(self) -> (i8, i32) {
        let side = i8::from(matches!(self, Self::Win(_))) - i8::from(matches!(self, Self::Loss(_)));
        (side, self.score())
    }

    /// The same result, with the distance that its [score](Self::score) tells, if it tells one.
    pub(super) fn with_distance_of(self, score: i32) -> Self {
        let plies = |score: i64| {
            u32::try_from(i64::from(FIVE) - score).ok().filter(|&plies| plies < UNKNOWN_PLIES)
        };
        match self {
            Self::Win(_) => Self::Win(plies(score.into())),
            Self::Loss(_) => Self::Loss(plies(-i64::from(score))),
            other => other,
        }
    }

    /// A distance is an upper bound, and so is the `room`, which is the number of empty points.
    pub(super) fn assessment(self, room: usize) -> Assessment {
        let plies = self.plies().unwrap_or(u32::MAX).min(room as u32);
        match self {
            Self::Win(_) => Assessment::Win(plies),
            Self::Loss(_) => Assessment::Loss(plies),
            _ => Assessment::Estimate(self.score()),
        }
    }

    pub fn win_rate(self) -> f64 {
        match self {
            Self::Win(_) => 1.0,
            Self::Loss(_) => 0.0,
            _ => Assessment::Estimate(self.score()).win_rate(),
        }
    }

    /// The short form. An estimate never reads as sure.
    pub fn figure(self) -> String {
        let plies = self.plies().map_or("*".into(), |plies| plies.min(MAX_PLIES).to_string());
        match self {
            Self::Estimate(_) => format!("{:.0}%", (100.0 * self.win_rate()).clamp(1.0, 99.0)),
            Self::Win(_) => format!("w{plies}"),
            Self::Loss(_) => format!("l{plies}"),
            Self::Draw => "d*".into(),
        }
    }

    /// A letter or a number alone is no figure, since libraries name their moves so.
    pub fn of_figure(text: &str) -> Option<Self> {
        if let Some(percent) = text.strip_suffix('%') {
            let percent = percent.parse::<u8>().ok().filter(|&it| it <= 100)?;
            let rate = f64::from(percent).clamp(0.5, 99.5) / 100.0;
            let score = score_of_win_rate(rate);
            return Some(Self::Estimate(score.round() as i32));
        }
        let (letter, distance) = text.split_at_checked(1)?;
        let plies = match distance {
            "*" => None,
            _ => Some(distance.parse().ok().filter(|it| (1..=MAX_PLIES).contains(it))?),
        };
        match (letter, plies) {
            ("w" | "W", _) => Some(Self::Win(plies)),
            ("l" | "L", _) => Some(Self::Loss(plies)),
            ("d" | "D", None) => Some(Self::Draw),
            _ => None,
        }
    }
}

impl From<Assessment> for Value {
    fn from(assessment: Assessment) -> Self {
        match assessment {
            Assessment::Estimate(score) => Self::Estimate(score),
            Assessment::Win(plies) => Self::Win(Some(plies)),
            Assessment::Loss(plies) => Self::Loss(Some(plies)),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Estimate(score) => standing(Assessment::Estimate(score)),
            Self::Win(Some(plies)) => standing(Assessment::Win(plies)),
            Self::Loss(Some(plies)) => standing(Assessment::Loss(plies)),
            Self::Win(None) => "win".into(),
            Self::Loss(None) => "loss".into(),
            Self::Draw => "draw".into(),
        })
    }
}
