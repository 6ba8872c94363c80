//! Black's fifth moves: which to offer, which to keep, and what a number of them is worth.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::{SharedBudget, after, score};
use crate::{
    engine::api::Report,
    game::{Point, Position, Symmetry, offer_shape},
};

/// How many of White's best fourth moves are tried against the offers.
const FOURTH_MOVES: usize = 3;

/// How many lines a search must give for `count` offers. It takes two moves for one only if a
/// symmetry of the whole board makes them equal, and the offers' rule ignores the edges.
pub fn lines_for_offers(four: &Position, count: usize) -> usize {
    let mut twins = HashMap::<_, usize>::new();
    let is_near = |point: &Point| four.occupied().iter().any(|stone| stone.distance(*point) <= 1);
    for point in four.empty_points().filter(is_near) {
        *twins.entry(offer_shape(four, point)).or_default() += 1;
    }
    count * twins.into_values().max().unwrap_or(1).div_ceil(Symmetry::of(four).len())
}

/// The first of `reports` for each shape that their moves make with the stones, leaving out the
/// shapes that are `taken`.
pub fn distinct_offers(four: &Position, taken: &[Point], reports: &[Report]) -> Vec<Report> {
    let mut seen = HashSet::<_>::from_iter(taken.iter().map(|&point| offer_shape(four, point)));
    reports.iter().filter(|report| seen.insert(offer_shape(four, report.best))).cloned().collect()
}

/// The best moves that bring the offers from those `made` to `count`, best first.
pub fn best(
    four: &Position,
    made: &[Point],
    count: u8,
    shared: &mut SharedBudget,
) -> Result<Vec<Report>> {
    let reports = shared.lines(four, lines_for_offers(four, count.into()), &[])?;
    let (mut offers, missing) =
        (distinct_offers(four, made, &reports), usize::from(count) - made.len());
    ensure!(offers.len() >= missing, "there are no {count} different fifth moves");
    offers.truncate(missing);
    Ok(offers)
}

/// The offer that is best for White.
pub fn keep(four: &Position, offers: &[Point], shared: &mut SharedBudget) -> Result<Point> {
    let mut best = (i32::MIN, offers[0]);
    for (index, &offer) in offers.iter().enumerate() {
        let report = shared.search(&after(four, &[offer])?, shared.share(offers.len() - index))?;
        best = best.max((score(report.assessment), offer));
    }
    Ok(best.1)
}

/// Black's score if 1, 2 and so on up to `most` offers are due, after three or four stones. White
/// keeps the worst offer, and picks the fourth move with that in mind.
pub fn worth(position: &Position, most: u8, shared: &mut SharedBudget) -> Result<Vec<i32>> {
    if position.occupied().len() == 4 {
        let offers = best(position, &[], most, shared)?;
        return Ok(offers.iter().map(|offer| score(offer.assessment)).collect());
    }
    let fourths = shared.part(FOURTH_MOVES + 1, |it| it.lines(position, FOURTH_MOVES, &[]))?;
    let mut least = vec![i32::MAX; most.into()];
    for (index, fourth) in fourths.iter().enumerate() {
        let four = after(position, &[fourth.best])?;
        let scores = shared.part(fourths.len() - index, |it| worth(&four, most, it))?;
        least.iter_mut().zip(scores).for_each(|(least, score)| *least = score.min(*least));
        if shared.is_spent() {
            break;
        }
    }
    Ok(least)
}
