//! RenLib's `.pos`: the number of moves and then each move, a byte each, on 15x15.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{builder::TreeBuilder, encoding::is_line_end, tree::GameTree};
use crate::game::{Colour, Move, Point};

const SIZE: u8 = 15;
const PASS: u8 = 0xf0;

/// The format has no mark, so only a game that is sound counts as one.
pub fn is_pos(bytes: &[u8]) -> bool {
    let Some((moves, rest)) = moves(bytes) else { return false };
    let mut seen = BTreeSet::new();
    let is_sound = |&at: &u8| at == PASS || (at < SIZE * SIZE && seen.insert(at));
    is_line_end(rest) && moves.iter().all(is_sound)
}

/// The moves, and what follows them.
fn moves(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&count, rest) = bytes.split_first()?;
    rest.split_at_checked(count.into())
}

/// For bytes that pass [`is_pos`].
pub fn read(bytes: &[u8], mut tree: TreeBuilder) -> Result<GameTree> {
    tree.open()?;
    tree.root(0)?;
    tree.property("SZ", &SIZE.to_string())?;
    let (moves, _) = moves(bytes).unwrap_or_default();
    for (&at, colour) in moves.iter().zip(Colour::BOTH.into_iter().cycle()) {
        let point = (at != PASS).then(|| Point::new(at % SIZE, at / SIZE));
        tree.node(0, Some(Move { colour, point }))?;
    }
    tree.finish()
}
