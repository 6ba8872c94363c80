//! Wins that need quiet moves. See `docs/deep.md`.
//!
//! A position that the prover cannot win at once becomes a lemma: the search proposes a move, the
//! prover answers most replies, and the hard ones become lemmas in turn.

mod expansion;
mod graph;
mod killers;
mod known_wins;
mod spool;
#[cfg(test)]
mod strategy_tests;
#[cfg(test)]
mod tests;
mod threat_solver;
mod threat_tree;
mod worker;

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use graph::LemmaGraph;
use known_wins::KnownWins;
pub use spool::DeepProof;
use spool::Spool;
use worker::Worker;

use crate::{
    engine::{
        api::{Question, threads_for},
        search::Stop,
    },
    game::{Point, Position, Rows},
    toolkit::book::Book,
};

/// What a thread's search, prover and proof steps take, and what the program does.
const WORKER_BYTES: u64 = 96 << 20;
const PROGRAM_BYTES: u64 = 32 << 20;
/// How often the clock and the stop are looked at while no job ends.
const POLL: Duration = Duration::from_millis(20);
/// How much open work a kill may cost.
const KEEPING: Duration = Duration::from_secs(30);

pub struct DeepQuestion<'a> {
    /// A square board without dead stones, as a proof file can hold.
    pub position: &'a Position,
    pub question: &'a Question,
    /// 0 for one on each core. There are no more than `memory` has room for.
    pub threads: usize,
    pub memory: u64,
    /// It gets each position that is won and the work that is open, and spares what it has.
    pub book: Option<&'a Book>,
    /// How the proof counts rows, if one is wanted. Known wins are then proved again.
    pub proof: Option<Rows>,
    /// Whether this run is to take on the reply of this number to the question's move.
    pub share: &'a dyn Fn(u64) -> bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeepAnswer {
    /// The line has the lemmas' moves, and ends with a move that the prover follows up. The five
    /// comes within `plies`, if that is known.
    Win { line: Vec<Point>, plies: Option<u32> },
    /// The replies of this run's share lose.
    ShareWon,
    /// Every move fails, or the one that was asked about.
    NoWin,
    /// A limit came first.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The lemmas that this run has proved, and those that are still open in its best attempt.
    pub proved: u64,
    pub open: u64,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// What is left to do for the attack that looks cheapest.
pub struct Remainder {
    pub first: Point,
    /// The open replies, each with a guess of the lemmas that it needs, hardest first. `None` is a pass.
    pub replies: Vec<(Option<Point>, u64)>,
}

pub struct DeepSolution {
    pub verdict: DeepAnswer,
    pub remainder: Option<Remainder>,
    pub progress: Progress,
    pub proof: Option<DeepProof>,
}

/// Works until the question is settled, or a limit or `stop` comes. Tells `show` of each step.
pub fn solve(
    task: &DeepQuestion,
    stop: &Stop,
    mut show: impl FnMut(Progress),
) -> Result<DeepSolution> {
    let free = task.memory.saturating_sub(PROGRAM_BYTES);
    let least = (PROGRAM_BYTES + 2 * WORKER_BYTES) >> 20;
    ensure!(free >= 2 * WORKER_BYTES, "the deep solver needs {least} MB");
    // The threads get at most half, and the graph the rest.
    let threads = threads_for(task.threads).min((free / 2 / WORKER_BYTES) as usize);
    let memory = KnownWins { book: task.book, is_trusted: task.proof.is_none() };
    let mut graph = LemmaGraph::new(task, memory, free / 2)?;
    let mut spool = task.proof.map(|_| Spool::new()).transpose()?;
    let (started, halt, mut progress) = (Instant::now(), Stop::new(), Progress::default());

    let Question { time, nodes: max_nodes, .. } = *task.question;
    let is_late = || stop.is_set() || time.is_some_and(|time| started.elapsed() >= time);
    let nodes_left = |so_far: Progress| max_nodes.unwrap_or(u64::MAX).saturating_sub(so_far.nodes);
    thread::scope(|scope| {
        // Each worker lives on a thread, which takes jobs from a channel of its own.
        let (done_sender, done) = mpsc::channel();
        let mut workers = Vec::new();
        for index in 0..threads {
            let ((job_sender, jobs), done_sender) = (mpsc::channel(), done_sender.clone());
            let mut worker = Worker::new(task.proof, &halt);
            thread::Builder::new().spawn_scoped(scope, move || {
                for (id, job) in jobs {
                    let result = catch_unwind(AssertUnwindSafe(|| worker.run(job)));
                    _ = done_sender.send((index, id, result, worker.take_nodes()));
                }
            })?;
            workers.push(job_sender);
        }
        let (mut idle, mut kept) = (Vec::from_iter(0..threads), started);
        let mut work = || {
            while !graph.is_settled() && !graph.is_full() && !is_late() && nodes_left(progress) > 0
            {
                while !idle.is_empty()
                    && let Some(job) = graph.next_job(nodes_left(progress))?
                    && let Some(index) = idle.pop()
                {
                    workers[index].send(job)?;
                }
                let Ok((index, id, result, nodes)) = done.recv_timeout(POLL) else { continue };
                graph.take_in(
                    id,
                    result.unwrap_or_else(|it| resume_unwind(it))?,
                    spool.as_mut(),
                )?;
                let ([proved, open], nodes) = (graph.counts(), progress.nodes + nodes);
                progress = Progress { proved, open, nodes, elapsed: started.elapsed() };
                show(progress);
                idle.push(index);
                if kept.elapsed() >= KEEPING {
                    graph.keep_open_work()?;
                    kept = Instant::now();
                }
            }
            graph.keep_open_work()
        };
        let worked = work();
        halt.stop();
        worked
    })?;

    let verdict = graph.verdict();
    let spool = spool.filter(|_| matches!(verdict, DeepAnswer::Win { .. }));
    let proof = spool.map(|spool| spool.into_proof(graph.lemmas()));
    Ok(DeepSolution {
        verdict,
        remainder: graph.remainder(),
        progress: Progress { elapsed: started.elapsed(), ..progress },
        proof,
    })
}
