//! Lazy SMP: every thread searches the whole position, and they help each other through the table.
//!
//! They also race through each iteration, and exchange their histories.

use std::{
    iter::repeat_n,
    panic::{AssertUnwindSafe, catch_unwind},
};

use super::{
    Budget, Choice, SharedSearch, Stop,
    control::Control,
    histories::Exchange,
    searcher::{Searcher, ThreadData},
    shared_prover::{RootProofs, SharedProver},
};
use crate::{engine::prover::Prover, platform::threads::Helpers};

/// The caller's thread, which leads, and helpers that live as long as the pool.
pub struct ThreadPool {
    helpers: Helpers,
    thread_data: Vec<ThreadData>,
    prover: Prover,
}

impl ThreadPool {
    /// If the system refuses more threads, the leader works alone.
    pub fn new(threads: usize, prover_bytes: usize) -> Self {
        let helpers = Helpers::new(threads - 1);
        let exchange = (helpers.count() > 0).then(Exchange::new);
        let thread_data = repeat_n(exchange, 1 + helpers.count()).map(ThreadData::new).collect();
        Self { helpers, thread_data, prover: Prover::new(prover_bytes) }
    }

    pub fn clear(&mut self) {
        self.thread_data.iter_mut().for_each(ThreadData::clear);
        self.prover.clear();
    }

    /// The choice and the node count. There is no choice if no move is legal, or if every thread
    /// panicked before it had finished an iteration.
    pub fn search(
        &mut self,
        task: SharedSearch,
        budget: Budget,
        stop: &Stop,
        report: &mut dyn FnMut(&Choice, u64),
    ) -> (Option<Choice>, u64) {
        let control = Control::new(budget, stop);
        let shared_prover = SharedProver::new(&self.prover);
        let count = self.thread_data.len();
        let work = |index, data: &mut ThreadData, report: &mut dyn FnMut(&Choice, u64)| {
            let mut latest = None;
            // A panic costs this thread's unfinished iteration, not the game. What the thread
            // keeps is only hints and finished proofs, so it stays usable.
            let finished = catch_unwind(AssertUnwindSafe(|| {
                let mut searcher = Searcher::new(task, index, data, &control, &shared_prover);
                let choice = searcher.choose(&mut |choice, nodes| {
                    latest = Some(choice.clone());
                    report(choice, nodes);
                });
                searcher.stop_check.report(searcher.board.nodes());
                choice
            }));
            finished.unwrap_or(latest)
        };

        let mut choices = vec![None; count];
        let mut threads = self.thread_data.iter_mut().zip(&mut choices).enumerate();
        let (_, (data, choice)) = threads.next().expect("a pool has a leader");
        let lead = || {
            *choice = work(0, data, report);
            control.finish();
        };
        let jobs = threads
            .map(|(index, (data, choice))| move || *choice = work(index, data, &mut |_, _| {}));
        self.helpers.run(jobs, lead);
        (vote(choices, &shared_prover.root_proofs()), control.nodes())
    }
}

/// Proofs first: the quickest win, else a move that no thread has refuted. Then the most lines, and
/// the deepest. Scores compare only at one depth: a higher one from a shallower search is outdated.
fn vote(choices: Vec<Option<Choice>>, root_proofs: &RootProofs) -> Option<Choice> {
    let choices: Vec<_> = choices.into_iter().flatten().collect();
    let lost = choices.iter().filter(|choice| choice.score.is_loss()).map(|c| (c.cell(), c.score));
    let losses: Vec<_> = lost.chain(root_proofs.losses.iter().copied()).collect();
    choices.into_iter().max_by_key(|choice| {
        let loss =
            losses.iter().filter(|(cell, _)| *cell == choice.cell()).map(|&(_, loss)| loss).min();
        let proved = loss.or(choice.score.is_win().then_some(choice.score));
        (proved.unwrap_or(super::Score::DRAW), choice.others.len(), choice.line_depth, choice.score)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{
        patterns::Cell,
        search::{Score, depth::Depth},
    };

    /// Each thread has a cell, the depth of its line and a score.
    fn winner(threads: &[(usize, i32, Score)], lost: &[usize]) -> usize {
        let choices = threads.iter().map(|&(cell, plies, score)| {
            let line_depth = Depth::plies(plies);
            Some(Choice { line_depth, ..Choice::unsearched(Cell::from_index(cell), score) })
        });
        let losses = lost.iter().map(|&cell| (Cell::from_index(cell), Score::loss_in(8))).collect();
        vote(choices.collect(), &RootProofs { win: None, losses }).unwrap().cell().index()
    }

    #[test]
    fn a_proof_outvotes_a_deeper_line_and_that_a_higher_score() {
        let estimates = [(1, 9, Score::estimate(80)), (2, 10, Score::estimate(-20))];
        assert_eq!(winner(&estimates, &[]), 2);
        assert_eq!(winner(&estimates, &[2]), 1);
        assert_eq!(winner(&[(3, 10, Score::DRAW), estimates[1]], &[]), 3);
        assert_eq!(winner(&[(3, 2, Score::win_in(11)), estimates[1]], &[]), 3);
    }
}
