//! Lets many threads work in one graph, and stops them all when it needs more room.

use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use super::graph::ProofGraph;

/// What the provers of all threads have found. It is kept, so a search can go on in parts.
pub struct Prover {
    graph: RwLock<ProofGraph>,
    /// A writer holds this while it waits. Readers come back so quickly that it would otherwise
    /// never wake in time.
    turnstile: Mutex<()>,
}

impl Prover {
    pub fn new(bytes: usize) -> Self {
        Self { graph: RwLock::new(ProofGraph::new(bytes)), turnstile: Mutex::new(()) }
    }

    pub fn clear(&mut self) {
        self.graph.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub(super) fn read(&self) -> RwLockReadGuard<'_, ProofGraph> {
        drop(self.turnstile.lock());
        self.graph.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn make_room(&self) {
        let _turn = self.turnstile.lock();
        self.graph.write().unwrap_or_else(PoisonError::into_inner).make_room();
    }
}
