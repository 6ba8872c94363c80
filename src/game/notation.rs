//! The `h8` notation. Rows count from the top, as in the Gomocup judge, and `i` is not skipped.

use std::{fmt, str::FromStr};

use super::{Error, Point};

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (b'a'..=b'z').nth(self.x.into()) {
            Some(letter) => write!(f, "{}{}", char::from(letter), u16::from(self.y) + 1),
            None => write!(f, "{},{}", self.x, self.y),
        }
    }
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (letter, number) = text.trim().split_at_checked(1)?;
            let letter = letter.bytes().next().filter(u8::is_ascii_alphabetic)?;
            let row = number.parse::<u8>().ok().filter(|_| !number.starts_with('+'))?;
            Some(Self::new(letter.to_ascii_lowercase() - b'a', row.checked_sub(1)?))
        };
        parse().ok_or_else(|| Error::BadNotation(text.to_owned()))
    }
}

#[cfg(feature = "internals")]
impl serde::Serialize for Point {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "internals")]
impl<'de> serde::Deserialize<'de> for Point {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// Reads points written as `h8i9` or `h8 i9`, in either letter case.
///
/// # Errors
/// [`Error::BadNotation`] with the first piece that is not a point.
pub fn parse_points(text: &str) -> Result<Vec<Point>, Error> {
    let mut points = Vec::new();
    for mut word in text.split_whitespace() {
        while !word.is_empty() {
            let next_letter = word.char_indices().skip(1).find(|(_, c)| c.is_alphabetic());
            let (point, rest) = word.split_at(next_letter.map_or(word.len(), |(at, _)| at));
            points.push(point.parse()?);
            word = rest;
        }
    }
    Ok(points)
}

/// Points as `h8i9`.
pub fn written(points: &[Point]) -> String {
    points.iter().map(ToString::to_string).collect()
}

/// A point as `h8`, or `pass`.
pub fn move_name(point: Option<Point>) -> String {
    point.map_or("pass".into(), |point| point.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_letter_is_x_and_the_number_is_y_plus_one() {
        assert_eq!(Point::new(8, 0).to_string(), "i1");
        let expected = vec![Point::new(7, 7), Point::new(21, 21), Point::new(0, 9)];
        assert_eq!(parse_points(" h8V22\r\n a10 "), Ok(expected));
    }

    #[test]
    fn a_bad_piece_is_named() {
        for bad in ["h", "h0", "h999", "é4", "h+8", "h8,"] {
            assert_eq!(parse_points(&format!("a1{bad}")), Err(Error::BadNotation(bad.into())));
        }
    }
}
