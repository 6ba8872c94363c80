//! The prover's part at the root: it looks for a long win, and vetoes moves that lose to one.
//!
//! It works in slices between iterations, each as long as its share of the nodes allows. Threads
//! share one prover, and pool what it proves.

use super::{Score, Tuning, root_moves::RootMoves, searcher::Searcher};
use crate::engine::{
    patterns::Cell,
    prover::{Attempt, Status},
};

/// Nodes for spelling out the line of a win.
const LINE_NODES: u64 = 2000;

impl Searcher<'_> {
    /// Goes on looking for a win, where the search expects `score`.
    pub(super) fn attack(&mut self, score: Score) {
        let Tuning { won_score, won_attack_share, attack_share, .. } = self.tuning;
        let share =
            if score >= Score::estimate(won_score) { won_attack_share } else { attack_share };
        self.attack_within(self.node_limit(share, self.prover_nodes.attack));
    }

    pub(super) fn attack_within(&mut self, node_limit: u64) {
        let start = self.board.nodes();
        let settled = self.prove(node_limit, |attempt| attempt.settle());
        self.prover_nodes.attack += self.board.nodes() - start;
        if let (Status::Proved(plies), Some(first)) = settled
            && !self.options.blocked.contains(first)
        {
            let line = self.prove(LINE_NODES, |attempt| attempt.line());
            // Another thread may have found another win in between.
            let line = if line.first() == Some(&first) { line } else { vec![first] };
            self.found_win(Score::win_in(plies.into()), line);
        }
    }

    /// Keeps the quickest win that is not blocked, and of two as quick the one with more of a line.
    pub(super) fn found_win(&self, score: Score, line: Vec<Cell>) {
        let mut root_proofs = self.shared_prover.root_proofs();
        let is_better = |(known, old): &(Score, Vec<_>)| (score, line.len()) > (*known, old.len());
        if !self.options.blocked.contains(line[0]) && root_proofs.win.as_ref().is_none_or(is_better)
        {
            let first = self.options.representative(line[0]);
            root_proofs.win = Some((score, self.options.mirrors.starting_with(first, &line)));
        }
    }

    /// Refutes standing moves from the best down, until one holds out. Each thread starts at a
    /// different one, so that a replacement for a refuted move has already been looked at.
    pub(super) fn veto_best(&mut self, root: &mut RootMoves) {
        self.take_losses(root);
        loop {
            let Some(cell) = root.standing().nth(self.thread_id) else { break };
            if !self.veto(root, cell) {
                break;
            }
        }
    }

    /// Refutes `cell` if the prover finds that it loses, and returns whether it did.
    pub(super) fn veto(&mut self, root: &mut RootMoves, cell: Cell) -> bool {
        let start = self.board.nodes();
        let node_limit = self.node_limit(self.tuning.veto_share, self.prover_nodes.veto);
        if node_limit == 0 {
            return false;
        }
        self.play(cell);
        let (status, _) = self.prove(node_limit, |attempt| attempt.settle());
        self.board.undo();
        let Status::Proved(plies) = status else {
            self.prover_nodes.veto += self.board.nodes() - start;
            return false;
        };
        // A refutation is not charged: it has saved the search more than it cost.
        self.found_loss(root, cell, Score::loss_in(1 + usize::from(plies)));
        true
    }

    /// Refutes `cell`, for the other threads too.
    pub(super) fn found_loss(&self, root: &mut RootMoves, cell: Cell, loss: Score) {
        root.refute(cell, loss);
        self.shared_prover.root_proofs().losses.push((cell, loss));
    }

    /// Refutes the moves that other threads have refuted.
    pub(super) fn take_losses(&self, root: &mut RootMoves) {
        for &(cell, loss) in &self.shared_prover.root_proofs().losses {
            root.refute(cell, loss);
        }
    }

    fn node_limit(&self, thousandths: i32, used: u64) -> u64 {
        (self.board.nodes() * thousandths.max(0) as u64 / 1000).saturating_sub(used)
    }

    /// Has the prover do `job` for the side to move.
    fn prove<R>(&mut self, node_limit: u64, job: impl FnOnce(&mut Attempt) -> R) -> R {
        let Self { board, evaluator, data, stop_check, shared_prover, .. } = self;
        let (attacker, scratch) = (board.to_move(), &mut data.scratch);
        let pause = &mut |nodes| stop_check.check(nodes);
        Attempt { prover: shared_prover.prover, scratch, board, evaluator, attacker, pause }
            .within(node_limit, job)
    }
}
