use std::fmt;

use super::Colour;

/// What wins, and what is forbidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "internals",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row win.
    #[default]
    Freestyle,
    /// Exactly five win. A longer row is legal and does nothing.
    ExactFive,
    /// White wins with five or more. Black needs exactly five, and may not otherwise make an
    /// overline, a double four or a double three.
    Renju,
    /// Five win unless opposing stones touch both ends. Six or more always win.
    Caro,
    /// Exactly five win, unless opposing stones touch both ends.
    CaroExact,
}

/// An unbroken row of one colour: all that a rule looks at to decide a win.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub length: usize,
    /// Opposing stones touch both ends. The edge and dead stones do not count.
    pub boxed_in: bool,
}

impl Rule {
    pub(crate) const ALL: [Self; 5] =
        [Self::Freestyle, Self::ExactFive, Self::Renju, Self::Caro, Self::CaroExact];

    /// Its number in the Gomocup protocol, and in SGF's `RU`.
    pub fn number(self) -> u8 {
        match self {
            Self::Freestyle => 0,
            Self::ExactFive => 1,
            Self::Renju => 4,
            Self::Caro => 8,
            Self::CaroExact => 9,
        }
    }

    /// The rule whose [number](Self::number) this is.
    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.number() == number)
    }

    /// The number is a set of bits, and some programs add that of "exactly five" to Renju's.
    pub(crate) fn from_loose_number(number: u8) -> Option<Self> {
        Self::from_number(if number == 5 { Self::Renju.number() } else { number })
    }

    /// The one definition of a win. The referee and the pattern tables both derive from it.
    pub(crate) fn wins(self, colour: Colour, row: Row) -> bool {
        match row.length {
            ..5 => false,
            5 => !(row.boxed_in && self.allows_boxing_in()),
            _ => match self {
                Self::Freestyle | Self::Caro => true,
                Self::ExactFive | Self::CaroExact => false,
                Self::Renju => colour == Colour::White,
            },
        }
    }

    /// Whether `colour` has forbidden moves.
    #[inline]
    pub(crate) fn restricts(self, colour: Colour) -> bool {
        self == Self::Renju && colour == Colour::Black
    }

    /// Whether a player may decline to move. Gomocup has no such move, but a proof must allow for it.
    #[cfg(feature = "files")]
    pub(crate) fn allows_passing(self) -> bool {
        self == Self::Renju
    }

    /// Whether stones on both ends cancel a five.
    #[inline]
    pub(crate) fn allows_boxing_in(self) -> bool {
        matches!(self, Self::Caro | Self::CaroExact)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Freestyle => "Freestyle",
            Self::ExactFive => "Exact Five",
            Self::Renju => "Renju",
            Self::Caro => "Caro",
            Self::CaroExact => "Caro Exact",
        })
    }
}
