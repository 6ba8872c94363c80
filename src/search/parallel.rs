//! Lazy SMP: every thread searches the whole position, and they help each other through the table.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    Budget, Choice, Stop, Task,
    control::Control,
    proofs::{Findings, Proofs},
    searcher::{Memory, Searcher},
};
use crate::prover::Prover;

/// The caller's thread, which leads, and helpers that live as long as the team.
pub struct Team {
    pool: Option<ThreadPool>,
    memories: Vec<Memory>,
    prover: Prover,
}

impl Team {
    /// If the system refuses more threads, the leader works alone.
    pub fn new(threads: usize, prover_bytes: usize) -> Self {
        let start = || ThreadPoolBuilder::new().num_threads(threads - 1).build();
        let pool = (threads > 1).then(start).and_then(|started| {
            started.inspect_err(|error| log::warn!("searching on one thread: {error}")).ok()
        });
        let threads = 1 + pool.as_ref().map_or(0, ThreadPool::current_num_threads);
        let memories = (0..threads).map(|_| Memory::new()).collect();
        Self { pool, memories, prover: Prover::new(prover_bytes) }
    }

    pub fn clear(&mut self) {
        self.memories.iter_mut().for_each(Memory::clear);
        self.prover.clear();
    }

    /// The choice and the node count. There is no choice if no move is legal, or if every thread
    /// panicked before it had finished an iteration.
    pub fn search(
        &mut self,
        task: Task,
        budget: Budget,
        stop: &Stop,
        report: &mut dyn FnMut(&Choice, u64),
    ) -> (Option<Choice>, u64) {
        let control = Control::new(budget, stop);
        let proofs = Proofs::new(&self.prover);
        let count = self.memories.len();
        let work = |index, memory: &mut Memory, report: &mut dyn FnMut(&Choice, u64)| {
            let mut latest = None;
            // A panic costs this thread's unfinished iteration, not the game. What the thread
            // keeps is only hints and finished proofs, so it stays usable.
            let finished = catch_unwind(AssertUnwindSafe(|| {
                let mut searcher = Searcher::new(task, index, memory, &control, &proofs);
                let choice = searcher.choose(&mut |choice, nodes| {
                    latest = Some(choice.clone());
                    report(choice, nodes);
                });
                searcher.meter.report(searcher.board.nodes());
                choice
            }));
            finished.unwrap_or(latest)
        };

        let mut choices = vec![None; count];
        let mut seats = self.memories.iter_mut().zip(&mut choices).enumerate();
        let (_, (memory, choice)) = seats.next().expect("a team has a leader");
        let mut lead = || {
            *choice = work(0, memory, report);
            control.finish();
        };
        match &self.pool {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for (index, (memory, choice)) in seats {
                    let work = &work;
                    scope.spawn(move |_| *choice = work(index, memory, &mut |_, _| {}));
                }
                lead();
            }),
        }
        (vote(choices, &proofs.findings()), control.nodes())
    }
}

/// Proofs first: the quickest win, else a move that no thread has refuted. Then depth, then score.
fn vote(choices: Vec<Option<Choice>>, findings: &Findings) -> Option<Choice> {
    let choices: Vec<_> = choices.into_iter().flatten().collect();
    let lost = choices.iter().filter(|choice| choice.score.is_loss()).map(|c| (c.cell(), c.score));
    let losses: Vec<_> = lost.chain(findings.losses.iter().copied()).collect();
    choices.into_iter().max_by_key(|choice| {
        let loss =
            losses.iter().filter(|(cell, _)| *cell == choice.cell()).map(|&(_, loss)| loss).min();
        let proved = loss.or(choice.score.is_win().then_some(choice.score));
        (proved.unwrap_or(super::Score::DRAW), choice.depth, choice.score)
    })
}
