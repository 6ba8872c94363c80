//! The moves at the root, and what is known of each.

use std::cmp::Reverse;

use super::{Score, moves::Pick, searcher::Searcher};
use crate::engine::{
    patterns::{Cell, CellSet, Threat},
    threats::{self, Defences, StaticTactics},
};

#[derive(Clone, Copy)]
pub struct RootMove {
    pub pick: Pick,
    /// The move is proved to lose at least this fast.
    pub loss: Option<Score>,
    /// Its score in the last pass over the root, and whether that is exact or an upper bound.
    pub result: Option<(Score, bool)>,
    /// What all its searches have taken.
    pub nodes: u64,
}

/// Best first, as far as is known.
#[derive(Clone)]
pub struct RootMoves {
    pub moves: Vec<RootMove>,
    pub defending: bool,
}

impl RootMoves {
    /// The moves that may hold. If none does, those that put up a fight, or else all legal ones.
    /// Of moves that mirror each other there is one.
    /// It is empty only if every point is forbidden or blocked.
    pub fn new(searcher: &mut Searcher) -> Self {
        let (board, options) = (&searcher.board, searcher.options);
        let (us, static_tactics) = (board.to_move(), threats::static_tactics(board));
        let only = |cells| Some(Defences { cells, plies_otherwise: 2 });
        let defences = match static_tactics {
            StaticTactics::Block(blocks) => only(blocks.iter().collect()),
            StaticTactics::Lost => only(CellSet::default()),
            // Only analysis gets here with a five to make, and then every move is of interest.
            StaticTactics::Win(win) if win.plies == 1 => None,
            StaticTactics::Win(_) | StaticTactics::Open => threats::defences(board),
        };
        let list = |picks: Vec<Pick>, loss| {
            let mut taken = options.blocked.clone();
            let allowed = picks.into_iter().filter_map(|pick| {
                let cell = options.representative(pick.cell);
                let is_new = !taken.contains(cell);
                taken.insert(cell);
                is_new.then_some(Pick { cell, ..pick })
            });
            Vec::from_iter(allowed.map(|pick| RootMove { pick, loss, result: None, nodes: 0 }))
        };
        let mut moves = list(searcher.all_picks(defences.as_ref()), None);
        if moves.is_empty() {
            let loss = defences.as_ref().map(|d| Score::loss_in(d.plies_otherwise.into()));
            moves = list(searcher.all_picks(None), loss);
            // All lose equally fast, but after a block the opponent must still find the win.
            moves.sort_by_key(|root| {
                Reverse(searcher.board.combination(root.pick.cell, !us).threat())
            });
        }
        if let StaticTactics::Win(_) = static_tactics {
            // The move scores know nothing of won positions.
            let threat = |root: &RootMove| searcher.board.combination(root.pick.cell, us).threat();
            moves.sort_by_key(|root| Reverse(threat(root)));
            moves
                .iter_mut()
                .filter(|root| threat(root) > Threat::None)
                .for_each(|root| root.pick.gap = 0);
        }
        if searcher.board.near_cells().is_empty() {
            // Nor do they tell the points of an empty board apart: start from its middle.
            let points = Vec::from_iter(searcher.board.empty_cells().iter().map(Cell::point));
            moves.sort_by_cached_key(|root| {
                let from = root.pick.cell.point();
                points.iter().map(|&point| u32::from(from.distance(point))).sum::<u32>()
            });
            moves.iter_mut().for_each(|root| root.pick.gap = 0);
        }
        Self { moves, defending: defences.is_some() }
    }

    /// The moves not proved to lose, best first.
    pub fn standing(&self) -> impl Iterator<Item = Cell> {
        self.moves.iter().filter(|root| root.loss.is_none()).map(|root| root.pick.cell)
    }

    pub fn lost(&self) -> impl Iterator<Item = Cell> {
        self.moves.iter().filter(|root| root.loss.is_some()).map(|root| root.pick.cell)
    }

    /// The percentage of the nodes that went to other moves than `cell`.
    pub fn effort_beside(&self, cell: Cell) -> i32 {
        let all: u64 = self.moves.iter().map(|root| root.nodes).sum();
        let others = self.moves.iter().filter(|root| root.pick.cell != cell);
        (100 * others.map(|root| root.nodes).sum::<u64>() / all.max(1)) as i32
    }

    /// The others' gaps then count from the best of them.
    pub fn remove(&mut self, cell: Cell) {
        self.moves.retain(|root| root.pick.cell != cell);
        let least = self.moves.iter().map(|root| root.pick.gap).min().unwrap_or(0);
        self.moves.iter_mut().for_each(|root| root.pick.gap -= least);
    }

    pub fn promote_cell(&mut self, cell: Cell) {
        if let Some(index) = self.moves.iter().position(|root| root.pick.cell == cell) {
            self.promote(index);
        }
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
