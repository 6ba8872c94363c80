//! Where a file or another book differs from the book, and how that is settled and told.

use std::{fmt, mem::discriminant};

use super::{
    Claim, Entry, Value,
    notation::{figure, rounded, spelt},
};

/// It prints as a sentence without its full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The position, or the point of a label in it.
    pub place: String,
    pub outcome: Outcome,
}

/// Values are as the label on the move that leads to the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Replaced {
        old: String,
        new: String,
    },
    /// The book's stays.
    Kept {
        old: String,
        new: String,
    },
    /// One file says both, and the first counts.
    Repeated {
        first: String,
        later: String,
    },
    /// The claim is stored, but the proof is what counts.
    Disproved {
        proof: String,
        claim: String,
    },
    CommentsJoined,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.place)?;
        match &self.outcome {
            Outcome::Replaced { old, new } => write!(f, "{new} replaces the book's {old}"),
            Outcome::Kept { old, new } => {
                write!(f, "the book's {old} stays, and {new} is left out")
            }
            Outcome::Repeated { first, later } => {
                write!(f, "the file says {first} first, so its {later} is left out")
            }
            Outcome::Disproved { proof, claim } => {
                write!(f, "{claim} is claimed, but {proof} is proved and stays")
            }
            Outcome::CommentsJoined => f.write_str("different comments are joined"),
        }
    }
}

/// Which of two that differ stays.
#[derive(Clone, Copy)]
pub(super) enum Precedence {
    Book,
    Newcomer,
    /// Both are from the same file.
    First,
}

impl Precedence {
    fn outcome(self, old: String, new: String) -> Outcome {
        match self {
            Self::Book => Outcome::Kept { old, new },
            Self::Newcomer => Outcome::Replaced { old, new },
            Self::First => Outcome::Repeated { first: old, later: new },
        }
    }

    /// An empty label is none.
    pub fn settle_label(self, old: &mut String, new: String) -> Option<Outcome> {
        let differs = !old.is_empty() && *old != new;
        let outcome = differs.then(|| self.outcome(format!("label {old}"), format!("label {new}")));
        if old.is_empty() || matches!(self, Self::Newcomer) {
            *old = new;
        }
        outcome
    }

    /// A claim does not differ from its own figure or its bare result, which only say less.
    pub fn settle_claim(self, old: &mut Claim, new: Claim) -> Option<Outcome> {
        let covers = |one: Claim, other| {
            let bare = Claim { result: one.result, ..Claim::default() };
            [Claim::default(), bare, rounded(one), one].contains(&other)
        };
        if covers(*old, new) {
            return None;
        }
        let outcome = (!covers(new, *old)).then(|| self.outcome(spelt(*old), spelt(new)));
        if outcome.is_none() || matches!(self, Self::Newcomer) {
            *old = new;
        }
        outcome
    }
}

/// If the entry has a proof of another result than the one that `claim` names.
pub(super) fn disproof(entry: &Entry, claim: Claim) -> Option<Outcome> {
    let is_other =
        |proof: &Value| claim.result.is_some_and(|it| discriminant(&it) != discriminant(proof));
    let proof = figure(entry.proved().filter(is_other)?.into())?;
    Some(Outcome::Disproved { proof, claim: spelt(claim) })
}
