//! Runs the engine on a thread of its own, so that the screen stays alive.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::Result;
use shisan::{
    Engine, Limits, Point, Position, Solver, Stop,
    internals::{
        LEVELS,
        analysis::{Review, explain},
        formats::Record,
    },
};

const MOVE_TIME: Duration = Duration::from_secs(3);
const HINT_TIME: Duration = Duration::from_secs(1);
const REVIEW_TIME: Duration = Duration::from_millis(200);
const REVIEW_SOLVER_BYTES: u64 = 128 << 20;

pub enum Errand {
    Move { level: u8 },
    Hint,
    Review(Record),
}

pub enum Thought {
    Move(Point),
    Hint(Point, Vec<String>),
    Review(Vec<String>),
}

/// At any time the engine is either here or with the running job.
#[derive(Default)]
pub struct Thinker {
    engine: Option<Engine>,
    job: Option<Job>,
}

struct Job {
    stop: Stop,
    thread: JoinHandle<(Engine, Result<Thought>)>,
}

impl Thinker {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn ask(&mut self, errand: Errand, position: &Position) {
        self.cancel();
        let (mut engine, position, stop) =
            (self.engine.take().unwrap_or_default(), position.clone(), Stop::new());
        let signal = stop.clone();
        let thread = thread::spawn(move || {
            let answer = answer(&mut engine, errand, &position, &signal);
            (engine, answer)
        });
        self.job = Some(Job { stop, thread });
    }

    /// The answer, if one is ready or `wait` is set.
    pub fn answer(&mut self, wait: bool) -> Option<Result<Thought>> {
        let job = self.job.take_if(|job| wait || job.thread.is_finished())?;
        let (engine, answer) = job.thread.join().expect("the thinking thread panicked");
        self.engine = Some(engine);
        Some(answer)
    }

    pub fn cancel(&mut self) {
        self.job.iter().for_each(|job| job.stop.stop());
        self.answer(true);
    }
}

fn answer(
    engine: &mut Engine,
    errand: Errand,
    position: &Position,
    stop: &Stop,
) -> Result<Thought> {
    let (level, time) = match errand {
        Errand::Move { level } => (level, MOVE_TIME),
        Errand::Hint => (*LEVELS.end(), HINT_TIME),
        Errand::Review(_) => (*LEVELS.end(), REVIEW_TIME),
    };
    engine.set_threads(0);
    engine.set_level(level)?;
    engine.set_varied(matches!(errand, Errand::Move { .. }));
    let mut limits = Limits::default();
    limits.turn_time = Some(time);
    let mut search = || engine.search_with(position, &limits, stop, |_| {});
    Ok(match errand {
        Errand::Move { .. } => Thought::Move(search()?.best),
        Errand::Hint => search().map(|it| Thought::Hint(it.best, explain(position, &it)))?,
        Errand::Review(record) => {
            let searchers = (engine, &mut Solver::new(0, Some(REVIEW_SOLVER_BYTES))?);
            Thought::Review(Review::new(record, searchers, &limits, stop, |_, _| {})?.remarks())
        }
    })
}
