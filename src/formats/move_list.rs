//! Moves as text: points such as `h8`, with or without spaces, commas, move numbers and `#` comments.

use anyhow::{Result, anyhow};

use super::{
    Record,
    lines::{Alternating, NumberedLine},
    tree::GameTree,
};
use crate::{
    game::{Error, parse_points, written},
    text::quoted,
};

pub fn read(lines: &[NumberedLine]) -> Result<GameTree> {
    let mut game = Alternating::new(Vec::new());
    for &(number, line) in lines {
        let words = line.split('#').next().unwrap_or_default().split([' ', '\t', ',', ';']);
        for word in words {
            let word = word
                .split_once('.')
                .filter(|(n, _)| n.parse::<u16>().is_ok())
                .map_or(word, |(_, rest)| rest);
            let points = parse_points(word).map_err(|error| match error {
                Error::BadNotation(piece) => {
                    anyhow!("line {number}: {} is not a point such as h8", quoted(&piece))
                }
                other => other.into(),
            })?;
            points.into_iter().try_for_each(|point| game.push(number, point, 0))?;
        }
    }
    Ok(game.into_tree())
}

pub fn write(record: &Record) -> Result<String> {
    Ok(written(&record.alternating_points()?) + "\n")
}
