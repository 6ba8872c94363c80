//! Makes openings that the engine finds level.

use std::collections::HashSet;

use anyhow::{Result, bail};
use fastrand::Rng;
use shisan::{Assessment, Engine, Limits, Point, Position};

use crate::board::Board;
use shisan::internals::scatter;

const MIN_STONES: usize = 3;
/// The widest score that a first glance lets through, and that the full search accepts.
const WIDEST_SCORES: [u32; 2] = [80, 50];
const MAX_ATTEMPTS: usize = 20_000;

pub struct Maker {
    board: Board,
    nodes: u64,
    rng: Rng,
    engine: Engine,
    /// Every opening drawn so far, in a form that ignores symmetry and move order.
    seen: HashSet<Vec<(usize, Point)>>,
}

impl Maker {
    pub fn new(board: Board, nodes: u64, seed: u64) -> Self {
        Self {
            board,
            nodes,
            rng: Rng::with_seed(seed),
            engine: Engine::new(),
            seen: HashSet::new(),
        }
    }

    pub fn next_opening(&mut self) -> Result<Vec<Point>> {
        for _ in 0..MAX_ATTEMPTS {
            let mut position = self.board.empty()?;
            let moves = scatter(&position, self.board.size, &mut self.rng);
            if moves.len() < MIN_STONES || !self.seen.insert(self.canonical(&moves)) {
                continue;
            }
            for &point in &moves {
                position.play(point)?;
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
        let mut limits = Limits::default();
        limits.nodes = Some(nodes);
        let report = self.engine.search(position, &limits)?;
        // A forced move is played unsearched, so its score says nothing.
        let searched = report.nodes >= nodes;
        Ok(searched
            && matches!(report.assessment, Assessment::Estimate(score) if score.unsigned_abs() <= widest))
    }

    fn canonical(&self, moves: &[Point]) -> Vec<(usize, Point)> {
        let turned = |symmetry| {
            let mut stones: Vec<_> = moves
                .iter()
                .enumerate()
                .map(|(at, &p)| (at % 2, self.board.turned(p, symmetry)))
                .collect();
            stones.sort();
            stones
        };
        (0..8).map(turned).min().unwrap_or_default()
    }
}
