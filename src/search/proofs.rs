//! The prover's part at the root: it looks for a long win, and vetoes moves that lose to one.
//!
//! It works in slices between iterations, each as long as its share of the nodes allows. Threads
//! divide the work and pool their [`Findings`].

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Score, root_moves::RootMoves, searcher::Searcher};
use crate::{patterns::Cell, threats::Win};

/// What any thread's prover has established about the root.
#[derive(Default)]
pub struct Findings {
    /// The quickest win, and its line.
    pub win: Option<(Score, Vec<Cell>)>,
    pub losses: Vec<(Cell, Score)>,
}

impl Findings {
    /// Each change is one assignment, so a panic elsewhere cannot leave them half written.
    pub fn lock(shared: &Mutex<Self>) -> MutexGuard<'_, Self> {
        shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The nodes that one thread's prover has used.
#[derive(Default)]
pub struct ProofEffort {
    attack: u64,
    veto: u64,
}

impl Searcher<'_> {
    /// Goes on looking for a win among this thread's share of the first moves.
    pub(super) fn attack(&mut self) {
        let seat = self.seat;
        let start = self.board.nodes();
        let allowance = self.allowance(self.tuning.attack_share, self.proof_effort.attack);
        let win =
            self.prove(allowance, |cell| (cell.row() + cell.index()) % seat.count == seat.index);
        self.proof_effort.attack += self.board.nodes() - start;
        if let Some(win) = win {
            let found =
                (Score::win_in(win.plies.into()), self.memory.prover.line(&mut self.board, win));
            let mut findings = Findings::lock(self.findings);
            findings.win = findings.win.take().max(Some(found));
        }
    }

    /// Refutes standing moves from the best down, until one holds out. Each thread starts at a
    /// different one, so that a replacement for a refuted move has already been looked at.
    pub(super) fn veto_best(&mut self, root: &mut RootMoves) {
        for &(cell, loss) in &Findings::lock(self.findings).losses {
            root.refute(cell, loss);
        }
        loop {
            let Some(cell) = root.standing().nth(self.seat.index) else { break };
            let Some(loss) = self.veto(cell) else { break };
            root.refute(cell, loss);
        }
    }

    /// The loss that `cell` runs into, if the prover finds one.
    pub(super) fn veto(&mut self, cell: Cell) -> Option<Score> {
        let start = self.board.nodes();
        let allowance = self.allowance(self.tuning.veto_share, self.proof_effort.veto);
        if allowance == 0 {
            return None;
        }
        self.board.play(cell);
        let win = self.prove(allowance, |_| true);
        self.board.undo();
        let Some(win) = win else {
            self.proof_effort.veto += self.board.nodes() - start;
            return None;
        };
        // A refutation is not charged: it has saved the search more than it cost.
        let loss = Score::loss_in(1 + usize::from(win.plies));
        Findings::lock(self.findings).losses.push((cell, loss));
        Some(loss)
    }

    fn allowance(&self, thousandths: i32, used: u64) -> u64 {
        (self.board.nodes() * thousandths.max(0) as u64 / 1000).saturating_sub(used)
    }

    fn prove(&mut self, allowance: u64, first: impl Fn(Cell) -> bool) -> Option<Win> {
        let last_node = self.board.nodes() + allowance;
        let meter = &mut self.meter;
        self.memory
            .prover
            .prove(&mut self.board, first, |nodes| meter.check(nodes) || nodes >= last_node)
    }
}
