//! MultiPV: the next best moves too, and the moves that lose.

use std::cmp::Reverse;

use super::{Choice, Job, root_moves::RootMoves, searcher::Searcher};
use crate::engine::patterns::CellSet;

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
        while lines.len() < self.options.job.multi_pv() {
            rest.remove(lines[lines.len() - 1].cell());
            let Some(safest) = rest.safest() else { break };
            let earlier =
                choice.others.iter().find(|line| rest.standing().any(|c| c == line.cell()));
            let mut line = earlier.cloned().unwrap_or_else(|| {
                Choice::unsearched(safest.pick.cell, safest.loss.unwrap_or(self.raw_eval()))
            });
            rest.promote_cell(line.cell());
            self.iterate(&mut rest, &mut line, depth);
            for candidate in &rest.moves {
                candidate.loss.inspect(|&loss| root.refute(candidate.pick.cell, loss));
            }
            if self.stop_check.stopped() {
                return;
            }
            lines.push(Choice { depth, ..line });
        }
        lines.sort_by_key(|line| Reverse(line.score));
        *choice = Choice { others: lines.split_off(1), ..lines.remove(0) };
        root.promote_cell(choice.cell());
    }

    /// The moves that are proved to lose, with their mirror images.
    pub(super) fn lost(&self, root: &RootMoves) -> CellSet {
        let (board, mirrors) = (&self.board, &self.options.mirrors);
        if !matches!(self.options.job, Job::EveryMove) {
            let lost = root.lost().chain(self.options.known.ignoring_threat(root));
            return lost.flat_map(|cell| mirrors.images(cell)).collect();
        }
        let standing = root.standing().flat_map(|cell| mirrors.images(cell)).collect();
        let others = board.empty_cells().without(&standing).without(&self.options.blocked);
        others.iter().filter(|&cell| !board.is_forbidden(cell)).collect()
    }
}
