//! Renju's offers in a book: Black names several fifth moves, and White keeps the worst of them.

use std::{cmp::Reverse, collections::HashSet};

use anyhow::Result;

use super::{Book, SearchResult, Value, minimax::Node};
use crate::game::{Position, offer_shape};

/// Black's fifth move follows so many stones.
pub const STONES_BEFORE_OFFERS: usize = 4;

impl Book {
    /// The best `count` fifth moves of which no two are symmetrical, best first, or as many as the
    /// book has. Each line starts with its move.
    pub fn offers(&self, four: &Position, count: u8) -> Result<Vec<SearchResult>> {
        let entry = self.entry(four)?.unwrap_or_default();
        let mut moves = Node::new(four, &entry, |next| self.entry(next))?.moves;
        moves.sort_by_key(|it| Reverse(it.value.rank()));
        let mut shapes = HashSet::new();
        moves.retain(|it| shapes.insert(offer_shape(four, it.line[0])));
        moves.truncate(count.into());
        Ok(moves)
    }

    /// How the side to move stands after three or four stones, if `count` offers are due. It is
    /// `None` until the book has so many.
    pub fn value_with_offers(
        &self,
        position: &Position,
        count: u8,
    ) -> Result<Option<SearchResult>> {
        if position.occupied().len() >= STONES_BEFORE_OFFERS {
            return Ok(self.offers(position, count)?.into_iter().nth(usize::from(count) - 1));
        }
        let mut fourths = Vec::new();
        for point in self.entry(position)?.unwrap_or_default().links {
            let kept = self.value_with_offers(&position.after(Some(point))?, count)?;
            fourths.extend(kept.map(|it| it.before(point)));
        }
        // That some fourth moves lose is no proof that all do.
        fourths.retain(|it| !matches!(it.value, Value::Loss(_)));
        Ok(fourths.into_iter().max_by_key(|it| it.value.rank()))
    }
}
