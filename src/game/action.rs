//! What a player can do, in an opening and after it.

use std::{fmt, str::FromStr};

use super::{Error, Move, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A stone, an offer, or the offer that is kept: the step says which.
    Point(Point),
    Pass,
    Swap,
    Stay,
    /// Swap2's third choice. The two stones follow.
    AddTwo,
    /// A number of offers. It is also Taraguchi's third choice.
    Announce(u8),
}

impl Action {
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Point(point) => Some(point),
            _ => None,
        }
    }

    /// Any action but a point, whose notation depends on who writes it.
    pub fn by_word(word: &str) -> Option<Self> {
        let is_meant = |action: &Self| action.to_string().eq_ignore_ascii_case(word);
        let named = [Self::Pass, Self::Swap, Self::Stay, Self::AddTwo].into_iter().find(is_meant);
        named.or_else(|| word.parse().ok().map(Self::Announce))
    }

    /// As the protocol has it.
    pub(crate) fn for_brains(self) -> String {
        match self {
            Self::Point(Point { x, y }) => format!("{x},{y}"),
            word => word.to_string().to_uppercase(),
        }
    }
}

impl From<Move> for Action {
    fn from(played: Move) -> Self {
        played.point.map_or(Self::Pass, Self::Point)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Point(point) => write!(f, "{point}"),
            Self::Pass => write!(f, "pass"),
            Self::Swap => write!(f, "swap"),
            Self::Stay => write!(f, "stay"),
            Self::AddTwo => write!(f, "add"),
            Self::Announce(count) => write!(f, "{count}"),
        }
    }
}

impl FromStr for Action {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Self::by_word(word).map_or_else(|| word.parse().map(Self::Point), Ok)
    }
}
