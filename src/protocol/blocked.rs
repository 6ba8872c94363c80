//! The moves that Yixin-Board's user has ruled out. They outlast `START`, which the GUI sends before
//! every board.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use crate::{
    engine::patterns::scramble,
    game::{Colour, Point, Position},
};

/// The GUI's `blockpath except` sends one for each point. This many take about 300 kB.
const MAX_PATHS: usize = 10_000;

#[derive(Default)]
pub struct Blocked {
    /// In every position.
    pub points: BTreeSet<Point>,
    /// The key of a position, and a move that is blocked there.
    paths: BTreeSet<(u64, Point)>,
}

impl Blocked {
    pub fn add_path(&mut self, moves: &[Point]) -> Result<()> {
        ensure!(self.paths.len() < MAX_PATHS, "only {MAX_PATHS} paths can be blocked");
        self.paths.insert(path(moves)?);
        Ok(())
    }

    pub fn remove_path(&mut self, moves: &[Point]) -> Result<()> {
        self.paths.remove(&path(moves)?);
        Ok(())
    }

    pub fn clear_paths(&mut self) {
        self.paths.clear();
    }

    pub fn at(&self, position: &Position) -> Vec<Point> {
        let stones = position.occupied().iter();
        let here = key(stones.filter_map(|&point| Some((point, position.colour_at(point)?))));
        let by_path = self.paths.iter().filter(|&&(key, _)| key == here).map(|&(_, point)| point);
        self.points.iter().copied().chain(by_path).collect()
    }
}

fn path(moves: &[Point]) -> Result<(u64, Point)> {
    let (&last, before) = moves.split_last().context("a path needs a move")?;
    Ok((key(before.iter().copied().zip(Colour::BOTH.into_iter().cycle())), last))
}

/// The same for every order of the stones.
fn key(stones: impl Iterator<Item = (Point, Colour)>) -> u64 {
    let number = |(point, colour): (Point, Colour)| [0, point.x, point.y, colour as u8];
    stones.fold(0, |key, stone| key ^ scramble(u32::from_be_bytes(number(stone)).into()))
}
