//! Finds the move or two that bring the score closest to a target, as for a fair opening.

use super::{Allowance, imbalance};
use crate::{
    engine::{
        patterns::{Board, scramble},
        search::Budget,
    },
    game::{Error, Point, Position, Verdict},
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
    allowance: &mut Allowance,
) -> Result<Vec<Point>, Error> {
    let mut candidates = vec![(u32::MAX, position.clone())];
    for step in 0..count {
        let blocked = if step == 0 { blocked } else { &[] };
        let longer: Vec<_> =
            candidates.iter().flat_map(|(_, at)| after_quiet_moves(at, blocked)).collect();
        if longer.is_empty() && step == 0 {
            return Ok(vec![allowance.search(position, allowance.share(1))?.best]);
        } else if !longer.is_empty() {
            // Drawn by lot, so that a search cut short has still looked all around.
            let mut numbered = Vec::from_iter((0..).map(scramble).zip(longer));
            numbered.sort_by_cached_key(|&(lot, _)| lot);
            numbered.truncate(if step + 1 < count { FIRST_MOVES } else { CANDIDATES });
            candidates = numbered.into_iter().map(|(_, at)| (u32::MAX, at)).collect();
        }
    }

    let mut nodes = FIRST_NODES;
    'rounds: while candidates.len() > 1 {
        for at in 0..candidates.len() {
            if allowance.is_spent() {
                // The best of the last round were searched first.
                candidates[..at].sort_by_key(|&(miss, _)| miss);
                break 'rounds;
            }
            let (miss, after) = &mut candidates[at];
            let left = allowance.share(1);
            let report =
                allowance.search(after, Budget { nodes: nodes.min(left.nodes), ..left })?;
            let is_ours = after.to_move() == position.to_move();
            *miss = imbalance(
                report.assessment,
                if is_ours { target } else { target.saturating_neg() },
            );
        }
        candidates.sort_by_key(|&(miss, _)| miss);
        candidates.truncate(candidates.len().div_ceil(3));
        nodes *= 4;
    }
    Ok(candidates[0].1.occupied()[position.occupied().len()..].to_vec())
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
