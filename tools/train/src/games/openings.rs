//! Random openings of the kinds that tournaments use.

use anyhow::Result;
use fastrand::Rng;
use shisan::{
    Point, Rule,
    internals::Variant,
    toolkit::opening_sets::{LevelFilter, RandomOpening},
};

use super::{EngineConfig, League, training_game::TrainingGame};

/// Enough to tell the plainly one-sided openings.
pub const QUICK_NODES: u64 = 250;
/// After this many an opening stands, so that weights that call nothing level still play.
const MAX_ATTEMPTS: usize = 300;
/// A small board may have no room where a move should go.
const TRIES_PER_MOVE: usize = 10;

/// A game with only its opening, which a search of `nodes` by `judge` scores `within` so much of level.
pub fn level(
    judge: &EngineConfig,
    league: League,
    within: u32,
    nodes: u64,
    rng: &mut Rng,
) -> Result<TrainingGame> {
    let ((rule, size), mut engine) = (league.rule_and_size(rng), judge.engine());
    let mut filter = match nodes {
        ..=QUICK_NODES => LevelFilter::new([(QUICK_NODES, within)]),
        _ => LevelFilter::new([(QUICK_NODES, 2 * within), (nodes, within)]),
    };
    let mut attempts = 0;
    loop {
        let opening = random(Variant { rule, size }, rng)?;
        if attempts == MAX_ATTEMPTS || filter.passes(&mut engine, &opening.position)? {
            return Ok(TrainingGame::new(rule, size, opening.moves));
        }
        attempts += 1;
    }
}

fn random(variant: Variant, rng: &mut Rng) -> Result<RandomOpening<'_>> {
    let mut opening = RandomOpening::new(variant, TRIES_PER_MOVE, rng)?;
    match opening.rng.u8(..100) {
        ..45 if variant.rule == Rule::Renju => renju(&mut opening, variant.centre()),
        ..55 => by_an_edge(&mut opening, variant.size),
        55..80 => {
            let (middle, radius) = (opening.inner_point(), opening.rng.u8(2..=4));
            opening.scatter(middle, radius, 2..=10);
        }
        // These two reach the whole board.
        80..96 => opening.scatter(variant.centre(), variant.size, 2..=10),
        _ => opening.play_near(variant.centre(), variant.size),
    }
    Ok(opening)
}

/// One of the 26 standard openings, now and then with a wider third move, and free fourth and fifth ones.
fn renju(opening: &mut RandomOpening, centre: Point) {
    let third = if opening.rng.u8(..4) == 0 { 3 } else { 2 };
    for radius in [0, 1, third, 3, 4].into_iter().take(opening.rng.usize(4..=7)) {
        opening.play_near(centre, radius);
    }
}

/// The edge takes away the first player's advantage, so most level openings of Gomoku are here.
fn by_an_edge(opening: &mut RandomOpening, size: u8) {
    let rng = &mut opening.rng;
    let along = if rng.bool() { rng.u8(1..6) } else { rng.u8(..size) };
    let (middle, radius) = (Point::new(rng.u8(1..5), along), rng.u8(2..=3));
    opening.scatter(middle, radius, 3..=7);
}
