//! Finds the move or two that bring the score closest to a target, as for a fair opening.

use super::{SharedBudget, after, imbalance};
use crate::{
    engine::{
        api::Assessment,
        patterns::{Board, scramble},
        search::Budget,
    },
    game::{Error, Point, Position, Verdict},
};

/// The most candidates, and the most nodes for each, in the first round.
const CANDIDATES: usize = 486;
const FIRST_NODES: u64 = 500;
/// Each later round keeps one candidate in so many, and may give each so many times the nodes.
const THINNING: usize = 3;
const DEEPENING: u64 = 4;
/// A lead comes out about this much larger in each round's deeper search, so the early rounds aim lower.
const LEAD_GROWTH: f64 = 1.12;
/// With fewer, a score says too little, and it is better to leave candidates out.
const LEAST_NODES: u64 = 200;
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
    // A candidate is only its moves: as positions, all the pairs would break the memory limit.
    let mut candidates = vec![Vec::new()];
    for step in 0..count {
        let (blocked, mut longer) = (if step == 0 { blocked } else { &[] }, Vec::new());
        for (index, moves) in candidates.iter().enumerate() {
            longer.extend(quiet_moves(&after(position, moves)?, blocked).map(|it| (index, it)));
        }
        if longer.is_empty() && step == 0 {
            return Ok(vec![shared.search(position, shared.share(1))?.best]);
        } else if !longer.is_empty() {
            // In a random order, so that a search cut short has still looked all around.
            let mut numbered = Vec::from_iter((0..).map(scramble).zip(longer));
            numbered.sort_unstable_by_key(|&(random_key, _)| random_key);
            numbered.truncate(if step + 1 < count { FIRST_MOVES } else { CANDIDATES });
            let extended =
                |(_, (index, point)): (_, (usize, _))| [&candidates[index][..], &[point]].concat();
            candidates = numbered.into_iter().map(extended).collect();
        }
    }
    nearest(candidates, target, |moves, most_nodes, parts| {
        let (share, left) = (shared.share(parts), shared.share(1));
        let nodes = share.nodes.clamp(LEAST_NODES, most_nodes).min(left.nodes);
        let budget = Budget { nodes, ..share };
        (!shared.is_spent())
            .then(|| Ok(shared.search(&after(position, moves)?, budget)?.assessment))
            .transpose()
    })
}

/// The moves after which their first player stands nearest to `target`. `assess` searches the position
/// after some, with at most so many nodes and with one of so many parts of the budget that is left. It
/// gives `None` once that is spent.
///
/// The rounds get equal parts. If the first ones took all, the choice would fall on a short search's error.
fn nearest(
    candidates: Vec<Vec<Point>>,
    target: i32,
    mut assess: impl FnMut(&[Point], u64, usize) -> Result<Option<Assessment>, Error>,
) -> Result<Vec<Point>, Error> {
    let mut candidates = Vec::from_iter(candidates.into_iter().map(|it| (u32::MAX, it)));
    let mut nodes = FIRST_NODES;
    'rounds: while candidates.len() > 1 {
        let count = candidates.len();
        let rounds = 1 + (count - 1).ilog(THINNING) as usize;
        let aim = (f64::from(target) / LEAD_GROWTH.powi(rounds as i32 - 1)) as i32;
        for at in 0..count {
            let (miss, moves) = &mut candidates[at];
            let Some(assessment) = assess(moves, nodes, rounds * count - at)? else {
                // The best of the last round were searched first.
                candidates[..at].sort_by_key(|&(miss, _)| miss);
                break 'rounds;
            };
            let is_ours = moves.len().is_multiple_of(2);
            *miss = imbalance(assessment, if is_ours { aim } else { aim.saturating_neg() });
        }
        candidates.sort_by_key(|&(miss, _)| miss);
        candidates.truncate(candidates.len().div_ceil(THINNING));
        nodes *= DEEPENING;
    }
    Ok(candidates.swap_remove(0).1)
}

/// The legal moves near the stones that do not end the game.
fn quiet_moves(position: &Position, blocked: &[Point]) -> impl Iterator<Item = Point> {
    let (near, has_room) =
        (Board::new(position).near_cells(), position.empty_points().nth(1).is_some());
    position.empty_points().filter(move |&point| {
        let is_wanted =
            !blocked.contains(&point) && (near.is_empty() || near.contains(point.into()));
        has_room && is_wanted && position.judge(point) == Ok(Verdict::Legal)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_move_nearest_to_the_target_is_chosen_also_when_the_budget_runs_out() {
        // Moves in column x leave the side to move at 100 * x, but for a win in the last column.
        let column = |count, target, mut searches: u32| {
            let assess = |moves: &[Point], _, _| {
                let assessment = match moves[0].x {
                    8 => Assessment::Win(9),
                    x => Assessment::Estimate(100 * i32::from(x)),
                };
                Ok(searches.checked_sub(1).inspect(|&left| searches = left).map(|_| assessment))
            };
            let candidates = (0..9).map(|x| (0..count).map(|y| Point::new(x, y)).collect());
            nearest(candidates.collect(), target, assess).unwrap()[0].x
        };
        assert_eq!([-610, -240, 50, -9000].map(|target| column(1, target, 99)), [6, 2, 0, 7]);
        assert_eq!(column(2, 390, 99), 4);
        assert_eq!(column(1, -610, 4), 3);
    }

    #[test]
    fn the_early_rounds_keep_the_move_whose_lead_will_grow_to_the_target() {
        let assess = |moves: &[Point], nodes: u64, _| {
            let percent = [100, 112, 125, 140][(nodes / FIRST_NODES).ilog(DEEPENING) as usize];
            Ok(Some(Assessment::Estimate(i32::from(moves[0].x) * percent / 10)))
        };
        let candidates = (0..81).map(|x| vec![Point::new(x, 0)]).collect();
        assert_eq!(nearest(candidates, -504, assess).unwrap()[0].x, 36);
    }

    #[test]
    fn the_last_round_gets_as_much_of_the_budget_as_the_first() {
        let (mut left, mut shares) = (81_000, Vec::new());
        let assess = |_: &[Point], _, parts| {
            shares.push(left / parts);
            left -= left / parts;
            Ok(Some(Assessment::Estimate(0)))
        };
        nearest(vec![vec![Point::new(0, 0)]; 27], 0, assess).unwrap();
        assert_eq!(shares, [vec![1000; 27], vec![3000; 9], vec![9000; 3]].concat());
    }
}
