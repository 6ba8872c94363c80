//! What a file says of positions, gathered by position and then entered into the book.
//!
//! So each entry is read and written once, however many games pass through it, and all that a file
//! says of a position by different orders of moves comes together.

use std::{collections::BTreeMap, mem};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{
    Book, Claim, Conflict, Entry, Key,
    comment::JoinedComment,
    conflict::{Outcome, Precedence, disproof},
    notation::{self, Label, spelt},
    scratch::Scratch,
};
use crate::game::{Point, Position};

/// Points are as they are stored.
#[derive(Serialize, Deserialize)]
enum Said {
    Moves(Vec<Option<[u8; 2]>>),
    /// As the file has it. A value is stated for the position after the move as well.
    Label([u8; 2], String),
    /// Spelt as a remark.
    Claim(String),
    Comment(String),
    /// The file sets the position up.
    Start,
}

pub struct Statements<'a> {
    book: &'a Book,
    /// By the position's key, and then in the file's order. Each has its place, for conflicts.
    scratch: Scratch,
    count: u64,
}

/// An entry while the statements on its position are entered.
struct Draft {
    key: Key,
    old: Option<Entry>,
    entry: Entry,
    comment: JoinedComment,
    /// Where the file first has a comment that differs.
    joined_at: Option<String>,
    /// The file's own, each with its place.
    claim: (Claim, String),
    labels: BTreeMap<Point, (String, String)>,
}

impl<'a> Statements<'a> {
    /// Positions are as game files have them, whatever the book's view.
    pub fn new(book: &'a Book) -> Result<Self> {
        Ok(Self { book, scratch: Scratch::new()?, count: 0 })
    }

    /// The position is stored even if there are none.
    pub fn moves(&mut self, position: &Position, moves: &[Option<Point>]) -> Result<()> {
        self.add(position, String::new(), |turn| {
            Said::Moves(moves.iter().map(|point| point.map(turn)).collect())
        })
    }

    pub fn start(&mut self, position: &Position) -> Result<()> {
        self.add(position, String::new(), |_| Said::Start)
    }

    pub fn label(&mut self, position: &Position, point: Point, label: &str) -> Result<()> {
        let place = self.book.place(position, Some(point));
        self.add(position, place, |turn| Said::Label(turn(point), label.into()))
    }

    pub fn claim(&mut self, position: &Position, claim: Claim) -> Result<()> {
        self.add(position, self.book.place(position, None), |_| Said::Claim(spelt(claim)))
    }

    pub fn comment(&mut self, position: &Position, comment: String) -> Result<()> {
        self.add(position, self.book.place(position, None), |_| Said::Comment(comment))
    }

    fn add(
        &mut self,
        position: &Position,
        place: String,
        said: impl FnOnce(&dyn Fn(Point) -> [u8; 2]) -> Said,
    ) -> Result<()> {
        let (key, symmetry) = Key::of(position);
        let said = said(&|point| {
            let Point { x, y } = symmetry.apply(point, position.size());
            [x, y]
        });
        self.count += 1;
        let value = serde_json::to_string(&(place, said))?;
        self.scratch.insert(&format!("{key}\t{:010x}", self.count), &value).map(drop)
    }

    /// The file corrects the book. Within the file, what comes first counts.
    pub fn enter(self, mut progress: impl FnMut(), mut tell: impl FnMut(Conflict)) -> Result<()> {
        let mut tell = |place: &str, outcome: Option<Outcome>| {
            if let Some(outcome) = outcome {
                tell(Conflict { place: place.into(), outcome });
            }
        };
        let (book, mut current) = (self.book, None::<Draft>);
        book.store.write(|| {
            self.scratch.for_each(|key, value| {
                let key: Key = key.split('\t').next().unwrap_or_default().parse()?;
                if let Some(done) = current.take_if(|draft| draft.key != key) {
                    progress();
                    done.store(book, &mut tell)?;
                }
                let draft = match &mut current {
                    Some(draft) => draft,
                    None => current.insert(Draft::new(book, key)?),
                };
                let (place, said) = serde_json::from_str(value)?;
                draft.add(book, place, said, &mut tell)
            })?;
            current.map_or(Ok(()), |last| last.store(book, &mut tell))
        })
    }
}

impl Draft {
    fn new(book: &Book, key: Key) -> Result<Self> {
        let old = book.store.get(&key)?;
        let mut entry = old.clone().unwrap_or_default();
        let comment = JoinedComment::new(mem::take(&mut entry.comment));
        let (joined_at, claim, labels) = Default::default();
        Ok(Self { key, old, entry, comment, joined_at, claim, labels })
    }

    fn add(
        &mut self,
        book: &Book,
        place: String,
        said: Said,
        tell: &mut impl FnMut(&str, Option<Outcome>),
    ) -> Result<()> {
        let point = |[x, y]: [u8; 2]| Point::new(x, y);
        match said {
            Said::Start => book.store.add_start(&self.key)?,
            Said::Moves(moves) => {
                moves.into_iter().for_each(|it| self.entry.add_move(it.map(point)))
            }
            Said::Label(at, text) => match notation::read_label(&text) {
                Label::Text(text) => {
                    let first =
                        self.labels.entry(point(at)).or_insert((text.into(), place.clone()));
                    tell(&place, Precedence::First.settle_label(&mut first.0, text.into()));
                }
                // A label of the book's that reads as a value would hide the correction.
                Label::Value(claim) => {
                    let own = self.entry.labels.get(&point(at));
                    if let Some(own) = own.and_then(|it| notation::label_claim(it))
                        && let Some(old) = self.entry.labels.remove(&point(at))
                    {
                        let replaced =
                            Outcome::Replaced { old: format!("label {old}"), new: spelt(claim) };
                        tell(&place, (own != claim).then_some(replaced));
                    }
                }
            },
            Said::Claim(text) => {
                let claim = notation::read_claim(&text).context("a claim is damaged")?;
                tell(&place, Precedence::First.settle_claim(&mut self.claim.0, claim));
                if self.claim.1.is_empty() {
                    self.claim.1 = place;
                }
            }
            Said::Comment(text) if self.comment.add(&text) => {
                _ = self.joined_at.get_or_insert(place)
            }
            Said::Comment(_) => {}
        }
        Ok(())
    }

    fn store(self, book: &Book, tell: &mut impl FnMut(&str, Option<Outcome>)) -> Result<()> {
        let Self { key, old, mut entry, comment, joined_at, claim: (claim, place), labels } = self;
        tell(&place, Precedence::Newcomer.settle_claim(&mut entry.claim, claim));
        tell(&place, disproof(&entry, claim));
        for (point, (label, place)) in labels {
            tell(
                &place,
                Precedence::Newcomer.settle_label(entry.labels.entry(point).or_default(), label),
            );
        }
        joined_at.iter().for_each(|place| tell(place, Some(Outcome::CommentsJoined)));
        entry.comment = comment.into_text();
        book.store.put(&key, old.as_ref(), &entry)
    }
}
