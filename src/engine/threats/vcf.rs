//! Victory by continuous fours: the quick search at the leaves.
//!
//! It follows only fours that build on each other, so it is cheap and misses some wins.
//! [`Fours`](super::Fours) tries them all.

use super::{StaticTactics, Win, static_tactics};
use crate::engine::patterns::{Board, Cell, Shape, Threat};

/// The most fours tried in one position.
const WIDTH: usize = 12;

/// Looks for a win by fours in about `budget` nodes. The static tactics must be [`StaticTactics::Open`].
#[inline]
pub fn vcf(board: &mut Board, budget: u64) -> Option<Win> {
    let last_node = board.nodes() + budget;
    Vcf { board, last_node }.try_fours(None)
}

struct Vcf<'a> {
    board: &'a mut Board,
    last_node: u64,
}

impl Vcf<'_> {
    #[inline]
    fn try_fours(&mut self, previous: Option<Cell>) -> Option<Win> {
        let mut fours = [Cell::NOWHERE; WIDTH];
        let mut count = 0;
        for cell in self.board.fours(self.board.to_move()) {
            if count < WIDTH && self.is_promising(cell, previous) {
                fours[count] = cell;
                count += 1;
            }
        }
        fours[..count].iter().find_map(|&four| self.try_four(four))
    }

    /// A four must leave something behind on another line, and grow out of the one before.
    #[inline]
    fn is_promising(&self, cell: Cell, previous: Option<Cell>) -> bool {
        let shapes = self.board.shapes(cell, self.board.to_move());
        let builds = shapes.count_at_least(Shape::SplitTwo) > 1;
        let follows = |previous| {
            let line = cell.steps_to(previous).map(|(direction, _)| shapes.along(direction));
            line.is_some_and(|shape| shape >= Shape::BlockedThree)
        };
        // In Renju even a plain four may push Black towards a foul.
        (builds || !self.board.suspects().is_empty()) && previous.is_none_or(follows)
    }

    fn try_four(&mut self, four: Cell) -> Option<Win> {
        if self.board.nodes() >= self.last_node || self.board.is_forbidden(four) {
            return None;
        }
        self.board.play(four);
        let plies = match static_tactics(self.board) {
            StaticTactics::Lost => Some(3),
            StaticTactics::Block(blocks) => blocks.iter().try_fold(0, |longest, block| {
                Some(longest.max(2 + self.after_block(four, block)?.plies))
            }),
            StaticTactics::Win(_) | StaticTactics::Open => None,
        };
        self.board.undo();
        plies.map(|plies| Win { first: four, plies })
    }

    fn after_block(&mut self, four: Cell, block: Cell) -> Option<Win> {
        self.board.play(block);
        let win = match static_tactics(self.board) {
            StaticTactics::Win(win) => Some(win),
            StaticTactics::Lost => None,
            // The block made a four. The attack goes on only if stopping it is a four as well.
            StaticTactics::Block(replies) => replies.iter().find_map(|reply| {
                let threat = self.board.combination(reply, self.board.to_move()).threat();
                (threat >= Threat::Four).then(|| self.try_four(reply))?
            }),
            StaticTactics::Open => self.try_fours(Some(four)),
        };
        self.board.undo();
        win
    }
}
