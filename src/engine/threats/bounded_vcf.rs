//! Victory by continuous fours within a given length, by trying every order of the fours.
//!
//! [`Fours`](super::Fours) is far quicker to find some win, but cannot be held to a distance.

use std::cmp::Reverse;

use super::{StaticTactics, static_tactics};
use crate::engine::patterns::{Board, Cell, Threat};

const DEAD_ENDS: usize = 1 << 14;

/// The length and the longest line of a win within `plies`, which may end in any static win. `hints`
/// are tried first. It gives up once `pause`, given the node count, holds.
pub fn bounded_vcf(
    board: Board,
    plies: u32,
    hints: &[Cell],
    pause: &mut dyn FnMut(u64) -> bool,
) -> Option<(u32, Vec<Cell>)> {
    let mut search = BoundedVcf { board, hints, dead_ends: vec![0; DEAD_ENDS], pause };
    let (plies, mut line) = search.attack(plies)?;
    line.reverse();
    Some((plies, line))
}

struct BoundedVcf<'a> {
    board: Board,
    hints: &'a [Cell],
    /// A position's stones tell how many plies are left, so its key is all that is needed.
    dead_ends: Vec<u64>,
    /// Once it holds, it goes on holding.
    pause: &'a mut dyn FnMut(u64) -> bool,
}

/// The length of a win, and its longest line, last move first.
type Found = Option<(u32, Vec<Cell>)>;

impl BoundedVcf<'_> {
    fn attack(&mut self, plies: u32) -> Found {
        let (board, us, key) = (&self.board, self.board.to_move(), self.board.key());
        let slot = key as usize % DEAD_ENDS;
        let mut fours: Vec<Cell> = match static_tactics(board) {
            StaticTactics::Win(win) if u32::from(win.plies) <= plies => {
                return Some((win.plies.into(), vec![win.first]));
            }
            _ if self.dead_ends[slot] == key => return None,
            StaticTactics::Block(blocks) if plies >= 3 => {
                let is_four = |&cell: &Cell| board.combination(cell, us).threat() >= Threat::Four;
                blocks.iter().filter(is_four).collect()
            }
            // The static tactics know every win in three plies.
            StaticTactics::Open if plies >= 5 => board.fours(us).collect(),
            _ => return None,
        };
        fours.sort_by_key(|&cell| {
            let strength: u8 = board.shapes(cell, us).to_array().map(|it| it as u8).iter().sum();
            let hinted = self.hints.iter().position(|&hint| hint == cell);
            (hinted.unwrap_or(usize::MAX), Reverse(strength))
        });
        let found = fours.into_iter().find_map(|four| self.try_four(four, plies));
        if found.is_none() {
            self.dead_ends[slot] = key;
        }
        found
    }

    fn try_four(&mut self, four: Cell, plies: u32) -> Found {
        if (self.pause)(self.board.nodes()) || self.board.is_forbidden(four) {
            return None;
        }
        self.board.play(four);
        let found = match static_tactics(&self.board) {
            StaticTactics::Lost => Some((1, Vec::new())),
            StaticTactics::Block(blocks) => {
                blocks.iter().try_fold((0, Vec::new()), |longest, block| {
                    self.board.play(block);
                    let found = self.attack(plies - 2);
                    self.board.undo();
                    found.map(|(plies, line)| longest.max((plies, [line, vec![block]].concat())))
                })
            }
            StaticTactics::Win(_) | StaticTactics::Open => None,
        };
        self.board.undo();
        found.map(|(plies, line)| (plies + 2, [line, vec![four]].concat()))
    }
}
