//! A position given as two lists of points.

use anyhow::{Context, Result};

use crate::{
    formats::{ReadOptions, Record},
    game::{Colour, Point, parse_points},
};

/// A game without moves, from Black's and White's stones.
pub fn set_up(options: ReadOptions, [black, white]: [&str; 2]) -> Result<Record> {
    let mut record = Record { rows: options.rows, ..Record::new(options.variant(None, None)) };
    let [black, white] = [black, white].map(|points| parse_points(&points.replace(',', " ")));
    let (black, white) = (black.context("Black's stones")?, white.context("White's stones")?);
    record.first = if black.len() > white.len() { Colour::White } else { Colour::Black };
    let stones = |colour, points: Vec<Point>| points.into_iter().map(move |point| (colour, point));
    record.setup = stones(Colour::Black, black).chain(stones(Colour::White, white)).collect();
    record.game()?;
    Ok(record)
}
