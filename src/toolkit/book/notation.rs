//! How a game file holds what a book knows, beyond moves, labels and comments.
//!
//! A value is a label on its move. What a label cannot say is a [`Remark`], which is a line of the
//! comment, since every format has those. A user's text that would read as either gets an apostrophe
//! before it, so that every text comes back as it was.

use std::fmt;

use super::{Claim, Value};

const ESCAPE: char = '\'';
const GOES_ON: &str = "Shisan: this line goes on at ";
const VALUE: &str = "Shisan: value ";

pub enum Remark {
    /// Where the file has the same position, with all that follows it.
    GoesOn(String),
    Value(Claim),
}

pub enum Label<'a> {
    /// Of the position after the move.
    Value(Claim),
    Text(&'a str),
}

impl Remark {
    fn read(line: &str) -> Option<Self> {
        if let Some(place) = line.strip_prefix(GOES_ON) {
            return Some(Self::GoesOn(place.into()));
        }
        read_claim(line.strip_prefix(VALUE)?).map(Self::Value)
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GoesOn(place) => write!(f, "{GOES_ON}{place}"),
            Self::Value(claim) => write!(f, "{VALUE}{}", spelt(*claim)),
        }
    }
}

/// The claim's figure, and the numbers that the figure does not give.
pub fn spelt(claim: Claim) -> String {
    let score = claim.score.filter(|_| claim.score != rounded(claim).score);
    let numbers =
        [score.map(|it| format!("score {it}")), claim.depth.map(|it| format!("depth {it}"))];
    Vec::from_iter([figure(claim)].into_iter().chain(numbers).flatten()).join(" ")
}

/// The inverse of [`spelt`].
pub fn read_claim(text: &str) -> Option<Claim> {
    let (mut words, mut claim) = (text.split_whitespace(), Claim::default());
    while let Some(word) = words.next() {
        match word {
            "score" => claim.score = Some(words.next()?.parse().ok()?),
            "depth" => claim.depth = Some(words.next()?.parse().ok()?),
            _ => claim = claim_of(word)?,
        }
    }
    (claim != Claim::default()).then_some(claim)
}

/// The label on a move to a position with this claim.
pub fn figure(claim: Claim) -> Option<String> {
    Some(claim.value()?.before().figure().to_uppercase())
}

/// What is left of a claim in its [`figure`].
pub fn rounded(claim: Claim) -> Claim {
    figure(claim).and_then(|it| claim_of(&it)).unwrap_or_default()
}

fn claim_of(figure: &str) -> Option<Claim> {
    Some(Value::of_figure(figure)?.after().into())
}

pub fn write_label(text: &str) -> String {
    escaped(text, claim_of)
}

pub fn read_label(text: &str) -> Label<'_> {
    claim_of(text).map_or_else(|| Label::Text(unescaped(text, claim_of)), Label::Value)
}

pub fn write_comment(text: &str, remark: Option<Remark>) -> String {
    let lines = text.split('\n').filter(|_| !text.is_empty()).map(|it| escaped(it, Remark::read));
    Vec::from_iter(lines.chain(remark.map(|it| it.to_string()))).join("\n")
}

/// The user's text, and the last value among the remarks.
pub fn read_comment(comment: &str) -> (String, Option<Claim>) {
    let (mut text, mut claim) = (String::new(), None);
    for line in comment.split('\n') {
        match Remark::read(line) {
            Some(Remark::Value(value)) => claim = Some(value),
            Some(Remark::GoesOn(_)) => {}
            None => text.extend([unescaped(line, Remark::read), "\n"]),
        }
    }
    text.pop();
    (text, claim)
}

fn escaped<T>(text: &str, read: fn(&str) -> Option<T>) -> String {
    let escape = read(text.trim_start_matches(ESCAPE)).map(|_| ESCAPE);
    escape.into_iter().chain(text.chars()).collect()
}

fn unescaped<T>(text: &str, read: fn(&str) -> Option<T>) -> &str {
    let is_escaped = |rest: &&str| read(rest.trim_start_matches(ESCAPE)).is_some();
    text.strip_prefix(ESCAPE).filter(is_escaped).unwrap_or(text)
}
