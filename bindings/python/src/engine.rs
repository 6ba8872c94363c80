//! The class `Engine`.

use std::{
    sync::{Mutex, MutexGuard, TryLockError},
    thread,
    time::Duration,
};

use numpy::{PyArray1, PyArray2, ndarray::Array2};
use pyo3::{exceptions::PyKeyboardInterrupt, prelude::*, types::PyTuple};
use shisan::{
    Assessment, Limits, Report, Stop,
    internals::{LEVELS, Prediction, predict},
};

use crate::{
    arguments::{self, at_least, count, number, within},
    arrays::{map_games, plane, stacked},
    errors::raised,
    game::Game,
    interrupt::interruptible,
    results::{instance, names},
};

const TURN_INTERVAL: Duration = Duration::from_millis(1);

/// A player, which remembers what it has learnt in earlier searches.
///
/// `level` is from 1 for a beginner's opponent to 10 for full strength. `threads=0` takes one for
/// each core. `memory_mb` caps the tables, which are sized to the search. With `varied`, it chooses
/// at random among moves that are about as good, unless nodes or depth limit the search.
#[pyclass(frozen, module = "shisan")]
pub struct Engine(Mutex<shisan::Engine>);

impl Engine {
    /// Does `work` once no other Python thread is using the engine.
    fn in_turn<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut shisan::Engine, &Stop) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        interruptible(py, |stop| {
            while !stop.is_set() {
                match self.try_lock() {
                    Some(mut engine) => return work(&mut engine, stop),
                    None => thread::sleep(TURN_INTERVAL),
                }
            }
            Err(PyKeyboardInterrupt::new_err(()))
        })
    }

    fn try_lock(&self) -> Option<MutexGuard<'_, shisan::Engine>> {
        match self.0.try_lock() {
            Ok(engine) => Some(engine),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    fn predictions(&self, py: Python, games: &[shisan::Game]) -> PyResult<Predictions> {
        let all = |engine: &mut shisan::Engine, stop: &Stop| {
            let each = games.iter().take_while(|_| !stop.is_set()).map(|game| {
                let Prediction { policy, win_rate } = predict(engine, game);
                let chances = policy.into_iter().map(|(point, chance)| (point, chance as f32));
                (plane(game, chances), win_rate as f32)
            });
            Ok(each.unzip())
        };
        // One game takes less time than starting a thread does.
        match (games.len() == 1).then(|| self.try_lock()).flatten() {
            Some(mut engine) => all(&mut engine, &Stop::new()),
            None => self.in_turn(py, all),
        }
    }
}

/// Each game's policy, and each one's win rate.
type Predictions = (Vec<Array2<f32>>, Vec<f32>);

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (level=10, threads=1, *, memory_mb=512, varied=false))]
    fn new(
        #[pyo3(from_py_with = number)] level: i64,
        #[pyo3(from_py_with = number)] threads: i64,
        #[pyo3(from_py_with = number)] memory_mb: i64,
        varied: bool,
    ) -> PyResult<Self> {
        let mut engine = shisan::Engine::new();
        engine.set_level(within("level", level, LEVELS)?).map_err(raised)?;
        engine.set_threads(count("threads", threads, 0)?);
        engine.set_memory_limit(Some(arguments::memory_bytes(memory_mb)?));
        engine.set_varied(varied);
        Ok(Self(Mutex::new(engine)))
    }

    /// Chooses a move, without playing it. The first limit that is reached ends the search, and
    /// with none it has one second.
    #[pyo3(signature = (game, *, seconds=None, nodes=None, depth=None))]
    fn search<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        #[pyo3(from_py_with = number)] seconds: Option<f64>,
        #[pyo3(from_py_with = number)] nodes: Option<i64>,
        #[pyo3(from_py_with = number)] depth: Option<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (limits, position) = (limits(seconds, nodes, depth)?, game.open_position()?);
        let found = self.in_turn(py, |engine, stop| {
            engine.search_with(&position, &limits, stop, |_| {}).map_err(raised)
        })?;
        report(py, found)
    }

    /// Like `search`, for the best few moves, best first. There may be fewer than `lines`: moves
    /// that lose at once are left out, and one move stands for its mirror images.
    #[pyo3(signature = (game, *, lines=1, seconds=None, nodes=None, depth=None))]
    fn analyse<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        #[pyo3(from_py_with = number)] lines: i64,
        #[pyo3(from_py_with = number)] seconds: Option<f64>,
        #[pyo3(from_py_with = number)] nodes: Option<i64>,
        #[pyo3(from_py_with = number)] depth: Option<i64>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (limits, position) = (limits(seconds, nodes, depth)?, game.open_position()?);
        let lines = count("lines", lines, 1)?.min(position.points().count());
        let found = self.in_turn(py, |engine, stop| {
            engine.analyse(&position, lines, &limits, stop, |_| {}).map_err(raised)
        })?;
        found.into_iter().map(|line| report(py, line)).collect()
    }

    /// The network's policy and value for the side to move, without a search and at any level.
    ///
    /// The policy is indexed by [y, x], and gives each move's chance of being the best. The value
    /// is a win rate from 0 to 1. For an iterable of games, both have a first axis for the games.
    #[pyo3(signature = (games, /))]
    fn evaluate<'py>(&self, games: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let py = games.py();
        if let Ok(game) = games.cast::<Game>() {
            let (policies, values) = self.predictions(py, &[game.get().with(Clone::clone)])?;
            return (PyArray2::from_array(py, &policies[0]), values[0]).into_pyobject(py);
        }
        let (policies, values) = self.predictions(py, &map_games(games, Clone::clone)?)?;
        (stacked(py, &policies)?, PyArray1::from_vec(py, values)).into_pyobject(py)
    }

    /// Forgets all earlier searches.
    fn clear(&self, py: Python) -> PyResult<()> {
        self.in_turn(py, |engine, _| {
            engine.clear();
            Ok(())
        })
    }
}

fn limits(seconds: Option<f64>, nodes: Option<i64>, depth: Option<i64>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    limits.turn_time = arguments::time(seconds, nodes.or(depth).is_some())?;
    limits.nodes = arguments::nodes(nodes)?;
    let depth = depth.map(|depth| at_least("depth", depth, 1)).transpose()?;
    limits.depth = depth.map(|depth| depth.try_into().unwrap_or(u32::MAX));
    Ok(limits)
}

#[derive(IntoPyObject)]
struct ReportFields {
    #[pyo3(item("move"))]
    best: String,
    win_rate: f64,
    wins_in: Option<u32>,
    loses_in: Option<u32>,
    line: Vec<String>,
    depth: u32,
    nodes: u64,
    seconds: f64,
}

fn report(py: Python<'_>, report: Report) -> PyResult<Bound<'_, PyAny>> {
    let Report { best, assessment, line, depth, nodes, elapsed, .. } = report;
    let (wins_in, loses_in) = match assessment {
        Assessment::Win(plies) => (Some(plies), None),
        Assessment::Loss(plies) => (None, Some(plies)),
        _ => (None, None),
    };
    let (best, line) = (best.to_string(), names(line));
    let (win_rate, seconds) = (assessment.win_rate(), elapsed.as_secs_f64());
    let fields = ReportFields { best, win_rate, wins_in, loses_in, line, depth, nodes, seconds };
    instance(py, "Report", fields)
}
