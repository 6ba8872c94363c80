//! Results are plain data classes, which `_results.py` defines.

use pyo3::{prelude::*, types::PyDict};
use shisan::{Colour, Point};

/// An instance of the class of this name, with these fields.
pub fn instance<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl IntoPyObject<'py, Output = Bound<'py, PyDict>, Error = PyErr>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("shisan._results")?.call_method(class, (), Some(&fields.into_pyobject(py)?))
}

pub fn names(points: impl IntoIterator<Item = Point>) -> Vec<String> {
    points.into_iter().map(|point| point.to_string()).collect()
}

pub fn colour_word(colour: Colour) -> &'static str {
    match colour {
        Colour::Black => "black",
        Colour::White => "white",
    }
}
