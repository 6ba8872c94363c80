//! Growing an opening: the positions that good play is likeliest to reach are searched first.
//!
//! It keeps no state of its own. A new run walks through what the book has, and goes on from there.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use anyhow::Result;

use super::{Book, Entry, Value};
use crate::{
    engine::{
        api::{Engine, Limits, Report},
        search::Stop,
    },
    game::{Point, Position},
};

/// One more move on a line weighs as much as a move that is this much worse than the best.
const PLY_COST: u64 = 50;

pub struct Growth {
    /// How many best moves of each position are searched for, and followed.
    pub lines: u16,
    /// How many positions to search.
    pub positions: u64,
    /// For each of them. A position that is shallower than a limit on depth is searched again.
    pub limits: Limits,
}

impl Book {
    /// Tells `progress` the moves from `start` and the best line of each position that it has
    /// stored. Returns false if it ran out of undecided positions.
    pub fn grow(
        &self,
        start: &Position,
        growth: &Growth,
        engine: &mut Engine,
        stop: &Stop,
        mut progress: impl FnMut(&[Point], &Report) -> Result<()>,
    ) -> Result<bool> {
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, Vec::new()))]), HashSet::new());
        let mut searched = 0;
        while let Some(Reverse((cost, moves))) = queue.pop() {
            if searched == growth.positions || stop.is_set() {
                return Ok(true);
            }
            let mut position = start.clone();
            position.play_all(&moves)?;
            if position.empty_points().next().is_none() || !seen.insert(self.key(&position)?.0) {
                continue;
            }
            if growth.is_due(&self.entry(&position)?.unwrap_or_default()) {
                let lines = growth.lines.into();
                let reports = engine.analyse(&position, lines, &growth.limits, stop, |_| {})?;
                if stop.is_set() {
                    return self.add_search(&position, &reports).map(|()| true);
                }
                self.store.write(|| {
                    self.add_search(&position, &reports)?;
                    self.change(&position, |entry| entry.grown = entry.grown.max(growth.lines))
                })?;
                searched += 1;
                progress(&moves, &reports[0])?;
            }
            for (loss, point) in self.open_moves(&position)?.into_iter().take(growth.lines.into()) {
                queue.push(Reverse((cost + PLY_COST + loss, [&moves[..], &[point]].concat())));
            }
        }
        Ok(false)
    }

    /// The undecided moves of an undecided position, best first, each with what it loses against
    /// the best. Claims do not steer this.
    fn open_moves(&self, position: &Position) -> Result<Vec<(u64, Point)>> {
        if self.entry(position)?.is_some_and(|entry| entry.proved().is_some()) {
            return Ok(Vec::new());
        }
        let moves = self.distinct_moves(position)?.into_iter();
        let mut replies = Vec::from_iter(moves.filter_map(|it| match it.entry?.finding?.value {
            Value::Estimate(score) => Some((score, it.point?)),
            _ => None,
        }));
        replies.sort();
        Ok(replies
            .iter()
            .map(|&(score, point)| (score.abs_diff(replies[0].0).into(), point))
            .collect())
    }
}

impl Growth {
    fn is_due(&self, entry: &Entry) -> bool {
        let is_shallow = entry.finding.as_ref().map(|it| it.depth) < self.limits.depth;
        entry.proved().is_none() && (entry.grown < self.lines || is_shallow)
    }
}
