//! Which moves of a game a review looks at, and which of those their player answers for.

use crate::formats::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    /// How many moves at the start are not searched at all.
    pub skipped: usize,
    /// How many moves at the start the players were given.
    given: usize,
    /// How many moves at the start came before the last chance to swap.
    balanced: usize,
}

/// Why a move gets no remark, however weak it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excuse {
    Prescribed,
    Balancing,
}

impl Scope {
    /// The whole game, with the excuses that its file shows.
    pub fn of(record: &Record) -> Self {
        // Managers write no time for the opening that they lay.
        let untimed = record.moves.iter().position(|it| it.ms > 0);
        let given = record.given.or(untimed).unwrap_or(0);
        Self { skipped: 0, given, balanced: record.negotiated }
    }

    /// For the move with this index.
    pub fn excuse(&self, index: usize) -> Option<Excuse> {
        let prescribed = (index < self.given).then_some(Excuse::Prescribed);
        prescribed.or((index < self.balanced).then_some(Excuse::Balancing))
    }
}

impl Excuse {
    /// For scripts, and for people.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Prescribed => ("prescribed", "prescribed"),
            Self::Balancing => ("balancing", "made to balance"),
        }
    }
}
