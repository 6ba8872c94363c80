//! Which moves a position offers the prover. All that makes a proof sound is here.

use super::{
    Attempt,
    edge::{Edge, Status},
    guess,
};
use crate::engine::{
    patterns::{Cell, CellSet, Shape},
    threats::{self, StaticTactics, VcfResult},
};

/// Nodes for the first look for a win by fours. Each further try gets four times as many.
const FOUR_NODES: u64 = 8;

pub enum Expanded {
    /// The edge that led here is up to date, and this is the mover's best move.
    Done(Option<Cell>),
    /// The moves are in the scratch list. Any other defence loses within `min_plies`.
    Listed { min_plies: u16 },
}

impl Attempt<'_, '_> {
    /// Looks at a new position, or at the attacks there that are not yet `listed`.
    pub(super) fn expand(&mut self, edge: &mut Edge, listed: Option<&CellSet>) -> Expanded {
        self.scratch.edges.clear();
        let attacking = self.board.to_move() == self.attacker;
        let (status, best) = match threats::static_tactics(self.board) {
            StaticTactics::Win(win) if attacking => (Status::Proved(win.plies), Some(win.first)),
            StaticTactics::Win(win) => (Status::Disproved, Some(win.first)),
            StaticTactics::Lost if attacking => (Status::Disproved, None),
            StaticTactics::Lost => (Status::Proved(2), None),
            StaticTactics::Block(blocks) => {
                self.scratch.edges.extend(blocks.iter().map(guess::forced));
                return Expanded::Listed { min_plies: 0 };
            }
            StaticTactics::Open if !attacking => return self.list_defences(edge),
            StaticTactics::Open => match listed.is_none().then(|| self.try_fours(FOUR_NODES)) {
                Some(VcfResult::Win(win)) => (Status::Proved(win.plies), Some(win.first)),
                _ => return self.list_attacks(listed),
            },
        };
        edge.status = status;
        Expanded::Done(best)
    }

    fn list_attacks(&mut self, listed: Option<&CellSet>) -> Expanded {
        let board = &*self.board;
        // Under threat, a move that is no defence is too slow.
        let confined = threats::defences(board);
        let allowed = confined.as_ref().map_or(board.empty_cells(), |defences| &defences.cells);
        // Without a four in hand, a move threatens only if it leaves one.
        let has_four = threats::may_make_four(board, self.attacker);
        let lines = |cell, least| board.shapes(cell, self.attacker).count_at_least(least);
        let may_threaten = |&cell: &Cell| has_four || lines(cell, Shape::BlockedThree) > 0;
        let cells: CellSet = match listed {
            Some(listed) => allowed.without(listed).iter().filter(may_threaten).collect(),
            None => {
                let builds =
                    |&cell: &Cell| confined.is_some() || lines(cell, Shape::BlockedTwo) > 0;
                let near = board.near_cells().intersection(allowed.clone());
                near.iter().filter(builds).filter(may_threaten).collect()
            }
        };
        self.guess_attacks(&cells, confined.is_some(), listed.is_none());
        self.drop_forbidden();
        Expanded::Listed { min_plies: 0 }
    }

    fn list_defences(&mut self, edge: &mut Edge) -> Expanded {
        let known = threats::defences(self.board);
        let defending = known.is_some();
        let (cells, min_plies) = match known {
            Some(defences) => (defences.cells, defences.plies_otherwise),
            None => {
                self.board.pass();
                let result = self.try_fours(FOUR_NODES << (2 * edge.tries));
                let threat = match result {
                    VcfResult::Win(win) => {
                        Some((threats::zone(self.board, self.scratch.fours.plan()), win.plies + 1))
                    }
                    VcfResult::Nothing | VcfResult::Unsettled => None,
                };
                self.board.pass();
                let Some(threat) = threat else {
                    match result {
                        VcfResult::Unsettled => guess::put_off(edge),
                        _ => edge.status = Status::Disproved,
                    }
                    return Expanded::Done(None);
                };
                threat
            }
        };
        self.guess_defences(&cells, defending);
        self.drop_forbidden();
        Expanded::Listed { min_plies }
    }

    fn try_fours(&mut self, nodes: u64) -> VcfResult {
        let (last_node, pause) = (self.board.nodes() + nodes, &mut self.pause);
        self.scratch.fours.search(self.board, |nodes| nodes >= last_node || pause(nodes))
    }

    fn drop_forbidden(&mut self) {
        self.scratch.edges.retain(|edge| !self.board.is_forbidden(edge.cell));
    }
}
