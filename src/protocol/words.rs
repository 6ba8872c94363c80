//! The pieces of a command's line.

use anyhow::{Context, Result};

use crate::{game::Point, platform::text::shortened};

/// The most of a user's text that an error repeats.
const MAX_QUOTED: usize = 24;

pub fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A user's text for a reply line. Managers differ in their encodings, so it is kept to ASCII.
pub fn quote(text: &str) -> String {
    let ascii = text.replace(|c: char| !c.is_ascii_graphic() && c != ' ', "?");
    format!("'{}'", shortened(&ascii, MAX_QUOTED))
}

pub fn point(text: &str) -> Result<Point> {
    let [x, y] = numbers(text, "x,y")?;
    on_some_board(x, y)
}

pub fn on_some_board(x: i64, y: i64) -> Result<Point> {
    let point = x.try_into().ok().zip(y.try_into().ok()).map(|(x, y)| Point::new(x, y));
    point.with_context(|| format!("point {x},{y} is off the board"))
}

pub fn numbers<T: std::str::FromStr, const N: usize>(text: &str, form: &str) -> Result<[T; N]> {
    let parsed: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    parsed
        .and_then(|all| all.try_into().ok())
        .with_context(|| format!("expected {form}, got {}", quote(text)))
}
