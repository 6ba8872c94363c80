//! The Soosõrv-8 opening. One player lays three stones; White plays the fourth and says how many
//! fifth moves Black must offer; White keeps one. Colours may be swapped after three and four stones.

use anyhow::{Result, ensure};

use super::{Allowance, balance, imbalance};
use crate::{
    engine::Assessment,
    game::{Point, Position, Symmetry},
};

const MAX_OFFERS: usize = 8;

/// The most level of the 26 standard openings: on the centre, beside it, and within two of it.
pub fn open(empty: &Position, allowance: &mut Allowance) -> Result<Vec<Point>> {
    let centre = empty.centre();
    let mut openings = Vec::new();
    for second in [centre.x, centre.x + 1].map(|x| Point::new(x, centre.y - 1)) {
        let mut two = empty.clone();
        two.play_all(&[centre, second])?;
        let thirds = two.empty_points().filter(|&third| centre.distance(third) <= 2);
        for (third, _) in distinct(&two, thirds.map(|third| (third, ()))) {
            openings.push(after(&two, third)?);
        }
    }
    Ok(allowance.most_level(openings)?.occupied().to_vec())
}

/// White's move and the number of offers that together leave the opponent no better colour.
pub fn fourth(three: &Position, allowance: &mut Allowance) -> Result<(Point, usize)> {
    let best = allowance.search(three, allowance.share(3))?;
    if best.assessment.win_rate() > 0.5 {
        // More offers would only favour White further.
        return Ok((balance(three, &[], (1, 0), allowance)?[0], 1));
    }
    let offers = offer(&after(three, best.best)?, MAX_OFFERS, allowance)?;
    let tilts = offers.iter().map(|(_, worth)| worth.map_or(u32::MAX, |it| imbalance(it, 0)));
    Ok((best.best, tilts.zip(1..).min().map_or(1, |(_, count)| count)))
}

/// Whether the worst of Black's best `offers` moves leaves White ahead.
pub fn prefers_white(four: &Position, offers: usize, allowance: &mut Allowance) -> Result<bool> {
    let worst = offer(four, offers, allowance)?.into_iter().rev().find_map(|(_, worth)| worth);
    Ok(worst.is_some_and(|worth| worth.win_rate() < 0.5))
}

/// Black's best `count` moves, best first, of which no two are symmetrical. A search that was cut
/// short leaves some without an assessment.
pub fn offer(
    four: &Position,
    count: usize,
    allowance: &mut Allowance,
) -> Result<Vec<(Point, Option<Assessment>)>> {
    ensure!((1..=MAX_OFFERS).contains(&count), "Soosorv has 1 to {MAX_OFFERS} offers, not {count}");
    // The search already takes moves for one if a symmetry of the whole board makes them equal.
    let mut spare = Vec::from_iter(four.empty_points().map(|point| (point, None)));
    let classes = distinct(four, spare.iter().copied()).len();
    let is_off_centre = classes < spare.len() && Symmetry::of(four).len() == 1;
    let lines = if is_off_centre { 2 * count } else { count };
    let reports = allowance.analyse(four, lines, allowance.share(1))?;
    spare.sort_by_key(|&(point, _)| point.distance(reports[0].best));
    let searched = reports.iter().map(|report| (report.best, Some(report.assessment)));
    Ok(distinct(four, searched.chain(spare)).into_iter().take(count).collect())
}

/// The offer that is best for White.
pub fn keep(four: &Position, offers: &[Point], allowance: &mut Allowance) -> Result<Point> {
    ensure!(!offers.is_empty(), "no fifth move is offered");
    let mut best = (f64::MIN, offers[0]);
    for (index, &offer) in offers.iter().enumerate() {
        let report =
            allowance.search(&after(four, offer)?, allowance.share(offers.len() - index))?;
        if report.assessment.win_rate() > best.0 {
            best = (report.assessment.win_rate(), offer);
        }
    }
    Ok(best.1)
}

fn after(position: &Position, point: Point) -> Result<Position> {
    let mut position = position.clone();
    position.play(point)?;
    Ok(position)
}

/// The first of `moves` for each shape that they make with the stones.
fn distinct<T>(position: &Position, moves: impl Iterator<Item = (Point, T)>) -> Vec<(Point, T)> {
    let mut seen = std::collections::HashSet::new();
    moves.filter(|&(point, _)| seen.insert(shape(position, point))).collect()
}

/// The same for stones that a turn, a mirroring or a shift makes equal. Some referees ignore the
/// edges like this, and offers that differ for them differ for all.
fn shape(position: &Position, next: Point) -> Vec<(u8, u8, Option<u8>)> {
    let size = position.dimensions().0.max(position.dimensions().1);
    let image = |symmetry: Symmetry| {
        let points =
            || position.occupied().iter().chain([&next]).map(|&p| (p, symmetry.apply(p, size)));
        let corner = |at: fn(Point) -> u8| points().map(|(_, to)| at(to)).min().unwrap_or(0);
        let (left, top) = (corner(|point| point.x), corner(|point| point.y));
        let colour = |point| position.colour_at(point).map(|colour| colour as u8);
        let mut stones =
            Vec::from_iter(points().map(|(from, to)| (to.x - left, to.y - top, colour(from))));
        stones.sort();
        stones
    };
    Symmetry::ALL.into_iter().map(image).min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, parse_points};

    #[test]
    fn offers_are_symmetrical_also_about_a_line_off_the_centre() {
        let mut four = Position::new(Rule::Renju, 15).unwrap();
        four.play_all(&parse_points("h8h9h10j9").unwrap()).unwrap();
        let moves = parse_points("i8i10g8").unwrap().into_iter().map(|point| (point, ()));
        let kept = distinct(&four, moves).into_iter().map(|(point, _)| point.to_string());
        assert_eq!(Vec::from_iter(kept), ["i8", "g8"]);
    }
}
