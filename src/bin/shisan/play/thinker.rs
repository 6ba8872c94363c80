//! Runs the engine on a thread of its own, so that the screen stays alive.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::Result;
use shisan::{
    Engine, Limits, Point, Position, Stop,
    internals::{LEVELS, analysis::explain},
};

const MOVE_TIME: Duration = Duration::from_secs(3);
const HINT_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    Move { level: u8 },
    Hint,
}

pub enum Thought {
    Move(Point),
    Hint(Point, Vec<String>),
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
    };
    engine.set_threads(0);
    engine.set_level(level)?;
    engine.set_varied(errand != Errand::Hint);
    let mut limits = Limits::default();
    limits.turn_time = Some(time);
    let report = engine.search_with(position, &limits, stop, |_| {})?;
    Ok(match errand {
        Errand::Move { .. } => Thought::Move(report.best),
        Errand::Hint => Thought::Hint(report.best, explain(position, &report)),
    })
}
