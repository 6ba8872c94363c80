//! Runs the engine on a thread of its own, so that the screen stays alive.

use std::{
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::Result;
use shisan::{
    Engine, Limits, Point, Solver, Stop,
    internals::{
        Action, LEVELS, SeatedGame, Step,
        analysis::{Review, explain},
        casual,
        formats::Record,
        openings::decide,
    },
};

const MOVE_TIME: Duration = Duration::from_secs(3);
/// For each level. An opening is searched at full strength, and would take all of the move's time.
const OPENING_TIME: Duration = Duration::from_millis(300);
const HINT_TIME: Duration = Duration::from_secs(1);
const REVIEW_TIME: Duration = Duration::from_millis(200);
const REVIEW_SOLVER_BYTES: u64 = 128 << 20;

pub enum Errand {
    Move { level: u8 },
    Hint,
    Review(Record),
}

pub enum Thought {
    Move(Vec<Action>),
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
    let (level, time) = match errand {
        Errand::Move { level } if game.step() != Step::Move => (level, OPENING_TIME * level.into()),
        Errand::Move { level } => (level, MOVE_TIME),
        Errand::Hint => (*LEVELS.end(), HINT_TIME),
        Errand::Review(_) => (*LEVELS.end(), REVIEW_TIME),
    };
    engine.set_threads(0);
    engine.set_level(level)?;
    engine.set_varied(matches!(errand, Errand::Move { .. }));
    let mut limits = Limits::default();
    limits.turn_time = Some(time);
    Ok(match errand {
        Errand::Move { .. } => Thought::Move(decide(game, engine, &limits, stop, None)?),
        Errand::Hint if game.step() == Step::Move => {
            let report = engine.search_with(game.position(), &limits, stop, |_| {})?;
            Thought::Hint(Some(report.best), explain(game.position(), &report))
        }
        Errand::Hint => {
            let actions = decide(game, engine, &limits, stop, None)?;
            let note = format!("In your place, Shisan {}.", casual::account(game, &actions));
            Thought::Hint(actions[0].point(), vec![note])
        }
        Errand::Review(record) => {
            let searchers = (engine, &mut Solver::new(0, Some(REVIEW_SOLVER_BYTES))?);
            Thought::Review(Review::new(record, searchers, &limits, stop, |_, _| {})?.remarks())
        }
    })
}
