//! Which moves of a game a review looks at, and which of those their player answers for.

use crate::{
    formats::{Record, opening_rule_named},
    game::{Game, OpeningRule, Rule, StandardOpening},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    /// How many moves at the start are not searched at all.
    pub skipped: usize,
    /// How many moves at the start the players were given.
    given: usize,
    /// How many moves at the start led up to the last swap or offer.
    balanced: usize,
    opening: Option<OpeningRule>,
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
        let opening = record.rule_name.as_deref().and_then(opening_rule_named);
        // Few files name their opening rule, but each of Renju's has a swap after these three moves.
        let is_standard = |game: Game| StandardOpening::of(&game).is_some();
        let is_renju_opening =
            record.variant.rule == Rule::Renju && record.game().is_ok_and(is_standard);
        let shown = record.negotiated.max(if is_renju_opening { 3 } else { 0 });
        // An opening rule starts from the empty board.
        let opening = opening.filter(|_| record.setup.is_empty());
        let balanced = match opening {
            // The colours were chosen without a fourth and a fifth stone.
            Some(OpeningRule::Swap2) if record.negotiated == 3 => 3,
            _ => opening.map_or(shown, OpeningRule::opening_moves),
        };
        Self { skipped: 0, given, balanced, opening }
    }

    /// For the move with this index.
    pub fn excuse(&self, index: usize) -> Option<Excuse> {
        match self.opening {
            _ if index < self.given => Some(Excuse::Prescribed),
            // Nobody swaps here, and only Black's stones are confined.
            Some(OpeningRule::Pro | OpeningRule::LongPro) => {
                (index < self.balanced && index.is_multiple_of(2)).then_some(Excuse::Prescribed)
            }
            _ => (index < self.balanced).then_some(Excuse::Balancing),
        }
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
