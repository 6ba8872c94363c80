//! The part of a book that a command works on, and a walk along its stored lines.

use anyhow::Result;

use super::{Book, Key, scratch::Scratch};
use crate::game::{Point, Position, Rule, Symmetry, Variant, Verdict};

pub enum Part {
    /// All positions, or only those of this rule or size.
    All { rule: Option<Rule>, size: Option<u8> },
    /// A position and all that follow it.
    After(Box<Position>),
}

impl Part {
    pub(super) fn includes(&self, variant: Variant) -> bool {
        match self {
            Self::All { rule, size } => {
                rule.is_none_or(|it| it == variant.rule) && size.is_none_or(|it| it == variant.size)
            }
            Self::After(start) => Variant::of(start) == variant,
        }
    }
}

impl Book {
    /// Visits each position that legal moves reach in `part`, after all that follow it, for as long
    /// as `visit` says so. Positions are as game files have them, and `visit` may change the book.
    pub(super) fn walk(
        &self,
        part: &Part,
        mut visit: impl FnMut(&Position) -> Result<bool>,
    ) -> Result<()> {
        let (book, entered) = (self.seen(Symmetry::IDENTITY), Scratch::new()?);
        let enter = |position: Position, path: &mut Vec<(Position, Vec<Option<Point>>)>| {
            if entered.insert(&Key::of(&position).0.to_string(), "")?
                && let Some(entry) = book.entry(&position)?
            {
                path.push((position, entry.moves.into_iter().rev().collect()));
            }
            anyhow::Ok(())
        };
        for start in self.starts_of(part)? {
            let mut path = Vec::new();
            enter(start?, &mut path)?;
            while let Some((position, moves)) = path.last_mut() {
                let Some(point) = moves.pop() else {
                    if !visit(position)? {
                        return Ok(());
                    }
                    path.pop();
                    continue;
                };
                if !is_forbidden(position, point) {
                    enter(position.after(point)?, &mut path)?;
                }
            }
        }
        Ok(())
    }

    fn starts_of<'a>(
        &self,
        part: &'a Part,
    ) -> Result<Box<dyn Iterator<Item = Result<Position>> + 'a>> {
        if let Part::After(start) = part {
            return Ok(Box::new([Ok(self.view.image(start))].into_iter()));
        }
        let boards = self.variants()?.into_iter().map(|variant| Ok(variant.empty()?));
        let set_up = self.store.starts()?.into_iter().map(|key| key.position());
        let is_left_out = |start: &Position| !part.includes(Variant::of(start));
        Ok(Box::new(boards.chain(set_up).filter(move |it| !it.as_ref().is_ok_and(is_left_out))))
    }
}

pub(super) fn is_forbidden(position: &Position, point: Option<Point>) -> bool {
    matches!(point.map(|it| position.judge(it)), Some(Ok(Verdict::Forbidden(_))))
}
