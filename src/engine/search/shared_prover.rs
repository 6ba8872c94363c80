//! The prover that the threads share, and what it has proved about the root.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Score;
use crate::engine::{patterns::Cell, prover::Prover};

/// What any thread has proved about the root.
#[derive(Default)]
pub struct RootProofs {
    /// The quickest win, and its line.
    pub win: Option<(Score, Vec<Cell>)>,
    pub losses: Vec<(Cell, Score)>,
}

/// What the threads' provers share.
pub struct SharedProver<'a> {
    pub prover: &'a Prover,
    root_proofs: Mutex<RootProofs>,
}

impl<'a> SharedProver<'a> {
    pub fn new(prover: &'a Prover) -> Self {
        Self { prover, root_proofs: Mutex::default() }
    }

    /// Each change is one assignment, so a panic elsewhere cannot leave them half written.
    pub fn root_proofs(&self) -> MutexGuard<'_, RootProofs> {
        self.root_proofs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The nodes that one thread's prover has used.
#[derive(Default)]
pub struct ProverNodes {
    pub attack: u64,
    pub veto: u64,
}
