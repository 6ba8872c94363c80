//! Runs the engine on a thread of its own, so that the screen stays alive.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::Result;
use shisan::{
    Engine, Limits, Point, Solver, Stop,
    internals::{LEVELS, SeatedGame, formats::Record},
    toolkit::{
        analysis::Review,
        play,
        play::{Answer, Hint},
    },
};

const REVIEW_TIME: Duration = Duration::from_millis(200);
const REVIEW_SOLVER_BYTES: u64 = 128 << 20;

pub enum Errand {
    Move { level: u8 },
    Hint,
    Review(Record),
}

pub enum Thought {
    Move(Answer),
    Hint(Option<Point>, Vec<String>),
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

    pub fn ask(&mut self, errand: Errand, game: &SeatedGame) {
        self.cancel();
        let (mut engine, game, stop) =
            (self.engine.take().unwrap_or_default(), game.clone(), Stop::new());
        let signal = stop.clone();
        let thread = thread::spawn(move || {
            let answer = answer(&mut engine, errand, &game, &signal);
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

fn answer(engine: &mut Engine, errand: Errand, game: &SeatedGame, stop: &Stop) -> Result<Thought> {
    engine.set_threads(0);
    Ok(match errand {
        Errand::Move { level } => Thought::Move(play::answer(engine, game, level, stop)?),
        Errand::Hint => {
            let Hint { points, notes } = play::hint(engine, game, stop)?;
            Thought::Hint(points.first().copied(), notes)
        }
        Errand::Review(record) => {
            engine.set_level(*LEVELS.end())?;
            let mut limits = Limits::default();
            limits.turn_time = Some(REVIEW_TIME);
            let searchers = (engine, &mut Solver::new(0, Some(REVIEW_SOLVER_BYTES))?);
            Thought::Review(Review::new(record, searchers, &limits, stop, |_, _| {})?.remarks())
        }
    })
}
