//! Makes openings that the engine finds level.

use std::collections::HashSet;

use anyhow::{Result, bail};
use fastrand::Rng;

use super::{imbalance, scatter};
use crate::{
    engine::{Engine, Limits},
    game::{CanonicalKey, Point, Position, Variant},
};

const MIN_STONES: usize = 3;
/// The widest score that a first glance lets through, and that the full search accepts.
const WIDEST_SCORES: [u32; 2] = [80, 50];
const MAX_ATTEMPTS: usize = 20_000;

pub struct Maker {
    variant: Variant,
    nodes: u64,
    rng: Rng,
    engine: Engine,
    /// Every opening drawn so far.
    seen: HashSet<CanonicalKey>,
}

impl Maker {
    /// Enough for the search that calls an opening level.
    pub const NODES: u64 = 40_000;

    pub fn new(variant: Variant, nodes: u64, seed: u64) -> Self {
        Self {
            variant,
            nodes,
            rng: Rng::with_seed(seed),
            engine: Engine::new(),
            seen: HashSet::new(),
        }
    }

    pub fn next_opening(&mut self) -> Result<Vec<Point>> {
        for _ in 0..MAX_ATTEMPTS {
            let mut position = self.variant.empty()?;
            let moves = scatter(&position, self.variant.size, &mut self.rng);
            position.play_all(&moves)?;
            if moves.len() < MIN_STONES || !self.seen.insert(CanonicalKey::of(&position).0) {
                continue;
            }
            if self.is_within(&position, self.nodes / 20, WIDEST_SCORES[0])?
                && self.is_within(&position, self.nodes, WIDEST_SCORES[1])?
            {
                return Ok(moves);
            }
        }
        bail!("found no further level opening in {MAX_ATTEMPTS} attempts")
    }

    fn is_within(&mut self, position: &Position, nodes: u64, widest: u32) -> Result<bool> {
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let report = self.engine.search(position, &limits)?;
        // A forced move is played unsearched, so its score says nothing.
        let searched = report.nodes >= nodes;
        Ok(searched && imbalance(report.assessment, 0) <= widest)
    }
}
