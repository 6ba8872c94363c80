//! How a game file holds what a book knows, beyond moves, labels and comments.
//!
//! A value is a label on its move. What a label cannot say is a [`Remark`], which is a line of the
//! comment, since every format has those. A user's text that would read as either gets an apostrophe
//! before it, so that every text comes back as it was.

use std::{collections::BTreeMap, fmt};

use super::{Claim, Value};
use crate::{
    formats::rapfi::Bound,
    game::{Point, Rows},
};

const ESCAPE: char = '\'';
const GOES_ON: &str = "Shisan: this line goes on at ";
const VALUE: &str = "Shisan: value ";
pub const BOUNDS: [(&str, Bound); 3] =
    [("upper", Bound::Upper), ("lower", Bound::Lower), ("unknown", Bound::Unknown)];
/// The labels by which libraries say that a move wins or loses, and the figures that say the same.
const VERDICTS: [(&str, &str); 2] = [("a", "W*"), ("c", "L*")];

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
    pub fn goes_on(line: &str, rows: Rows, is_turned: bool) -> Self {
        let turned = if is_turned { ", turned or mirrored" } else { "" };
        Self::GoesOn(format!("{line} (rows from the {rows}){turned}"))
    }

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

/// The claim's figure, and what the figure does not give.
pub fn spelt(claim: Claim) -> String {
    let score = claim.score.filter(|_| claim.score != rounded(claim).score);
    let words = [
        figure(claim),
        score.map(|it| format!("score {it}")),
        BOUNDS.iter().find(|it| it.1 == claim.bound).map(|it| format!("bound {}", it.0)),
        claim.depth.map(|it| format!("depth {it}")),
        claim.mark.map(|it| format!("mark {it}")),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(" ")
}

/// The inverse of [`spelt`].
pub fn read_claim(text: &str) -> Option<Claim> {
    let (mut words, mut claim) = (text.split_whitespace(), Claim::default());
    while let Some(word) = words.next() {
        match word {
            "score" => claim.score = Some(words.next()?.parse().ok()?),
            "depth" => claim.depth = Some(words.next()?.parse().ok()?),
            "bound" => {
                claim.bound = words.next().and_then(|name| BOUNDS.iter().find(|it| it.0 == name))?.1
            }
            "mark" => claim.mark = Some(words.next()?.parse().ok().filter(char::is_ascii_graphic)?),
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

/// The figure for a library's `a` or `c`.
pub fn verdict(label: &str) -> Option<&'static str> {
    VERDICTS.into_iter().find(|it| it.0 == label).map(|it| it.1)
}

/// Whether the letters among a position's labels only name its moves, and are no [`verdict`]s.
pub fn names_moves<'a>(mut labels: impl Iterator<Item = &'a str>) -> bool {
    labels.any(|label| label == "b")
}

/// What a label would claim in a library.
pub fn label_claim(label: &str) -> Option<Claim> {
    claim_of(verdict(label).unwrap_or(label))
}

pub fn write_label(text: &str) -> String {
    escaped(text, label_claim)
}

/// Of one position.
pub fn write_labels(labels: &BTreeMap<Point, String>) -> BTreeMap<Point, String> {
    let are_names = names_moves(labels.values().map(String::as_str));
    let write = |text: &String| match are_names && verdict(text).is_some() {
        true => text.clone(),
        false => write_label(text),
    };
    labels.iter().map(|(&point, text)| (point, write(text))).collect()
}

pub fn read_label(text: &str) -> Label<'_> {
    claim_of(text).map_or_else(|| Label::Text(unescaped(text, label_claim)), Label::Value)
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
