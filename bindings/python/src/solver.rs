//! Finding a forcing win, and checking its proof.

use anyhow::{Context, ensure};
use pyo3::prelude::*;
use shisan::{
    Question, Solver,
    internals::{
        Variant,
        formats::{Record, decode},
        proof::{Proof, ProofFile},
    },
    toolkit::analysis::{
        proof::{ProofBudget, export},
        solution::{kind, result},
    },
};

use crate::{
    arguments::{self, Contents, count, number},
    errors::{raised, warn},
    game::Game,
    interrupt::interruptible,
    results::{instance, names},
};

#[derive(IntoPyObject)]
struct SolutionFields {
    result: &'static str,
    kind: Option<&'static str>,
    line: Vec<String>,
    refutation: Option<String>,
    nodes: u64,
    seconds: f64,
    proof: Option<String>,
}

/// Looks for a win of the side to move by continuous fours or threats.
///
/// The first limit that is reached ends the search, and with none it has one second. `first` asks
/// only whether that move wins. With `proof`, a win comes with its proof, whose making has no limit
/// of time.
#[pyfunction]
#[pyo3(signature = (
    game, *, seconds=None, nodes=None, first=None, proof=false, threads=1, memory_mb=1024
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub fn solve<'py>(
    py: Python<'py>,
    game: &Game,
    #[pyo3(from_py_with = number)] seconds: Option<f64>,
    #[pyo3(from_py_with = number)] nodes: Option<i64>,
    first: Option<&Bound<PyAny>>,
    proof: bool,
    #[pyo3(from_py_with = number)] threads: i64,
    #[pyo3(from_py_with = number)] memory_mb: i64,
) -> PyResult<Bound<'py, PyAny>> {
    let (position, rows) = (game.open_position()?, game.record().rows);
    let mut question = Question::default();
    question.time = arguments::time(seconds, nodes.is_some())?;
    question.nodes = arguments::nodes(nodes)?;
    question.first = first.map(|it| arguments::point(it, Variant::of(&position))).transpose()?;
    let (threads, memory) = (count("threads", threads, 0)?, arguments::memory_bytes(memory_mb)?);
    let budget = ProofBudget::to_write(memory);
    let memory = if proof { budget.solver_bytes } else { memory };

    let fields = interruptible(py, |stop| {
        let mut solver = Solver::new(threads, Some(memory)).map_err(raised)?;
        let solution = solver.solve(&position, &question, stop, |_| {}).map_err(raised)?;
        // A line that was stopped is cut short, and nobody gets to see it.
        let is_win = !stop.is_set() && kind(solution.answer).is_some();
        let prove = || export(solver, &position, &solution, budget, stop)?.turned(rows).to_sgf();
        Ok(SolutionFields {
            result: result(solution.answer),
            kind: kind(solution.answer),
            line: names(solution.line.iter().copied().filter(|_| is_win)),
            refutation: solution.line.get(1).filter(|_| !is_win).map(ToString::to_string),
            nodes: solution.nodes,
            seconds: solution.elapsed.as_secs_f64(),
            proof: (proof && is_win).then(prove).transpose().map_err(raised)?,
        })
    })?;
    instance(py, "Solution", fields)
}

#[derive(IntoPyObject)]
struct ProvedWinFields {
    game: Game,
    #[pyo3(item("move"))]
    first: String,
    defences: u64,
}

/// Checks the contents of a proof by the rules alone, and returns what it proves.
///
/// If it proves nothing, the ValueError names the defence that escapes.
#[pyfunction]
#[pyo3(signature = (contents, *, rows="top"))]
pub fn verify_proof<'py>(
    py: Python<'py>,
    #[pyo3(from_py_with = Contents::of)] contents: Contents,
    rows: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let rows = arguments::rows(rows)?;
    let win = interruptible(py, |stop| {
        let text = decode(&contents.bytes, contents.encoding);
        let turned = |proof: Proof| {
            ensure!(!stop.is_set(), "interrupted");
            Ok(proof.turned(rows))
        };
        let theorem = text.and_then(|text| ProofFile::open(text.as_bytes())?.verify(turned));
        Ok(theorem.context("it proves nothing").map_err(raised)?.win)
    })?;
    if win.is_rule_assumed {
        warn(py, &["The proof names no rule in RU, so Freestyle is assumed.".into()])?;
    }
    let game = Game::of(Record { rows, ..Record::of_position(&win.position) }).map_err(raised)?;
    let fields = ProvedWinFields { game, first: win.first.to_string(), defences: win.defences };
    instance(py, "ProvedWin", fields)
}
