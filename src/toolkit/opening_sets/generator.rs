//! Makes level and sharp openings: random ones are filtered by ever deeper searches, then by games.

use std::collections::HashSet;

use anyhow::{Result, bail};
use fastrand::Rng;

use super::{LevelFilter, RandomOpening, Trial};
use crate::{
    engine::api::Engine,
    game::{CanonicalKey, Point, Position, Variant},
};

const MIN_STONES: usize = 3;
/// What each search divides the nodes by, and the widest score that it lets through.
const FILTERS: [(u64, u32); 3] = [(50, 100), (7, 70), (1, 50)];
const MAX_ATTEMPTS: usize = 20_000;
/// After this many have failed in a row the nearest miss is taken, since on some boards all would.
const MAX_TRIALS: usize = 16;
/// A stone on one of this many outer lines is near the edge.
const EDGE_LINES: u8 = 2;

pub struct Generator {
    variant: Variant,
    filter: LevelFilter,
    trial: Trial,
    rng: Rng,
    engine: Engine,
    /// Every opening drawn so far.
    seen: HashSet<CanonicalKey>,
    pub counts: Counts,
}

/// How many openings have come how far, and at what cost.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub searched: u64,
    pub played: u64,
    /// Those that were handed out, with or without passing their trial.
    pub passed: u64,
    pub near_misses: u64,
    pub games: u64,
    pub nodes: u64,
}

impl Generator {
    /// `nodes` are for the deepest search. A trial without games passes every opening.
    pub fn new(variant: Variant, nodes: u64, trial: Trial, seed: u64) -> Self {
        let (rng, engine) = (Rng::with_seed(seed), Engine::new());
        let filter = LevelFilter::new(FILTERS.map(|(divisor, widest)| (nodes / divisor, widest)));
        Self {
            variant,
            filter,
            trial,
            rng,
            engine,
            seen: HashSet::new(),
            counts: Counts::default(),
        }
    }

    /// At least every second one has a stone near the edge.
    pub fn next_opening(&mut self) -> Result<Vec<Point>> {
        let near_edge = (self.counts.passed + self.counts.near_misses).is_multiple_of(2);
        let mut failed = Vec::new();
        while failed.len() < MAX_TRIALS
            && let Some(opening) = self.next_level(near_edge)?
        {
            let results =
                self.trial.run(&mut self.engine, self.variant, &opening, &mut self.rng)?;
            self.counts.played += 1;
            self.counts.games += u64::from(results.games);
            self.counts.nodes += results.nodes;
            match self.trial.missing_wins(results) {
                0 => {
                    self.counts.passed += 1;
                    return Ok(opening);
                }
                missing => failed.push((missing, opening)),
            }
        }
        let Some((_, nearest)) = failed.into_iter().min_by_key(|&(missing, _)| missing) else {
            bail!("found no further level opening in {MAX_ATTEMPTS} attempts")
        };
        self.counts.near_misses += 1;
        Ok(nearest)
    }

    /// A new opening that the searches call level.
    fn next_level(&mut self, near_edge: bool) -> Result<Option<Vec<Point>>> {
        let inner = EDGE_LINES..self.variant.size - EDGE_LINES;
        let is_inner = |point: &Point| inner.contains(&point.x) && inner.contains(&point.y);
        for _ in 0..MAX_ATTEMPTS {
            let mut opening = RandomOpening::new(self.variant, 1, &mut self.rng)?;
            let (radius, middle) = (opening.rng.u8(2..=4), opening.inner_point());
            opening.scatter(middle, radius, 2..=9);
            let RandomOpening { position, moves, .. } = opening;
            let is_wanted = moves.len() >= MIN_STONES && !(near_edge && moves.iter().all(is_inner));
            if is_wanted
                && self.seen.insert(CanonicalKey::of(&position).0)
                && self.is_level(&position)?
            {
                return Ok(Some(moves));
            }
        }
        Ok(None)
    }

    fn is_level(&mut self, position: &Position) -> Result<bool> {
        self.counts.searched += 1;
        let is_level = self.filter.passes(&mut self.engine, position)?;
        self.counts.nodes += std::mem::take(&mut self.filter.nodes);
        Ok(is_level)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;

    #[test]
    fn every_second_opening_is_near_the_edge() {
        let variant = Variant { rule: Rule::Freestyle, size: 22 };
        let mut generator = Generator::new(variant, 500, Trial { games: 0, nodes: 0 }, 1);
        let is_outer = |point: &Point| [point.x, point.y].iter().any(|at| !(2..20).contains(at));
        let near =
            Vec::from_iter((0..20).map(|_| generator.next_opening().unwrap().iter().any(is_outer)));
        assert!(near.iter().step_by(2).all(|&near| near) && near.contains(&false));
    }

    #[test]
    fn a_board_where_all_games_are_drawn_still_gets_openings() {
        let variant = Variant { rule: Rule::Freestyle, size: 5 };
        let mut generator = Generator::new(variant, 500, Trial { games: 3, nodes: 200 }, 1);
        assert!(generator.next_opening().unwrap().len() >= MIN_STONES);
        assert_eq!([generator.counts.passed, generator.counts.near_misses], [0, 1]);
    }
}
