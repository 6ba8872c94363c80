//! The Swap2 opening: one player sets up three stones, and the other picks a colour or adds two
//! more stones and hands the choice back.

use anyhow::{Result, bail};

use super::{Allowance, allowance::ROUNDS};
use crate::{
    engine::Assessment,
    game::{Point, Position, Rule, Verdict},
    patterns::scramble,
};

/// Within this score we cannot tell the better colour, and the opponent, who set the position up,
/// may well know it. Two more stones leave that preparation behind.
const TOO_CLOSE: i32 = 15;
/// How far from a common spot the stones of an opening lie.
const SPREAD: u8 = 3;

#[derive(Debug, PartialEq, Eq)]
pub enum Swap2 {
    /// Take Black.
    Swap,
    /// One stone takes White. Two or three leave the choice to the opponent.
    Place(Vec<Point>),
}

pub fn swap2(position: &Position, allowance: &mut Allowance) -> Result<Swap2> {
    let stones = position.occupied().len();
    if stones == 0 {
        return add_level_stones(position, 3, allowance);
    } else if stones != 3 && stones != 5 {
        bail!("Swap2 has 0, 3 or 5 stones, not {stones}");
    }
    let report = allowance.search(position, allowance.share(if stones == 3 { 2 } else { 1 }))?;
    match report.assessment {
        Assessment::Estimate(score) if stones == 3 && score.abs() < TOO_CLOSE => {
            add_level_stones(position, 2, allowance)
        }
        Assessment::Estimate(0..) | Assessment::Win(_) => Ok(Swap2::Place(vec![report.best])),
        Assessment::Estimate(_) | Assessment::Loss(_) => Ok(Swap2::Swap),
    }
}

/// `count` more stones that leave the position as level as could be found.
fn add_level_stones(position: &Position, count: usize, allowance: &mut Allowance) -> Result<Swap2> {
    let mut dice = Dice(allowance.seed());
    let openings = (0..ROUNDS[0]).map(|_| dice.scatter(position, count)).collect();
    let best = allowance.most_level(openings)?;
    Ok(Swap2::Place(best.occupied()[position.occupied().len()..].to_vec()))
}

struct Dice(u64);

impl Dice {
    fn choose(&mut self, points: &[Point]) -> Point {
        self.0 = self.0.wrapping_add(1);
        points[(scramble(self.0) % points.len() as u64) as usize]
    }

    /// The position after `count` random moves close to its first stone.
    fn scatter(&mut self, position: &Position, count: usize) -> Position {
        let mut position = position.clone();
        for _ in 0..count {
            let fits = |&point: &Point| match position.occupied().first() {
                Some(first) => first.distance(point) <= SPREAD,
                None => position.rule() != Rule::Renju || point == position.centre(),
            };
            let point = self.choose(&Vec::from_iter(position.empty_points().filter(fits)));
            let verdict = position.play(point);
            debug_assert_eq!(verdict, Ok(Verdict::Legal), "five stones hold no five and no foul");
        }
        position
    }
}
