//! From Python's values to the library's. A wrong one raises `TypeError` or `ValueError`.

use std::{fmt::Display, ops::RangeInclusive, time::Duration};

use pyo3::{
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    pybacked::PyBackedBytes,
    types::PyString,
};
use shisan::{
    Colour, Encoding, Point, Rule,
    internals::{
        RULES, Rows, Variant,
        formats::{colour_named, parse_path, rule_by_keyword, rule_keyword},
    },
};

use crate::errors::raised;

/// A search that is given no limit must still come back.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// Like PyO3's own conversion, which would raise `OverflowError` for a huge number.
pub fn number<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<T> {
    value.extract::<T>().map_err(Into::into).map_err(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(value.py()) {
            true => PyValueError::new_err("the number is out of range"),
            false => error,
        }
    })
}

pub fn within<T>(name: &str, value: i64, range: RangeInclusive<T>) -> PyResult<T>
where
    T: TryFrom<i64> + PartialOrd + Display,
{
    T::try_from(value).ok().filter(|it| range.contains(it)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        PyValueError::new_err(format!("{name} {value} is not from {least} to {most}"))
    })
}

pub fn at_least(name: &str, value: i64, least: u64) -> PyResult<u64> {
    let refusal = || PyValueError::new_err(format!("{name} must be at least {least}, not {value}"));
    u64::try_from(value).ok().filter(|&it| it >= least).ok_or_else(refusal)
}

/// For what the library caps by itself, such as threads or lines.
pub fn count(name: &str, value: i64, least: u64) -> PyResult<usize> {
    Ok(at_least(name, value, least)?.try_into().unwrap_or(usize::MAX))
}

pub fn nodes(value: Option<i64>) -> PyResult<Option<u64>> {
    value.map(|value| at_least("nodes", value, 1)).transpose()
}

pub fn memory_bytes(memory_mb: i64) -> PyResult<u64> {
    Ok(at_least("memory_mb", memory_mb, 1)?.saturating_mul(1 << 20))
}

/// `None` for no limit, which is what infinity asks for.
pub fn time(seconds: Option<f64>, has_other_limit: bool) -> PyResult<Option<Duration>> {
    match seconds {
        None => Ok((!has_other_limit).then_some(DEFAULT_TIME)),
        Some(seconds @ 0.0..) => Ok(Duration::try_from_secs_f64(seconds).ok()),
        Some(wrong) => {
            Err(PyValueError::new_err(format!("seconds must be at least 0, not {wrong}")))
        }
    }
}

pub fn one_of<T>(name: &str, word: &str, found: Option<T>, known: &[&str]) -> PyResult<T> {
    found.ok_or_else(|| PyValueError::new_err(format!("{name} {word:?} is not one of {known:?}")))
}

pub fn rule(word: &str) -> PyResult<Rule> {
    one_of("rule", word, rule_by_keyword(word), &RULES.map(rule_keyword))
}

pub fn colour(word: &str) -> PyResult<Colour> {
    one_of("colour", word, colour_named(word), &["black", "white"])
}

pub fn rows(word: &str) -> PyResult<Rows> {
    let is_meant = |rows: &Rows| rows.to_string().eq_ignore_ascii_case(word);
    one_of("rows", word, [Rows::Top, Rows::Bottom].into_iter().find(is_meant), &["top", "bottom"])
}

/// From `"h8"` or `(x, y)`.
pub fn point(value: &Bound<PyAny>, variant: Variant) -> PyResult<Point> {
    if let Ok(name) = value.cast::<PyString>() {
        return name.to_str()?.parse().map_err(raised);
    }
    let [x, y] =
        number(value).map_err(|error| match error.is_instance_of::<PyTypeError>(value.py()) {
            true => {
                PyTypeError::new_err("a point is a name such as \"h8\", or two integers (x, y)")
            }
            false => error,
        })?;
    variant.point(x, y).ok_or_else(|| PyValueError::new_err(format!("({x}, {y}) is off the board")))
}

/// A point, or `None` from `"pass"`.
pub fn turn(value: &Bound<PyAny>, variant: Variant) -> PyResult<Option<Point>> {
    let name = value.cast::<PyString>().ok().and_then(|name| name.to_str().ok());
    let is_pass = name.is_some_and(|name| name.eq_ignore_ascii_case("pass"));
    (!is_pass).then(|| point(value, variant)).transpose()
}

/// Passes on each turn of `"h8 i9"` or of an iterable, which may be endless.
pub fn each_turn(
    value: Option<&Bound<PyAny>>,
    variant: Variant,
    mut take: impl FnMut(Option<Point>) -> PyResult<()>,
) -> PyResult<()> {
    let Some(value) = value else { return Ok(()) };
    match value.cast::<PyString>() {
        Ok(text) => parse_path(text.to_str()?).map_err(raised)?.into_iter().try_for_each(take),
        Err(_) => value.try_iter()?.try_for_each(|item| take(turn(&item?, variant)?)),
    }
}

/// What a file holds, from `bytes` or `str`.
pub struct Contents {
    pub bytes: Vec<u8>,
    /// It is known for a `str`, whatever that says about its file.
    pub encoding: Option<Encoding>,
}

impl Contents {
    pub fn of(value: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(text) = value.cast::<PyString>() {
            return Ok(Self { bytes: text.to_str()?.into(), encoding: "utf-8".parse().ok() });
        }
        let refusal = |_| PyTypeError::new_err("the contents of a file are str or bytes");
        let bytes: PyBackedBytes = value.extract().map_err(refusal)?;
        Ok(Self { bytes: bytes.to_vec(), encoding: None })
    }
}
