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
        play::{self, EngineTurn, Hint},
    },
};

const REVIEW_TIME: Duration = Duration::from_millis(200);
const REVIEW_SOLVER_BYTES: u64 = 128 << 20;

pub enum SearchRequest {
    Move { level: u8 },
    Hint,
    Review(Record),
}

pub enum SearchResponse {
    Move(EngineTurn),
    Hint(Option<Point>, Vec<String>),
    Review(Vec<String>),
}

/// At any time the engine is either here or with the running job.
#[derive(Default)]
pub struct SearchWorker {
    engine: Option<Engine>,
    job: Option<Running>,
}

struct Running {
    stop: Stop,
    thread: JoinHandle<(Engine, Result<SearchResponse>)>,
}

impl SearchWorker {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn ask(&mut self, request: SearchRequest, game: &SeatedGame) {
        self.cancel();
        let (mut engine, game, stop) =
            (self.engine.take().unwrap_or_default(), game.clone(), Stop::new());
        let signal = stop.clone();
        let thread = thread::spawn(move || {
            let answer = answer(&mut engine, request, &game, &signal);
            (engine, answer)
        });
        self.job = Some(Running { stop, thread });
    }

    /// The answer, if one is ready or `wait` is set.
    pub fn answer(&mut self, wait: bool) -> Option<Result<SearchResponse>> {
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
    request: SearchRequest,
    game: &SeatedGame,
    stop: &Stop,
) -> Result<SearchResponse> {
    engine.set_threads(0);
    Ok(match request {
        SearchRequest::Move { level } => {
            SearchResponse::Move(play::answer(engine, game, level, stop)?)
        }
        SearchRequest::Hint => {
            let Hint { points, notes } = play::hint(engine, game, stop)?;
            SearchResponse::Hint(points.first().copied(), notes)
        }
        SearchRequest::Review(record) => {
            engine.set_level(*LEVELS.end())?;
            let mut limits = Limits::default();
            limits.turn_time = Some(REVIEW_TIME);
            let searchers = (engine, &mut Solver::new(0, Some(REVIEW_SOLVER_BYTES))?);
            SearchResponse::Review(
                Review::new(record, searchers, &limits, stop, |_, _| {})?.remarks(),
            )
        }
    })
}
