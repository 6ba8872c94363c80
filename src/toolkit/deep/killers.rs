//! What has won before with the same attacking stones.
//!
//! Most lemmas differ from a neighbour by one far stone of the defender, so the same move and the same
//! trees win again. Trying one of them costs a small part of a search.

use ahash::AHashMap;

use crate::{
    game::{Bitboards, Point, Position},
    proof::{Points, ProofStep},
};

/// How many are kept under one key.
const KEPT: usize = 4;
/// What a key and its list take besides.
const ENTRY_BYTES: usize = 400;

/// The attacker's stones, and the defender's last move or pass.
type Key = (Points, Option<Point>);

/// Killer moves for lemmas, or killer trees for replies. All is forgotten once `MAX_BYTES` are learnt.
#[derive(Default)]
pub struct Killers<const MAX_BYTES: usize> {
    lists: AHashMap<Key, List>,
    bytes: usize,
}

#[derive(Default)]
struct List {
    /// The smallest first, and of two as small the one that won last.
    killers: Vec<Vec<ProofStep>>,
    wins: u32,
}

impl<const MAX_BYTES: usize> Killers<MAX_BYTES> {
    /// The attacker is to move in `position`.
    pub fn get(&self, position: &Position, reply: Option<Point>) -> &[Vec<ProofStep>] {
        self.lists.get(&key(position, reply)).map_or(&[], |list| &list.killers)
    }

    /// Counts a win by a killer, and says whether to look for a smaller one. The first may have been
    /// made for a harder position. The more it is used, the more a search repays.
    pub fn count_win(&mut self, position: &Position, reply: Option<Point>) -> bool {
        let list = self.lists.entry(key(position, reply)).or_default();
        list.wins += 1;
        list.wins > 1 && list.wins.is_power_of_two()
    }

    pub fn learn(&mut self, position: &Position, reply: Option<Point>, steps: &[ProofStep]) {
        if self.bytes > MAX_BYTES {
            *self = Self::default();
        }
        let list = &mut self.lists.entry(key(position, reply)).or_default().killers;
        let count = list.len();
        list.retain(|known| known != steps);
        if list.len() == count {
            self.bytes += ENTRY_BYTES + size_of_val(steps);
        }
        list.truncate(KEPT - 1);
        list.insert(list.partition_point(|known| known.len() < steps.len()), steps.to_vec());
    }
}

fn key(position: &Position, reply: Option<Point>) -> Key {
    let stones = Bitboards::of(position, |point| point);
    (Points(stones.rows(position.to_move())), reply)
}
