//! RenLib's `.pos`: the number of moves and then each move, a byte each, on 15x15.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{builder::TreeBuilder, tree::GameTree};
use crate::game::{Colour, Move, Point};

const SIZE: u8 = 15;
const PASS: u8 = 0xf0;

/// The format has no mark, so only a game that is sound counts as one.
pub fn is_pos(bytes: &[u8]) -> bool {
    let Some((&count, moves)) = bytes.split_first() else { return false };
    let mut seen = BTreeSet::new();
    let is_sound = |&at: &u8| at == PASS || (at < SIZE * SIZE && seen.insert(at));
    usize::from(count) == moves.len() && moves.iter().all(is_sound)
}

/// For bytes that pass [`is_pos`].
pub fn read(bytes: &[u8], mut tree: TreeBuilder) -> Result<GameTree> {
    tree.open()?;
    tree.root(0)?;
    tree.property("SZ", &SIZE.to_string())?;
    for (&at, colour) in bytes[1..].iter().zip(Colour::BOTH.into_iter().cycle()) {
        let point = (at != PASS).then(|| Point::new(at % SIZE, at / SIZE));
        tree.node(0, Some(Move { colour, point }))?;
    }
    tree.finish()
}
