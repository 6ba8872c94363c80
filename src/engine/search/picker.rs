//! Hands out a position's moves, most promising first, doing no more work than is asked for.

use super::{
    moves::{Pick, Ranked},
    policy_cache::TopMoves,
    searcher::Searcher,
};
use crate::engine::{
    patterns::{Cell, CellSet},
    threats::Defences,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    Generate,
    /// The moves within the widest gap.
    Likely,
    /// From here on, only while every move so far has lost.
    Unlikely,
    /// Those that were not listed at first.
    Rest,
}

pub struct Picker<'a> {
    stage: Stage,
    tt_move: Cell,
    defences: Option<&'a Defences>,
    widest_gap: i32,
    /// Only the top few moves are listed at first, and not all near cells or all defences.
    top_moves_only: bool,
    best_score: i32,
    /// This picker's part of the shared move list starts here.
    start: usize,
    /// The moves of the present stage that are still to come.
    next: usize,
    end: usize,
}

impl<'a> Picker<'a> {
    /// `tt_move` comes first, if it is a move here at all.
    #[inline]
    pub fn new(
        searcher: &Searcher,
        tt_move: Cell,
        defences: Option<&'a Defences>,
        widest_gap: i32,
        top_moves_only: bool,
    ) -> Self {
        let start = searcher.data.moves.len();
        Self {
            stage: Stage::TtMove,
            tt_move,
            defences,
            widest_gap,
            top_moves_only,
            best_score: 0,
            start,
            next: start,
            end: start,
        }
    }

    /// The next legal move. While `desperate`, no move that could hold is left out.
    #[inline]
    pub fn next(&mut self, searcher: &mut Searcher, desperate: bool) -> Option<Pick> {
        loop {
            let pick = self.next_empty(searcher, desperate)?;
            if !searcher.board.is_forbidden(pick.cell) {
                return Some(pick);
            }
        }
    }

    /// Gives the shared move list back to the parent.
    #[inline]
    pub fn finish(self, searcher: &mut Searcher) {
        searcher.data.moves.truncate(self.start);
    }

    #[inline]
    fn next_empty(&mut self, searcher: &mut Searcher, desperate: bool) -> Option<Pick> {
        loop {
            match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::Generate;
                    if self.allowed(searcher).contains(self.tt_move) {
                        return Some(Pick { cell: self.tt_move, gap: 0 });
                    }
                }
                Stage::Generate => {
                    self.stage = Stage::Likely;
                    match self.defences {
                        _ if self.top_moves_only => self.list_top_moves(searcher),
                        Some(defences) => self.list(searcher, &defences.cells),
                        None => self.list(searcher, &searcher.board.near_cells()),
                    }
                    self.bring_likely_forward(&mut searcher.data.moves);
                }
                Stage::Unlikely | Stage::Rest if !desperate => return None,
                _ if self.next < self.end => {
                    let best = self.take_best(&mut searcher.data.moves);
                    if best.cell() != self.tt_move {
                        return Some(Pick {
                            cell: best.cell(),
                            gap: self.best_score - best.score(),
                        });
                    }
                }
                Stage::Likely => {
                    self.stage = Stage::Unlikely;
                    self.end = searcher.data.moves.len();
                }
                Stage::Unlikely => {
                    self.stage = Stage::Rest;
                    let listed =
                        searcher.data.moves[self.start..].iter().map(|listed| listed.cell());
                    let rest = self.allowed(searcher).without(&listed.collect());
                    if !rest.is_empty() {
                        self.list(searcher, &rest);
                    }
                    self.end = searcher.data.moves.len();
                }
                Stage::Rest => return None,
            }
        }
    }

    #[inline]
    fn allowed<'b>(&'b self, searcher: &'b Searcher) -> &'b CellSet {
        self.defences.map_or(searcher.board.empty_cells(), |defences| &defences.cells)
    }

    /// The best few of the defences, or else of the hot cells.
    fn list_top_moves(&self, searcher: &mut Searcher) {
        let Searcher { board, evaluator, data, tuning, tables, .. } = searcher;
        let top_moves = tables.top_moves.get_or_insert(board.key(), || {
            let mut top_moves = TopMoves::EMPTY;
            let rated = |cell, policy| top_moves.offer(Ranked::new(cell, policy));
            match self.defences {
                Some(defences) => evaluator.rate_moves(board, &defences.cells, true, rated),
                None => evaluator.rate_hot_moves(board, rated),
            }
            top_moves
        });
        let bonus = data.histories.moves.bonus(board, self.defences.is_some(), tuning);
        let rank = |rated: Ranked| Ranked::new(rated.cell(), rated.score() + bonus(rated.cell()));
        data.moves.extend(top_moves.iter().map(rank));
    }

    fn list(&self, searcher: &mut Searcher, cells: &CellSet) {
        let Searcher { board, evaluator, data, tuning, .. } = searcher;
        let bonus = data.histories.moves.bonus(board, self.defences.is_some(), tuning);
        let rated = |cell, policy| data.moves.push(Ranked::new(cell, policy + bonus(cell)));
        evaluator.rate_moves(board, cells, self.defences.is_some(), rated);
    }

    /// Few moves are likely, so that picking among them alone is cheap.
    fn bring_likely_forward(&mut self, moves: &mut [Ranked]) {
        let moves = &mut moves[self.start..];
        self.best_score = moves.iter().copied().max().map_or(0, Ranked::score);
        let least = Ranked::new(Cell::NOWHERE, self.best_score - self.widest_gap.max(0));
        let mut likely = 0;
        for at in 0..moves.len() {
            // Swapping every time avoids a branch that cannot be predicted.
            let is_likely = moves[at] >= least;
            moves.swap(likely, at);
            likely += usize::from(is_likely);
        }
        self.end = self.start + likely;
    }

    #[inline]
    fn take_best(&mut self, moves: &mut [Ranked]) -> Ranked {
        let left = &mut moves[self.next..self.end];
        let mut best = left[0];
        for other in &mut left[1..] {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        left[0] = best;
        self.next += 1;
        best
    }
}

impl Searcher<'_> {
    /// Every legal move, or every legal defence, best first. It allocates, so it is for the root.
    pub(super) fn all_picks(&mut self, defences: Option<&Defences>) -> Vec<Pick> {
        let mut picker = Picker::new(self, Cell::NOWHERE, defences, 0, false);
        let picks = std::iter::from_fn(|| picker.next(self, true)).collect();
        picker.finish(self);
        picks
    }
}
