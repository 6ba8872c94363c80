//! Boards as NumPy arrays, indexed by `[y, x]`, and batches of them.

use numpy::{
    Element, PyArray3,
    ndarray::{Array2, Array3},
};
use pyo3::{exceptions::PyValueError, prelude::*};
use shisan::{Colour, Point};

use crate::game::Game;

/// The points that are not given are zero.
pub fn plane<T: Clone + Default>(
    game: &shisan::Game,
    values: impl Iterator<Item = (Point, T)>,
) -> Array2<T> {
    let mut plane = Array2::default([game.position().size().into(); 2]);
    values.for_each(|(point, value)| plane[[point.y.into(), point.x.into()]] = value);
    plane
}

pub fn board(game: &shisan::Game) -> Array2<i8> {
    let position = game.position();
    let sign = |point| if position.colour_at(point) == Some(Colour::Black) { 1 } else { -1 };
    plane(game, position.occupied().iter().map(|&point| (point, sign(point))))
}

pub fn legal_mask(game: &shisan::Game) -> Array2<bool> {
    plane(game, game.legal_points().map(|point| (point, true)))
}

/// What `look` makes of each game of an iterable.
pub fn map_games<T>(games: &Bound<PyAny>, look: impl Fn(&shisan::Game) -> T) -> PyResult<Vec<T>> {
    let each = games.try_iter()?.map(|game| {
        games.py().check_signals()?;
        Ok(game?.cast::<Game>()?.get().with(&look))
    });
    each.collect()
}

pub fn stacked<'py, T: Element + Copy>(
    py: Python<'py>,
    planes: &[Array2<T>],
) -> PyResult<Bound<'py, PyArray3<T>>> {
    let size = planes.first().map_or(0, Array2::nrows);
    if planes.iter().any(|plane| plane.nrows() != size) {
        return Err(PyValueError::new_err("the games of a batch must have one size"));
    }
    let batch = Array3::from_shape_fn([planes.len(), size, size], |(at, y, x)| planes[at][[y, x]]);
    Ok(PyArray3::from_owned_array(py, batch))
}

/// The `board` of each game, indexed by [game, y, x].
#[pyfunction]
pub fn boards<'py>(games: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray3<i8>>> {
    stacked(games.py(), &map_games(games, board)?)
}

/// The `legal_mask` of each game, indexed by [game, y, x].
#[pyfunction]
pub fn legal_masks<'py>(games: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray3<bool>>> {
    stacked(games.py(), &map_games(games, legal_mask)?)
}
