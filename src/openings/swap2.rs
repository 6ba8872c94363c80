//! The Swap2 opening: one player sets up three stones, and the other picks a colour or adds two
//! more stones and hands the choice back.

use anyhow::{Result, bail};

use super::imbalance;
use crate::{
    engine::{Assessment, Engine, Limits, seed},
    game::{Point, Position, Rule, Verdict},
    patterns::scramble,
    platform::Instant,
    search::{Budget, Stop},
};

/// Within this score we cannot tell the better colour, and the opponent, who set the position up,
/// may well know it. Two more stones leave that preparation behind.
const TOO_CLOSE: i32 = 15;
/// How many random openings are searched in each round. The most level ones go on to the next.
const ROUNDS: [usize; 3] = [48, 12, 3];
/// How far from a common spot the stones of an opening lie.
const SPREAD: u8 = 3;

#[derive(Debug, PartialEq, Eq)]
pub enum Swap2 {
    /// Take Black.
    Swap,
    /// One stone takes White. Two or three leave the choice to the opponent.
    Place(Vec<Point>),
}

pub fn swap2(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    stop: &Stop,
) -> Result<Swap2> {
    let budget = limits.budget(Instant::now(), position.empty_points().count());
    // These searches divide the time among themselves, and cannot tell when to take more.
    let budget =
        Budget { max_time: budget.usual_time.or(budget.max_time), usual_time: None, ..budget };
    let stones = position.occupied().len();
    if stones == 0 {
        return add_level_stones(engine, position, 3, budget, stop);
    } else if stones != 3 && stones != 5 {
        bail!("Swap2 has 0, 3 or 5 stones, not {stones}");
    }
    let share = budget.part(if stones == 3 { 2 } else { 1 });
    let report = engine.search_within(position, share, stop, |_| {})?;
    match report.assessment {
        Assessment::Estimate(score) if stones == 3 && score.abs() < TOO_CLOSE => {
            add_level_stones(engine, position, 2, budget, stop)
        }
        Assessment::Estimate(0..) | Assessment::Win(_) => Ok(Swap2::Place(vec![report.best])),
        Assessment::Estimate(_) | Assessment::Loss(_) => Ok(Swap2::Swap),
    }
}

/// `count` more stones that leave the position as level as could be found.
fn add_level_stones(
    engine: &mut Engine,
    position: &Position,
    count: usize,
    budget: Budget,
    stop: &Stop,
) -> Result<Swap2> {
    let mut dice = Dice(seed(&budget));
    let mut openings: Vec<_> =
        (0..ROUNDS[0]).map(|_| (u32::MAX, dice.scatter(position, count))).collect();
    for (round, &width) in ROUNDS.iter().enumerate() {
        openings.truncate(width);
        for (index, (tilt, opening)) in openings.iter_mut().enumerate() {
            let share = budget.part((ROUNDS.len() - round) * width - index);
            if stop.is_set() || share.max_time.is_some_and(|time| time.is_zero()) {
                break;
            }
            *tilt = imbalance(engine.search_within(opening, share, stop, |_| {})?.assessment, 0);
        }
        openings.sort_by_key(|&(tilt, _)| tilt);
    }
    Ok(Swap2::Place(openings[0].1.occupied()[position.occupied().len()..].to_vec()))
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
                Some(first) => first.x.abs_diff(point.x).max(first.y.abs_diff(point.y)) <= SPREAD,
                None => position.rule() != Rule::Renju || point == position.centre(),
            };
            let point = self.choose(&Vec::from_iter(position.empty_points().filter(fits)));
            let verdict = position.play(point);
            debug_assert_eq!(verdict, Ok(Verdict::Legal), "five stones hold no five and no foul");
        }
        position
    }
}
