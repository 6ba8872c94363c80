//! Finds the move or two that bring the score closest to a target, as for a fair opening.

use super::{SharedBudget, imbalance};
use crate::{
    engine::{
        api::Assessment,
        patterns::{Board, scramble},
        search::Budget,
    },
    game::{Colour, Error, Point, Position, Verdict},
};

/// The most candidates, and the nodes for each, in the first round. Each later round keeps a third
/// of them, and gives each four times the nodes.
const CANDIDATES: usize = 486;
const FIRST_NODES: u64 = 500;
/// How many first moves the pairs are built on.
const FIRST_MOVES: usize = 36;

/// `count` moves in turn, after which the side now to move stands at about `target`. There are
/// fewer if the board has no room for them.
pub fn balance(
    position: &Position,
    blocked: &[Point],
    (count, target): (usize, i32),
    shared: &mut SharedBudget,
) -> Result<Vec<Point>, Error> {
    let mut candidates = vec![position.clone()];
    for step in 0..count {
        let blocked = if step == 0 { blocked } else { &[] };
        let longer: Vec<_> =
            candidates.iter().flat_map(|at| after_quiet_moves(at, blocked)).collect();
        if longer.is_empty() && step == 0 {
            return Ok(vec![shared.search(position, shared.share(1))?.best]);
        } else if !longer.is_empty() {
            // In a random order, so that a search cut short has still looked all around.
            let mut numbered = Vec::from_iter((0..).map(scramble).zip(longer));
            numbered.sort_by_cached_key(|&(random_key, _)| random_key);
            numbered.truncate(if step + 1 < count { FIRST_MOVES } else { CANDIDATES });
            candidates = numbered.into_iter().map(|(_, at)| at).collect();
        }
    }
    let best = nearest(candidates, position.to_move(), target, |after, nodes| {
        let left = shared.share(1);
        let budget = Budget { nodes: nodes.min(left.nodes), ..left };
        (!shared.is_spent()).then(|| Ok(shared.search(after, budget)?.assessment)).transpose()
    })?;
    Ok(best.occupied()[position.occupied().len()..].to_vec())
}

/// The candidate in which `colour` stands nearest to `target`. `assess` searches one with so many
/// nodes, and gives `None` once the budget is spent.
fn nearest(
    candidates: Vec<Position>,
    colour: Colour,
    target: i32,
    mut assess: impl FnMut(&Position, u64) -> Result<Option<Assessment>, Error>,
) -> Result<Position, Error> {
    let mut candidates = Vec::from_iter(candidates.into_iter().map(|it| (u32::MAX, it)));
    let mut nodes = FIRST_NODES;
    'rounds: while candidates.len() > 1 {
        for at in 0..candidates.len() {
            let (miss, after) = &mut candidates[at];
            let Some(assessment) = assess(after, nodes)? else {
                // The best of the last round were searched first.
                candidates[..at].sort_by_key(|&(miss, _)| miss);
                break 'rounds;
            };
            let is_ours = after.to_move() == colour;
            *miss = imbalance(assessment, if is_ours { target } else { target.saturating_neg() });
        }
        candidates.sort_by_key(|&(miss, _)| miss);
        candidates.truncate(candidates.len().div_ceil(3));
        nodes *= 4;
    }
    Ok(candidates.swap_remove(0).1)
}

/// The positions after each legal move near the stones that does not end the game.
fn after_quiet_moves(position: &Position, blocked: &[Point]) -> Vec<Position> {
    let near = Board::new(position).near_cells();
    let wanted = |point: &Point| {
        !blocked.contains(point) && (near.is_empty() || near.contains((*point).into()))
    };
    let after = |point| {
        let mut after = position.clone();
        let goes_on =
            after.play(point) == Ok(Verdict::Legal) && after.empty_points().next().is_some();
        goes_on.then_some(after)
    };
    position.empty_points().filter(wanted).filter_map(after).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;

    #[test]
    fn the_move_nearest_to_the_target_is_chosen_also_when_the_budget_runs_out() {
        // Black's stone in column x leaves White at 100 * x, but for a win in the last column.
        let after = |x| {
            let mut position = Position::new(Rule::Freestyle, 9).unwrap();
            position.play(Point::new(x, 0)).map(|_| position).unwrap()
        };
        let column = |colour, target, mut searches: u32| {
            let assess = |it: &Position, _| {
                let assessment = match it.occupied()[0].x {
                    8 => Assessment::Win(9),
                    x => Assessment::Estimate(100 * i32::from(x)),
                };
                Ok(searches.checked_sub(1).inspect(|&left| searches = left).map(|_| assessment))
            };
            nearest((0..9).map(after).collect(), colour, target, assess).unwrap().occupied()[0].x
        };
        assert_eq!([-610, -240, 50, -9000].map(|it| column(Colour::Black, it, 99)), [6, 2, 0, 7]);
        assert_eq!(column(Colour::White, 390, 99), 4);
        assert_eq!(column(Colour::Black, -610, 4), 3);
    }
}
