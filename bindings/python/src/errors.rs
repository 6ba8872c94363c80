//! The library's errors and notes as Python's exceptions and warnings.

use std::{ffi::CString, io};

use pyo3::{
    exceptions::{PyUserWarning, PyValueError},
    prelude::*,
};
use shisan::internals::sanitise;

/// What the system has refused is the fitting `OSError`, and all else a `ValueError`.
pub fn raised(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = format!("{error:#}");
    match error.downcast_ref::<io::Error>().filter(|cause| cause.raw_os_error().is_some()) {
        Some(cause) => io::Error::new(cause.kind(), message).into(),
        None => PyValueError::new_err(message),
    }
}

pub fn warn(py: Python, notes: &[String]) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    notes.iter().try_for_each(|note| PyErr::warn(py, &category, &CString::new(sanitise(note))?, 1))
}
