//! MultiPV: the next best moves too, and moves that may not be chosen.

use std::cmp::Reverse;

use super::{Choice, Harvest, root_moves::RootMoves, searcher::Searcher};
use crate::patterns::CellSet;

/// What the root is asked. The default asks for a move to play.
#[derive(Clone, Default)]
pub struct Focus {
    /// How many moves to report on. With any, the search goes on even where the move is plain.
    pub multi_pv: usize,
    /// Not to be chosen.
    pub blocked: CellSet,
    pub harvest: Option<Harvest>,
}

impl Searcher<'_> {
    /// Searches the best move without `choice`, then the best without those two, and so on. If one
    /// of them comes out on top, it becomes the choice.
    pub(super) fn search_multi_pv(
        &mut self,
        root: &mut RootMoves,
        choice: &mut Choice,
        depth: u32,
    ) {
        let mut rest = root.clone();
        let mut lines = vec![Choice { others: Vec::new(), ..choice.clone() }];
        while lines.len() < self.focus.multi_pv {
            rest.remove(lines[lines.len() - 1].cell());
            let Some(safest) = rest.safest() else { break };
            let earlier =
                choice.others.iter().find(|line| rest.standing().any(|c| c == line.cell()));
            let mut line = earlier.cloned().unwrap_or_else(|| {
                Choice::unsearched(safest.pick.cell, safest.loss.unwrap_or(self.evaluate()))
            });
            rest.promote_cell(line.cell());
            self.iterate(&mut rest, &mut line, depth);
            if self.meter.stopped() {
                return;
            }
            lines.push(Choice { depth, ..line });
        }
        lines.sort_by_key(|line| Reverse(line.score));
        *choice = Choice { others: lines.split_off(1), ..lines.remove(0) };
        root.promote_cell(choice.cell());
    }
}
