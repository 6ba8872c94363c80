//! The class `Game`.

use std::{
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, ensure};
use numpy::PyArray2;
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{IntoPyDict, PyDict, PyTuple},
};
use shisan::{
    Colour, Error, Move, Point, Position, ReadOptions,
    internals::{
        Action, SIZES, Variant, casual,
        formats::{self, Record, properties::MAX_MOVES, rule_keyword},
    },
    toolkit::{analysis::diagram::diagram, play::outcome_in_words},
};

use crate::{
    arguments::{self, each_turn, number, within},
    arrays,
    errors::raised,
    files, picture,
    results::{colour_word, names},
};

/// The version, the game as SGF, and which way its rows count.
type Pickled = (i64, String, String);
const PICKLE_VERSION: i64 = 1;

/// A game, and the same moves with all that its file has said about them.
#[derive(Clone)]
struct State {
    game: shisan::Game,
    record: Record,
}

impl State {
    fn new(mut record: Record) -> Result<Self> {
        // The network heeds which stones are the newest, and that must not change in a file.
        record.setup.sort_by_key(|&(_, point)| point);
        let game = record.game()?;
        record.moves.truncate(game.moves().len());
        Ok(Self { game, record })
    }

    fn play(&mut self, point: Option<Point>) -> Result<()> {
        ensure!(self.game.outcome().is_none(), Error::GameOver);
        ensure!(self.game.moves().len() < MAX_MOVES, "a game has at most {MAX_MOVES} moves");
        point.map(|point| casual::require_legal(self.game.position(), point)).transpose()?;
        let played = Move { colour: self.game.position().to_move(), point };
        self.game.push(played)?;
        self.record.push(played, 0);
        self.record.set_result(self.game.outcome());
        Ok(())
    }

    fn undo(&mut self) -> Result<Move> {
        let undone = self.game.undo().context("there is no move to take back")?;
        self.record.moves.pop();
        self.record.set_result(None);
        let due = self.game.moves().last().map_or(self.record.first, |last| !last.colour);
        if undone.colour != due {
            // A file's move out of turn. The turn goes to whom it would in a file without it.
            self.game = self.record.game()?;
        }
        Ok(undone)
    }
}

/// A game of Gomoku or Renju, with its referee.
///
/// `black` and `white` are stones that stand on the board at the start, and `moves` are then
/// played. Each is a text such as "h8 i9", or an iterable of points. Black starts, unless it has
/// more stones or `to_move` says otherwise. `rows` says whether row 1 is at the "top" or the "bottom".
#[pyclass(frozen, module = "shisan")]
pub struct Game {
    /// No Python code runs while it is locked, so threads can share a game without a deadlock.
    state: Mutex<State>,
}

impl Game {
    pub fn of(record: Record) -> Result<Self> {
        State::new(record).map(Self::from)
    }

    /// `look` must not call Python.
    pub fn with<T>(&self, look: impl FnOnce(&shisan::Game) -> T) -> T {
        look(&self.state().game)
    }

    pub fn record(&self) -> Record {
        self.state().record.clone()
    }

    /// What a search starts from. The game itself may change meanwhile.
    pub fn open_position(&self) -> PyResult<Position> {
        let position = self.with(|game| game.outcome().is_none().then(|| game.position().clone()));
        position.ok_or_else(|| raised(Error::GameOver))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn variant(&self) -> Variant {
        self.state().record.variant
    }
}

impl From<State> for Game {
    fn from(state: State) -> Self {
        Self { state: Mutex::new(state) }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (
        rule="freestyle", size=15, *, moves=None, black=None, white=None, to_move=None, rows="top"
    ))]
    fn new(
        rule: &str,
        #[pyo3(from_py_with = number)] size: i64,
        moves: Option<&Bound<PyAny>>,
        black: Option<&Bound<PyAny>>,
        white: Option<&Bound<PyAny>>,
        to_move: Option<&str>,
        rows: &str,
    ) -> PyResult<Self> {
        let variant = Variant { rule: arguments::rule(rule)?, size: within("size", size, SIZES)? };
        let mut start = variant.empty().map_err(raised)?;
        let mut set_up = |stones, colour| {
            each_turn(stones, variant, |point| {
                start
                    .place(point.context("a pass is no stone").map_err(raised)?, colour)
                    .map_err(raised)
            })
            .map(|()| start.occupied().len())
        };
        let (blacks, all) = (set_up(black, Colour::Black)?, set_up(white, Colour::White)?);
        let due = if blacks > all - blacks { Colour::White } else { Colour::Black };
        start.set_to_move(to_move.map_or(Ok(due), arguments::colour)?);

        let record = Record { rows: arguments::rows(rows)?, ..Record::of_position(&start) };
        let mut state = State::new(record).map_err(raised)?;
        each_turn(moves, variant, |point| state.play(point).map_err(raised))?;
        Ok(state.into())
    }

    /// Plays "h8", (x, y) or "pass". An illegal move raises ValueError, and changes nothing.
    fn play(&self, point: &Bound<PyAny>) -> PyResult<()> {
        let point = arguments::turn(point, self.variant())?;
        self.state().play(point).map_err(raised)
    }

    /// Takes the last move back, and returns it.
    fn undo(&self) -> PyResult<String> {
        Ok(Action::from(self.state().undo().map_err(raised)?).to_string())
    }

    /// An independent game with the same moves.
    fn copy(&self) -> Self {
        self.state().clone().into()
    }

    /// "freestyle", "exact-five", "renju", "caro" or "caro-exact".
    #[getter]
    fn rule(&self) -> &'static str {
        rule_keyword(self.variant().rule)
    }

    /// The number of points along a side of the board.
    #[getter]
    fn size(&self) -> u8 {
        self.variant().size
    }

    /// Whether row 1 is at the "top" or the "bottom", in pictures and in files.
    #[getter]
    fn rows(&self) -> String {
        self.state().record.rows.to_string()
    }

    /// The moves so far, oldest first.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.with(|game| game.moves().iter().map(|&it| Action::from(it).to_string()).collect())
    }

    /// "black" or "white".
    #[getter]
    fn to_move(&self) -> &'static str {
        colour_word(self.with(|game| game.position().to_move()))
    }

    /// Whether the game has ended by the rules.
    #[getter]
    fn is_over(&self) -> bool {
        self.with(shisan::Game::outcome).is_some()
    }

    /// "black" or "white", or None for a draw and while the game goes on.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.with(shisan::Game::outcome)?.winner().map(colour_word)
    }

    /// How the game has ended, as a sentence, or None while it goes on.
    #[getter]
    fn outcome(&self) -> Option<String> {
        Some(outcome_in_words(self.with(shisan::Game::outcome)?, |colour| colour.to_string()))
    }

    /// What the game's file has said about it, by SGF's keys: "PB" and "PW" are the players, and
    /// "RE" is the result. It is a copy.
    #[getter]
    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.record().facts.into_py_dict(py)
    }

    /// The points that the side to move may play, row by row. A game that is over has none.
    fn legal_moves(&self) -> Vec<String> {
        self.with(|game| names(game.legal_points()))
    }

    /// The points that Renju forbids the side to move, each with its reason.
    fn forbidden<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fouls = self.with(|game| Vec::from_iter(game.forbidden_points()));
        fouls.iter().map(|(point, foul)| (point.to_string(), foul.to_string())).into_py_dict(py)
    }

    /// The (x, y) of a point, counted from 0. Arrays are indexed by [y, x].
    fn coordinates(&self, point: &Bound<PyAny>) -> PyResult<(u8, u8)> {
        let variant = self.variant();
        let point = arguments::point(point, variant)?;
        let inside = variant.point(point.x.into(), point.y.into());
        inside.map(|it| (it.x, it.y)).ok_or_else(|| raised(Error::OffBoard(point)))
    }

    /// The name of a point, such as "h8" for (7, 7).
    fn name(&self, point: &Bound<PyAny>) -> PyResult<String> {
        self.coordinates(point).map(|(x, y)| Point::new(x, y).to_string())
    }

    /// A new array, indexed by [y, x], with 1 for Black, -1 for White and 0 for an empty point.
    fn board<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i8>> {
        PyArray2::from_owned_array(py, self.with(arrays::board))
    }

    /// A new array, indexed by [y, x], which is True where the side to move may play.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<bool>> {
        PyArray2::from_owned_array(py, self.with(arrays::legal_mask))
    }

    /// The contents of a file in the format "sgf", "psq" or "txt".
    #[pyo3(signature = (format="sgf"))]
    fn to_text(&self, format: &str) -> PyResult<String> {
        files::to_text(&self.record(), format)
    }

    /// Writes a .sgf, .lib, .psq or .txt file. Without `force`, it replaces only a file that is
    /// exactly as Shisan left it.
    #[pyo3(signature = (path, *, force=false))]
    fn write(&self, py: Python, path: PathBuf, force: bool) -> PyResult<()> {
        files::write(py, &self.record(), &path, force)
    }

    fn __str__(&self) -> String {
        let board = {
            let State { game, record } = &*self.state();
            diagram(game.position(), &[], record.rows)
        };
        let to_move = || format!("{} to move.", self.with(|game| game.position().to_move()));
        format!("{board}{} X is Black.", self.outcome().unwrap_or_else(to_move))
    }

    fn __repr__(&self) -> String {
        let (Variant { rule, size }, moves) = (self.variant(), self.moves());
        format!("<Game of {rule} {size}x{size}, moves {:?}>", moves.join(" "))
    }

    /// For notebooks.
    fn _repr_svg_(&self) -> String {
        let State { game, record } = &*self.state();
        picture::svg(game, record.rows)
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let state: Pickled = (PICKLE_VERSION, self.to_text("sgf")?, self.rows());
        (py.get_type::<Self>(), PyTuple::empty(py), state).into_pyobject(py)
    }

    fn __setstate__(&self, #[pyo3(from_py_with = number)] state: Pickled) -> PyResult<()> {
        let (PICKLE_VERSION, sgf, rows) = state else {
            return Err(PyValueError::new_err("the game was pickled by a later release of Shisan"));
        };
        let mut options = ReadOptions::default();
        options.rows = arguments::rows(&rows)?;
        let state = formats::parse(&sgf, options).and_then(State::new).map_err(raised)?;
        *self.state() = state;
        Ok(())
    }
}
