//! Proving wins, as an embedder sees it.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::OnceLock,
    time::Duration,
};

use super::memory::{FIXED_BYTES, MB};
use crate::{
    engine::{
        nnue::{Evaluator, Loaded, Weights},
        patterns::{Board, Cell},
        prover::{Attempt, Prover, Scratch, Status},
        search::{Budget, Control, Stop, StopCheck},
        threats::{self, StaticTactics, VcfResult},
    },
    game::{Colour, Error, Point, Position, Verdict},
    platform::{Instant, threads},
};

const DEFAULT_MEMORY: usize = 1024 * MB;
/// A thread's board, stack and dead ends.
const THREAD_BYTES: usize = 2 * MB;
/// Fours alone get this many nodes before any thread starts, and then a part of each longer round.
const FIRST_FOURS: u64 = 100_000;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// What to ask a [`Solver`], and how long it may take. Without a limit it goes on until it knows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// Ask only whether this move wins.
    pub first: Option<Point>,
    /// The time for the search. Spelling out the line of a win comes on top.
    pub time: Option<Duration>,
    /// About how many positions to search.
    pub nodes: Option<u64>,
}

/// Whether the side to move has a forcing win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// It wins by continuous fours (VCF).
    Fours,
    /// It wins by continuous threats (VCT). A threat is a move after which fours would win.
    Threats,
    /// No forcing win exists. A quieter win may.
    NoWin,
    /// A limit was reached first.
    Unknown,
    /// A book has proved a win, which may need quiet moves. A solver never gives this answer.
    #[doc(hidden)]
    Proved,
}

/// What a [`Solver`] has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The result.
    pub answer: Answer,
    /// A win against its longest defence, up to the five. Or the move asked about that does not
    /// win, and the defence that refutes it if it is a threat at all.
    pub line: Vec<Point>,
    /// Fours alone are shown not to win. This may be known although the answer is not.
    pub fours_fail: bool,
    /// The positions searched, by all threads.
    pub nodes: u64,
    /// The time that the search took.
    pub elapsed: Duration,
}

/// Proves wins by threats. It remembers what it has proved, so it can explain a win afterwards.
pub struct Solver {
    weights: Loaded,
    prover: Prover,
    /// One for each thread.
    scratches: Vec<Scratch>,
}

impl Solver {
    /// A solver on `threads` threads, with 0 for one on each core. A process holding just it stays
    /// within `memory` bytes, or 1 GB. There are no more threads than cores, or than fit.
    ///
    /// # Errors
    /// [`Error::TooLittleMemory`].
    pub fn new(threads: usize, memory: Option<u64>) -> Result<Self, Error> {
        let needed = FIXED_BYTES + 2 * THREAD_BYTES;
        let memory = memory.map_or(DEFAULT_MEMORY, |bytes| bytes.try_into().unwrap_or(usize::MAX));
        if memory < needed {
            return Err(Error::TooLittleMemory { needed: needed as u64 });
        }
        let free = memory - FIXED_BYTES;
        let threads = super::threads_for(threads).min(free / 2 / THREAD_BYTES);
        Ok(Self {
            weights: Loaded::new(Weights::built_in()),
            prover: Prover::new(free - threads * THREAD_BYTES),
            scratches: (0..threads).map(|_| Scratch::new(THREAD_BYTES / 4)).collect(),
        })
    }

    /// Looks for a win of the side to move, until a limit or `stop`. About ten times a second it
    /// passes the node count to `progress`. A panic there stops all threads, and is then passed on.
    ///
    /// # Errors
    /// [`Error::OffBoard`] or [`Error::Occupied`] for the move asked about.
    pub fn solve(
        &mut self,
        position: &Position,
        question: &Question,
        stop: &Stop,
        progress: impl FnMut(u64),
    ) -> Result<Solution, Error> {
        let budget = Budget {
            started: Instant::now(),
            max_time: question.time,
            time_to_deliver: None,
            usual_time: None,
            usual_nodes: None,
            nodes: question.nodes.unwrap_or(u64::MAX),
            depth: 0,
        };
        let (control, attacker, mut start) =
            (Control::new(budget, stop), position.to_move(), position.clone());
        let mut fours_fail = false;
        let (answer, rest) = match question.first.map(|point| start.play(point)).transpose()? {
            Some(Verdict::Wins) => (Answer::Fours, Vec::new()),
            Some(Verdict::Forbidden(_)) => (Answer::NoWin, Vec::new()),
            Some(Verdict::Legal) | None => {
                self.search(&start, attacker, &control, &mut fours_fail, progress)
            }
        };
        fours_fail |= answer == Answer::NoWin;
        let (nodes, elapsed) = (control.nodes(), budget.started.elapsed());
        let rest = match answer {
            Answer::Threats => self.alone(&start, attacker, stop, |attempt| attempt.line()),
            _ => rest,
        };
        let line = question.first.into_iter().chain(rest.into_iter().map(Cell::point)).collect();
        Ok(Solution { answer, line, fours_fail, nodes, elapsed })
    }

    /// The first move of a forcing win. It is quick in the positions of a win that was solved, and
    /// elsewhere has no limit but `stop`.
    pub fn winning_move(&mut self, position: &Position, stop: &Stop) -> Option<Point> {
        match self.alone(position, position.to_move(), stop, |attempt| attempt.settle()) {
            (Status::Proved(_), first) => first.map(Cell::point),
            _ => None,
        }
    }

    /// A win by fours alone, up to the five. It has no limit but `stop`.
    pub fn winning_fours(&mut self, position: &Position, stop: &Stop) -> Option<Vec<Point>> {
        let line =
            self.alone(position, position.to_move(), stop, |it| by_fours(it, u64::MAX).ok())?;
        Some(line.into_iter().map(Cell::point).collect())
    }

    /// The answer, with the line of a win by fours or with a refutation.
    fn search(
        &mut self,
        position: &Position,
        attacker: Colour,
        control: &Control,
        fours_fail: &mut bool,
        mut progress: impl FnMut(u64),
    ) -> (Answer, Vec<Cell>) {
        let (prover, found) = (&self.prover, OnceLock::new());
        let network = self.weights.network(position.rule());
        let work = |scratch: &mut Scratch,
                    job: &mut dyn FnMut(&mut Attempt) -> Settled,
                    tick: &mut dyn FnMut()| {
            let mut stop_check = StopCheck::new(control);
            let mut board = Board::new(position);
            let evaluator = &mut Evaluator::new(network, &board);
            let pause = &mut |nodes| {
                if stop_check.is_due(nodes) {
                    tick();
                }
                stop_check.check(nodes)
            };
            if let Some(answer) =
                job(&mut Attempt { prover, scratch, board: &mut board, evaluator, attacker, pause })
            {
                _ = found.set(answer);
                control.finish();
            }
            stop_check.report(board.nodes());
        };

        let (first, others) = self.scratches.split_first_mut().expect("a thread fits");
        let mut last_shown = Instant::now();
        let tick = &mut || {
            if last_shown.elapsed() >= PROGRESS_INTERVAL {
                last_shown = Instant::now();
                progress(control.nodes());
            }
        };
        let helpers = others
            .iter_mut()
            .map(|scratch| move || work(scratch, &mut |it| by_threats(it, u64::MAX), &mut || {}));
        threads::with_helpers_on_call(helpers, |start_helpers| {
            // The helpers must stop also if `progress` panics, since that waits for them.
            let lead = || work(first, &mut |it| lead(it, fours_fail, start_helpers), tick);
            let ended = catch_unwind(AssertUnwindSafe(lead));
            control.finish();
            ended.unwrap_or_else(|panic| resume_unwind(panic));
        });
        found.into_inner().unwrap_or((Answer::Unknown, Vec::new()))
    }

    fn alone<R>(
        &mut self,
        position: &Position,
        attacker: Colour,
        stop: &Stop,
        job: impl FnOnce(&mut Attempt) -> R,
    ) -> R {
        let board = &mut Board::new(position);
        let evaluator = &mut Evaluator::new(self.weights.network(position.rule()), board);
        let (prover, scratch, pause) =
            (&self.prover, &mut self.scratches[0], &mut |_| stop.is_set());
        job(&mut Attempt { prover, scratch, board, evaluator, attacker, pause })
    }
}

type Settled = Option<(Answer, Vec<Cell>)>;

/// Fours and threats take turns, until the fours are known to fail.
fn lead(attempt: &mut Attempt, fours_fail: &mut bool, start_helpers: &mut dyn FnMut()) -> Settled {
    let mut nodes = FIRST_FOURS;
    while !(attempt.pause)(attempt.board.nodes()) {
        *fours_fail = match by_fours(attempt, nodes) {
            Ok(line) => return Some((Answer::Fours, line)),
            Err(result) => !matches!(result, VcfResult::Unsettled),
        };
        // Half the nodes take about the same time, since a node of the prover costs more.
        let share = if *fours_fail { u64::MAX } else { nodes / 2 };
        start_helpers();
        if let Some(found) = by_threats(attempt, share) {
            return Some(found);
        }
        nodes = nodes.saturating_mul(4);
    }
    None
}

fn by_threats(attempt: &mut Attempt, nodes: u64) -> Settled {
    match attempt.within(nodes, |attempt| attempt.settle()) {
        (Status::Proved(_), _) => Some((Answer::Threats, Vec::new())),
        (Status::Disproved, defence) => Some((Answer::NoWin, Vec::from_iter(defence))),
        (Status::Open(_), _) => None,
    }
}

/// The line of a win by fours. The defender may be to move, if it has a four to block.
fn by_fours(attempt: &mut Attempt, nodes: u64) -> Result<Vec<Cell>, VcfResult> {
    attempt.within(nodes, |Attempt { board, scratch, pause, attacker, .. }| {
        let mut plan = Vec::new();
        match threats::static_tactics(board) {
            _ if board.to_move() == *attacker => match scratch.fours.search(board, pause) {
                VcfResult::Win(_) => plan = scratch.fours.plan().to_vec(),
                other => return Err(other),
            },
            StaticTactics::Block(blocks) => {
                for block in blocks.iter() {
                    board.play(block);
                    let result = scratch.fours.search(board, &mut *pause);
                    board.undo();
                    let VcfResult::Win(_) = result else { return Err(result) };
                    plan.extend(scratch.fours.plan());
                }
            }
            StaticTactics::Lost => {}
            StaticTactics::Win(_) | StaticTactics::Open => return Err(VcfResult::Nothing),
        }
        Ok(threats::play_out(board, *attacker, &plan))
    })
}
