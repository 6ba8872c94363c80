//! Training labels: what a search has learnt about the positions below its root.

use super::{Score, depth::Depth, root_moves::RootMoves, searcher::Searcher, table::Bound};
use crate::{
    patterns::{Cell, Threat},
    threats::{self, Outlook},
};

/// Shallower entries say little more than the network did.
const MIN_DEPTH: Depth = Depth::plies(2);

/// Asks a search for [`Label`]s.
#[derive(Clone, Copy, Debug)]
pub struct Harvest {
    /// No iteration starts after this many nodes, so that none is left unfinished.
    pub soft_nodes: u64,
    /// Root moves this close to the best get an exact score.
    pub margin: i32,
    /// How many of the deepest interior nodes are kept, beside the root's moves.
    pub interior_nodes: usize,
}

/// A searched position.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "internals"), expect(dead_code, reason = "only the trainer reads it"))]
pub struct Label {
    /// The moves that lead to it from the root.
    pub path: Vec<Cell>,
    /// For its side to move.
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// [`Cell::NOWHERE`] if no move stood out.
    pub best: Cell,
}

/// The deepest interior nodes met so far, deepest first.
struct Deepest {
    labels: Vec<Label>,
    room: usize,
    /// The keys of all that were met.
    seen: Vec<u64>,
}

impl Deepest {
    /// Depth falls along a line, so below a position that is not admitted there is none that is.
    fn admits(&self, depth: Depth) -> bool {
        let beats_last = self.labels.last().is_some_and(|last| depth > last.depth);
        depth >= MIN_DEPTH && (self.labels.len() < self.room || beats_last)
    }

    fn insert(&mut self, label: Label) {
        let at = self.labels.partition_point(|other| other.depth >= label.depth);
        self.labels.insert(at, label);
        self.labels.truncate(self.room);
    }
}

impl Searcher<'_> {
    /// The root moves of the last iteration, then interior nodes. These are read from the table
    /// afterwards, so that the search itself pays nothing.
    pub(super) fn harvest(&mut self, root: &RootMoves, harvest: Harvest) -> Vec<Label> {
        let mut labels = Vec::new();
        let mut interior =
            Deepest { labels: Vec::new(), room: harvest.interior_nodes, seen: Vec::new() };
        for candidate in &root.moves {
            let Some((score, exact)) = candidate.result else { continue };
            // The prover may have refuted it since.
            let (score, exact) = candidate.loss.map_or((score, exact), |loss| (loss, false));
            let bound = if exact { Bound::Exact } else { Bound::Lower };
            let cell = candidate.pick.cell;
            let entry = self.table.probe(self.board.key_after(cell), 1);
            let (depth, best) = entry.map_or((Depth::ZERO, Cell::NOWHERE), |e| (e.depth, e.best));
            labels.push(Label { path: vec![cell], score: -score, bound, depth, best });
            self.walk(cell, &mut Vec::new(), &mut interior);
        }
        labels.append(&mut interior.labels);
        labels
    }

    /// Lists what the table knows of the position after `cell`, and of those below it.
    fn walk(&mut self, cell: Cell, path: &mut Vec<Cell>, found: &mut Deepest) {
        let key = self.board.key_after(cell);
        let entry = self.table.probe(key, path.len() + 1).filter(|entry| found.admits(entry.depth));
        // The table has no entry for a position with a four to block, so one four is stepped over.
        let is_four = self.board.combination(cell, self.board.to_move()).threat() >= Threat::Four;
        if entry.is_none() && !is_four || found.seen.contains(&key) || self.board.is_forbidden(cell)
        {
            return;
        }
        found.seen.push(key);
        path.push(cell);
        self.board.play(cell);
        if let Some(entry) = entry.filter(|_| path.len() > 1) {
            let (score, bound, depth, best) = (entry.score, entry.bound, entry.depth, entry.best);
            found.insert(Label { path: path.clone(), score, bound, depth, best });
        }
        let moves = match threats::outlook(&self.board) {
            Outlook::Block(blocks) => blocks.iter().collect(),
            Outlook::Open if entry.is_some() => self.board.near_cells(),
            _ => Default::default(),
        };
        for next in &moves {
            self.walk(next, path, found);
        }
        self.board.undo();
        path.pop();
    }
}
