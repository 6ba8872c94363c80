use super::Colour;

/// What wins, and what is forbidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    /// Whether stones on both ends cancel a five.
    #[inline]
    pub(crate) fn allows_boxing_in(self) -> bool {
        matches!(self, Self::Caro | Self::CaroExact)
    }
}
