//! Does one job at a time, with an engine that keeps its table from each to the next.

use std::{cell::RefCell, time::Duration};

use anyhow::{Context, Result};
use shisan::{
    Engine, Limits, Question, Solution, Solver, Stop,
    internals::{Action, LEVELS, bench},
    toolkit::{
        analysis::{
            Review,
            proof::{ProofBudget, export},
            solution,
        },
        play,
        study::puzzles::{self, Reply},
    },
};
use wasm_bindgen::prelude::*;

use crate::{
    board::Line,
    convert::read,
    host,
    jobs::{
        Analysis, Decision, Defence, Done, Hint, Job, Progress, ReviewedMove, SearchResponse,
        Solved,
    },
};

/// A module's memory never shrinks, so these two add up.
const ENGINE_BYTES: u64 = 48 << 20;
const SOLVER_BYTES: u64 = 64 << 20;
/// In nodes, so that a slow device judges a puzzle like a fast one.
const DEFENCE_NODES: u64 = 3_000_000;

#[derive(Default)]
struct SearchWorker {
    engine: Engine,
    /// Kept until the next job, which may ask for its proof.
    last_solved: Option<(Line, Solver, Solution)>,
}

thread_local! {
    static WORKER: RefCell<SearchWorker> = RefCell::default();
}

/// Takes the host's job and posts its responses. With no argument and no result it needs no glue,
/// and so can be suspended.
#[wasm_bindgen]
pub fn work() {
    let job = read(host::take_job());
    host::respond(
        match job.and_then(|job| WORKER.with_borrow_mut(|it| it.run(job, &host::stop()))) {
            Ok(done) => SearchResponse::Done(done),
            Err(error) => SearchResponse::Failed(format!("{error:#}")),
        },
    );
}

impl SearchWorker {
    fn run(&mut self, job: Job, stop: &Stop) -> Result<Done> {
        let last_solved = self.last_solved.take().filter(|(solved, ..)| match &job {
            Job::Prove { line } => line == solved,
            _ => false,
        });
        self.engine.set_memory_limit(Some(ENGINE_BYTES));
        Ok(match job {
            Job::Decide { played, level } => {
                let play::EngineTurn { actions, announcement } =
                    play::answer(&mut self.engine, &played.replay()?.game, level, stop)?;
                let actions = actions.iter().map(Action::to_string).collect();
                Done::Decide(Decision { actions, announcement })
            }
            Job::Hint { played } => {
                let play::Hint { points, notes } =
                    play::hint(&mut self.engine, &played.replay()?.game, stop)?;
                Done::Hint(Hint { points, notes })
            }
            Job::Analyse { line, count } => {
                let (position, endless) = (line.position()?, Limits::default());
                let on_progress =
                    |reports: &[_]| progress(Progress::Analyse(Analysis::of(reports)));
                let reports = self.at_full_strength()?.analyse(
                    &position,
                    count,
                    &endless,
                    stop,
                    on_progress,
                )?;
                Done::Analyse(Analysis::of(&reports))
            }
            Job::Review { line, ms } => {
                let searchers = (self.at_full_strength()?, &mut solver()?);
                let mut limits = Limits::default();
                limits.turn_time = Some(Duration::from_millis(ms.into()));
                let on_progress =
                    |done, all: usize| progress(Progress::Review(done as f64 / all.max(1) as f64));
                Done::Review(ReviewedMove::all(&Review::new(
                    line.record(),
                    searchers,
                    &limits,
                    stop,
                    on_progress,
                )?))
            }
            Job::Solve { line } => {
                let (position, (_, _, found)) =
                    (line.position()?, self.last_solved.insert(solve(line, stop)?));
                let verdict = solution::verdict(&position, None, found);
                Done::Solve(Solved { verdict, steps: solution::steps(&position, found) })
            }
            Job::Prove { line } => {
                let (line, solver, win) = last_solved.map_or_else(|| solve(line, stop), Ok)?;
                win.line.first().context("no win was found")?;
                Done::Prove(export(solver, &line.position()?, &win, budget(), stop)?.to_sgf()?)
            }
            Job::Defend { line } => Done::Defend(defend(&line, stop)?),
            Job::Bench => {
                let mut lines = Vec::new();
                bench(1, |line| lines.push(line.to_string()))?;
                Done::Bench(lines)
            }
            Job::Search { request } => {
                let on_progress = |reports| progress(Progress::Search(reports));
                Done::Search(request.run(&mut self.engine, stop, on_progress)?)
            }
            Job::Settle { request } => Done::Settle(request.run(stop)?),
            Job::Verify { request } => Done::Verify(request.run(stop)?),
            Job::Clear => {
                self.engine.clear();
                Done::Clear(())
            }
        })
    }

    fn at_full_strength(&mut self) -> Result<&mut Engine> {
        self.engine.set_level(*LEVELS.end())?;
        Ok(&mut self.engine)
    }
}

fn solve(line: Line, stop: &Stop) -> Result<(Line, Solver, Solution)> {
    let (mut solver, on_progress) = (solver()?, |nodes| progress(Progress::Solve(nodes)));
    let solution = solver.solve(&line.position()?, &Question::default(), stop, on_progress)?;
    Ok((line, solver, solution))
}

fn defend(line: &Line, stop: &Stop) -> Result<Defence> {
    let (mut game, mut limits) = (line.record().game()?, Question::default());
    let attack = game.undo().and_then(|last| last.point).context("there is no attack")?;
    limits.nodes = Some(DEFENCE_NODES);
    let trap = puzzles::trap(game.position(), attack);
    Ok(match puzzles::reply(&mut solver()?, game.position(), attack, &limits, stop)? {
        Reply::Solved => Defence::Solved { trap },
        Reply::Defence(point) => Defence::Defended { point, trap },
        Reply::Failed(point, why) => Defence::Failed { point, why },
        Reply::Unknown(why) => Defence::Unknown { why },
    })
}

fn budget() -> ProofBudget {
    ProofBudget::to_write(SOLVER_BYTES)
}

fn solver() -> Result<Solver> {
    Ok(Solver::new(1, Some(budget().solver_bytes))?)
}

fn progress(progress: Progress) {
    host::respond(SearchResponse::Progress(progress));
}
