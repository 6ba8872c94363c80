//! The moves at the root, and what is known of each.

use std::cmp::Reverse;

use super::{Score, picker::Pick, searcher::Searcher};
use crate::{
    patterns::Cell,
    threats::{self, Outlook},
};

#[derive(Clone, Copy)]
pub struct RootMove {
    pub pick: Pick,
    /// The move is proved to lose at least this fast.
    pub loss: Option<Score>,
}

/// Best first, as far as is known.
pub struct RootMoves {
    pub moves: Vec<RootMove>,
    pub defending: bool,
}

impl RootMoves {
    /// The moves that may hold. If none does, those that put up a fight, or else all legal ones.
    /// It is empty only if Black has nothing but forbidden points.
    pub fn new(searcher: &mut Searcher) -> Self {
        let unproved = |pick| RootMove { pick, loss: None };
        let (defences, plies_otherwise) = match threats::outlook(&searcher.board) {
            Outlook::Block(blocks) => {
                let moves = blocks.iter().map(|cell| unproved(Pick { cell, gap: 0 })).collect();
                return Self { moves, defending: true };
            }
            Outlook::Lost => (None, Some(2)),
            Outlook::Win(_) | Outlook::Open => {
                let defences = threats::defences(&searcher.board);
                let plies_otherwise = defences.as_ref().map(|d| d.plies_otherwise.into());
                (defences, plies_otherwise)
            }
        };
        let mut list = |defences| searcher.all_picks(defences).into_iter();
        let mut moves: Vec<_> = defences.iter().flat_map(|d| list(Some(d))).map(unproved).collect();
        if moves.is_empty() {
            let loss = plies_otherwise.map(Score::loss_in);
            moves = list(None).map(|pick| RootMove { pick, loss }).collect();
            if loss.is_some() {
                // All lose equally fast, but after a block the opponent must still find the win.
                let board = &searcher.board;
                let denied = |cell| board.combination(cell, !board.to_move()).threat();
                moves.sort_by_key(|root| Reverse(denied(root.pick.cell)));
            }
        }
        Self { moves, defending: plies_otherwise.is_some() }
    }

    /// The moves not proved to lose, best first.
    pub fn standing(&self) -> impl Iterator<Item = Cell> {
        self.moves.iter().filter(|root| root.loss.is_none()).map(|root| root.pick.cell)
    }

    pub fn loss_of(&self, cell: Cell) -> Option<Score> {
        self.moves.iter().find(|root| root.pick.cell == cell)?.loss
    }

    pub fn refute(&mut self, cell: Cell, loss: Score) {
        if let Some(root) = self.moves.iter_mut().find(|root| root.pick.cell == cell) {
            root.loss = Some(root.loss.map_or(loss, |known| known.min(loss)));
        }
    }

    /// Moves the move at `index` to the front. It has shown that it deserves no reduction.
    pub fn promote(&mut self, index: usize) {
        self.moves[index].pick.gap = 0;
        self.moves[..=index].rotate_right(1);
    }

    /// The best move still standing, or else the one that loses most slowly, with its loss.
    pub fn safest(&self) -> Option<RootMove> {
        self.moves.iter().rev().max_by_key(|root| root.loss.unwrap_or(Score::INFINITE)).copied()
    }
}
