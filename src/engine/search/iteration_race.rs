//! The threads race through each iteration, and all go on from the result of the first to finish.
//!
//! Left alone, a thread would spend most of its time on iterations that another has behind it. The
//! table does not spare it that: it cuts nothing on the principal variation, and each thread's
//! histories prune other moves.

use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{Choice, Job, root_moves::RootMoves, searcher::Searcher};

/// The deepest iteration that any thread has finished.
#[derive(Default)]
pub struct DeepestIteration {
    /// The choice's depth, to be read without the lock. It is 0 while there is no choice.
    depth: AtomicU32,
    choice: Mutex<Option<Choice>>,
}

impl DeepestIteration {
    pub fn depth(&self) -> u32 {
        self.depth.load(Relaxed)
    }

    fn offer(&self, choice: Choice) {
        let mut deepest = self.choice();
        if self.depth.fetch_max(choice.depth, Relaxed) < choice.depth {
            *deepest = Some(choice);
        }
    }

    /// Each change is one assignment, so a panic elsewhere cannot leave it half written.
    fn choice(&self) -> MutexGuard<'_, Option<Choice>> {
        self.choice.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An iteration searches the best line, and then the others if several are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    BestLine,
    OtherLines,
}

impl Searcher<'_> {
    /// Does a stage of the iteration of this depth, unless another thread finishes that iteration or a
    /// later one first. Returns the depth that `choice` then has.
    pub(super) fn race(
        &mut self,
        stage: Stage,
        root: &mut RootMoves,
        choice: &mut Choice,
        depth: u32,
    ) -> u32 {
        let search = match stage {
            Stage::BestLine => Self::iterate,
            Stage::OtherLines => Self::search_multi_pv,
        };
        let deepest = &self.stop_check.control.deepest;
        if self.is_racing(choice) && deepest.depth() < depth {
            self.stop_check.enter_race(depth);
            search(self, root, choice, depth);
            if !self.stop_check.leave_race() {
                let is_last = stage == Stage::OtherLines || self.options.job.multi_pv() == 1;
                if is_last && self.is_racing(choice) && !self.stop_check.stopped() {
                    deepest.offer(Choice { depth, ..choice.clone() });
                }
                return depth;
            }
        }
        let other = deepest.choice().clone();
        match other.filter(|other| self.is_racing(choice) && self.still_holds(root, other)) {
            Some(other) => {
                root.promote_cell(other.cell());
                *choice = other;
                choice.depth
            }
            None => {
                search(self, root, choice, depth);
                depth
            }
        }
    }

    /// Only estimates pass between threads, since a proof must not be given up for one. Labels need this
    /// thread's own results for all moves.
    fn is_racing(&self, choice: &Choice) -> bool {
        !choice.score.is_decided() && !matches!(self.options.job, Job::Datagen(_))
    }

    /// Whether none of the lines has been refuted since it was searched.
    fn still_holds(&self, root: &mut RootMoves, choice: &Choice) -> bool {
        self.take_losses(root);
        let mut lines = choice.others.iter().chain([choice]);
        lines.all(|line| line.score.is_loss() || root.loss_of(line.cell()).is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Limits,
        engine::{
            nnue::Weights,
            patterns::Cell,
            prover::Prover,
            search::{
                Control, Handicap, RootOptions, Score, SharedSearch, Stop, StopCheck, Tables,
                Tuning, searcher::ThreadData, shared_prover::SharedProver,
            },
        },
        game::{Position, Rule, parse_points},
    };

    fn position() -> Position {
        let mut position = Position::new(Rule::Freestyle, 15).unwrap();
        position.play_all(&parse_points("e6c8b5f5h7").unwrap()).unwrap();
        position
    }

    /// A move that no search would choose.
    fn corner() -> Cell {
        parse_points("a1").unwrap()[0].into()
    }

    fn finished(depth: u32) -> Choice {
        Choice { depth, ..Choice::unsearched(corner(), Score::DRAW) }
    }

    /// Races to `depth` where another thread has finished depth 5 with the [`corner`]. Gives the depth
    /// that was reached, whether the corner was adopted, and the deepest iteration afterwards.
    fn race(job: Job, depth: u32, prepare: fn(&mut RootMoves, &mut Choice)) -> (u32, bool, u32) {
        let (position, stop) = (&position(), Stop::new());
        let task = SharedSearch {
            position,
            network: &Weights::built_in().network(position.rule()),
            tuning: &Tuning::default(),
            tables: &Tables::new(1 << 20),
            handicap: Handicap::None,
            options: &RootOptions::new(position, job, &[], None),
        };
        let control = Control::new(Limits::default().budget_for(position), &stop);
        control.deepest.offer(finished(5));
        let (prover, mut data) = (Prover::new(1 << 20), ThreadData::new(None));
        let shared_prover = SharedProver::new(&prover);
        let mut searcher = Searcher::new(task, 0, &mut data, &control, &shared_prover);
        let mut root = RootMoves::new(&mut searcher);
        let mut choice = Choice::unsearched(root.moves[0].pick.cell, Score::DRAW);
        root.moves.last_mut().unwrap().pick.cell = corner();
        prepare(&mut root, &mut choice);
        let reached = searcher.race(Stage::BestLine, &mut root, &mut choice, depth);
        (reached, choice.cell() == corner(), control.deepest.depth())
    }

    #[test]
    fn a_thread_adopts_what_another_has_finished_and_offers_what_goes_deeper() {
        for job in [Job::PLAY, Job::Analyse { lines: 1 }] {
            assert_eq!(race(job, 3, |_, _| {}), (5, true, 5));
            assert_eq!(race(job, 5, |_, _| {}), (5, true, 5));
            assert_eq!(race(job, 6, |_, _| {}), (6, false, 6));
        }
    }

    #[test]
    fn a_thread_with_a_proof_searches_for_itself() {
        let alone = (3, false, 5);
        assert_eq!(race(Job::PLAY, 3, |root, _| root.refute(corner(), Score::loss_in(8))), alone);
        assert_eq!(race(Job::PLAY, 3, |_, choice| choice.score = Score::win_in(9)), alone);
    }

    #[test]
    fn the_best_of_several_lines_is_not_offered_as_an_iteration() {
        for job in [Job::Analyse { lines: 2 }, Job::EveryMove] {
            assert_eq!(race(job, 3, |_, _| {}), (5, true, 5));
            assert_eq!(race(job, 6, |_, _| {}), (6, false, 5));
        }
    }

    #[test]
    fn an_overtaken_thread_may_search_on_unless_the_search_is_stopped() {
        let stop = Stop::new();
        let control = Control::new(Limits::default().budget_for(&position()), &stop);
        let mut check = StopCheck::new(&control);
        check.enter_race(5);
        control.deepest.offer(finished(4));
        assert!(!check.look(1));
        control.deepest.offer(finished(5));
        assert!(check.look(2) && check.leave_race() && !check.look(3));

        check.enter_race(5);
        assert!(check.look(4));
        stop.stop();
        assert!(check.look(5) && !check.leave_race() && check.stopped());
    }
}
