//! The prover's part at the root: it looks for a long win, and vetoes moves that lose to one.
//!
//! It works in slices between iterations, each as long as its share of the nodes allows. Threads
//! share one prover, and pool their [`Findings`].

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Score, root_moves::RootMoves, searcher::Searcher};
use crate::engine::{
    patterns::Cell,
    prover::{Attempt, Prover, Status},
};

/// Nodes for spelling out the line of a win.
const LINE_NODES: u64 = 2000;

/// What any thread's prover has established about the root.
#[derive(Default)]
pub struct Findings {
    /// The quickest win, and its line.
    pub win: Option<(Score, Vec<Cell>)>,
    pub losses: Vec<(Cell, Score)>,
}

/// What the threads' provers share.
pub struct Proofs<'a> {
    prover: &'a Prover,
    findings: Mutex<Findings>,
}

impl<'a> Proofs<'a> {
    pub fn new(prover: &'a Prover) -> Self {
        Self { prover, findings: Mutex::default() }
    }

    /// Each change is one assignment, so a panic elsewhere cannot leave them half written.
    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The nodes that one thread's prover has used.
#[derive(Default)]
pub struct ProverNodes {
    pub(super) attack: u64,
    veto: u64,
}

impl Searcher<'_> {
    /// Goes on looking for a win.
    pub(super) fn attack(&mut self) {
        self.attack_within(self.allowance(self.tuning.attack_share, self.prover_nodes.attack));
    }

    pub(super) fn attack_within(&mut self, allowance: u64) {
        let start = self.board.nodes();
        let settled = self.prove(allowance, |attempt| attempt.settle());
        self.prover_nodes.attack += self.board.nodes() - start;
        if let (Status::Proved(plies), Some(first)) = settled
            && !self.focus.blocked.contains(first)
        {
            let line = self.prove(LINE_NODES, |attempt| attempt.line());
            // Another thread may have found another win in between.
            let line = if line.first() == Some(&first) { line } else { vec![first] };
            self.found_win(Score::win_in(plies.into()), line);
        }
    }

    /// Keeps the quickest win that is not blocked, and of two as quick the one with more of a line.
    pub(super) fn found_win(&self, score: Score, line: Vec<Cell>) {
        let mut findings = self.proofs.findings();
        let is_better = |(known, old): &(Score, Vec<_>)| (score, line.len()) > (*known, old.len());
        if !self.focus.blocked.contains(line[0]) && findings.win.as_ref().is_none_or(is_better) {
            let first = self.focus.representative(line[0]);
            findings.win = Some((score, self.focus.mirrors.starting_with(first, &line)));
        }
    }

    /// Refutes standing moves from the best down, until one holds out. Each thread starts at a
    /// different one, so that a replacement for a refuted move has already been looked at.
    pub(super) fn veto_best(&mut self, root: &mut RootMoves) {
        for &(cell, loss) in &self.proofs.findings().losses {
            root.refute(cell, loss);
        }
        loop {
            let Some(cell) = root.standing().nth(self.seat) else { break };
            let Some(loss) = self.veto(cell) else { break };
            root.refute(cell, loss);
        }
    }

    /// The loss that `cell` runs into, if the prover finds one.
    pub(super) fn veto(&mut self, cell: Cell) -> Option<Score> {
        let start = self.board.nodes();
        let allowance = self.allowance(self.tuning.veto_share, self.prover_nodes.veto);
        if allowance == 0 {
            return None;
        }
        self.play(cell);
        let (status, _) = self.prove(allowance, |attempt| attempt.settle());
        self.board.undo();
        let Status::Proved(plies) = status else {
            self.prover_nodes.veto += self.board.nodes() - start;
            return None;
        };
        // A refutation is not charged: it has saved the search more than it cost.
        let loss = Score::loss_in(1 + usize::from(plies));
        self.proofs.findings().losses.push((cell, loss));
        Some(loss)
    }

    fn allowance(&self, thousandths: i32, used: u64) -> u64 {
        (self.board.nodes() * thousandths.max(0) as u64 / 1000).saturating_sub(used)
    }

    /// Has the prover do `job` for the side to move.
    fn prove<R>(&mut self, allowance: u64, job: impl FnOnce(&mut Attempt) -> R) -> R {
        let Self { board, evaluator, data, meter, proofs, .. } = self;
        let (attacker, scratch) = (board.to_move(), &mut data.scratch);
        let pause = &mut |nodes| meter.check(nodes);
        Attempt { prover: proofs.prover, scratch, board, evaluator, attacker, pause }
            .within(allowance, job)
    }
}
