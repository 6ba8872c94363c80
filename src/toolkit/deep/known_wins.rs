//! The wins that are known beforehand: the built-in strategies', and those that a book has proved.

use anyhow::Result;

use crate::{
    engine::api::strategy,
    game::{Point, Position},
    toolkit::book::{Book, OpenLemma, Value},
};

#[derive(Clone, Copy)]
pub struct KnownWins<'a> {
    pub book: Option<&'a Book>,
    /// Whether a known win counts as proved, or only tells which move to try.
    pub is_trusted: bool,
}

#[derive(Clone, Copy)]
pub struct KnownWin {
    pub first: Point,
    /// The five comes within this many moves of both sides, if that is known.
    pub plies: Option<u32>,
}

impl KnownWins<'_> {
    pub fn look_up(self, position: &Position) -> Result<Option<KnownWin>> {
        if let Some((first, plies)) = strategy::winning_move(position) {
            return Ok(Some(KnownWin { first, plies: Some(plies) }));
        }
        let entry = self.book.map(|book| book.entry(position)).transpose()?.flatten();
        Ok(entry.and_then(|entry| entry.finding).and_then(|finding| match finding.value {
            Value::Win(plies) => Some(KnownWin { first: *finding.line.first()?, plies }),
            _ => None,
        }))
    }

    /// Many look-ups are far quicker in one transaction.
    pub fn at_once<T>(self, look_ups: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.book {
            Some(book) => book.read(look_ups),
            None => look_ups(),
        }
    }

    /// What an earlier run had done without a win.
    pub fn open_lemma(self, position: &Position) -> Result<Option<OpenLemma>> {
        self.book.map_or(Ok(None), |book| book.open_lemma(position))
    }

    pub fn keep(self, position: &Position, win: KnownWin) -> Result<()> {
        self.book.map_or(Ok(()), |book| book.add_win(position, win.first, win.plies))
    }
}
