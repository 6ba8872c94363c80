//! What a book knows of one position, and which of two pieces of knowledge stays.

use std::{cmp::Reverse, collections::BTreeMap, mem};

use anyhow::{Result, ensure};

use super::Value;
use crate::{engine::api::Answer, formats::rapfi::Bound, game::Point};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// What its own search found.
    pub finding: Option<SearchResult>,
    /// The finding, corrected by minimax over all that the book has found after it. The depth is that
    /// of the search at the line's end, with the moves up to there. An estimate has no line if a move
    /// that is not in the book seems best. It is brought up to date when a write ends.
    pub backed_up: Option<SearchResult>,
    pub ranking: Option<Ranking>,
    /// The legal moves that lead to a backed-up value, without mirror images.
    pub(super) links: Vec<Point>,
    /// The solver's answer, which is never [`Answer::Unknown`], and its line.
    pub solved: Option<(Answer, Vec<Point>)>,
    pub claim: Claim,
    /// Those that were stored from here, oldest first. `None` is a pass.
    pub moves: Vec<Option<Point>>,
    /// How many best moves [`super::Book::grow`] has searched for.
    pub grown: u16,
    /// A label belongs to the position before its move, since it compares that move with others.
    pub labels: BTreeMap<Point, String>,
    pub comment: String,
}

/// Shisan's own work. A win or a loss here is proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchResult {
    pub value: Value,
    pub depth: u32,
    /// The best move first. It may be empty.
    pub line: Vec<Point>,
}

/// What a search for several best moves says of all other moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking {
    pub moves: Vec<Point>,
    /// None of them is worth more. It is an estimate, or a loss that is proved.
    pub others: Value,
    pub depth: u32,
}

/// What a file or a person says. Nothing leads from here to a [`SearchResult`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    /// A win, a loss or a draw. Its distance is in `score`, as Yixin-Board edits it.
    pub result: Option<Value>,
    pub score: Option<i32>,
    pub depth: Option<u32>,
    /// A score that is not exact is no win rate.
    pub bound: Bound,
    /// What Rapfi's database has in place of a result, such as `x` for a move that is not to be played.
    pub mark: Option<char>,
}

impl SearchResult {
    /// From the position after `point` to the side that plays it.
    pub fn before(&self, point: Point) -> Self {
        let line = [&[point], &self.line[..]].concat();
        Self { value: self.value.before(), depth: self.depth.saturating_add(1), line }
    }
}

impl Entry {
    /// By its own search, or by the positions after it.
    pub fn proved(&self) -> Option<Value> {
        self.backed_up.as_ref().map(|it| it.value).filter(|value| value.is_decided())
    }

    /// Where there is room for one value: a proof, a claimed result, or the deeper estimate.
    pub fn value(&self) -> Option<Value> {
        match self.rests_on_claim() {
            true => self.claim.value(),
            false => self.backed_up.as_ref().map(|it| it.value),
        }
    }

    /// Whether [`Self::value`] is only claimed.
    pub fn rests_on_claim(&self) -> bool {
        let is_as_deep = |finding: &SearchResult| self.claim.depth.unwrap_or(0) >= finding.depth;
        let outweighs =
            self.claim.result.is_some() || self.backed_up.as_ref().is_none_or(is_as_deep);
        self.proved().is_none() && self.claim.value().is_some() && outweighs
    }

    /// A win by fours replaces any other answer, and otherwise the first stays.
    pub(super) fn solve(&mut self, new: (Answer, Vec<Point>)) {
        if self.solved.as_ref().is_none_or(|old| new.0 == Answer::Fours && old.0 != Answer::Fours) {
            self.solved = Some(new);
        }
    }

    /// A proof replaces an estimate, a quicker proof a slower one, and deeper work shallower.
    pub(super) fn find(&mut self, new: SearchResult) -> Result<()> {
        if let Some(old) = self.proved().filter(|_| new.value.is_decided()) {
            let agree = mem::discriminant(&old) == mem::discriminant(&new.value);
            ensure!(agree, "two proofs disagree: a {old} and a {}", new.value);
        }
        let rank = |SearchResult { value, depth, line }: &SearchResult| {
            let plies = Reverse(value.plies().unwrap_or(u32::MAX));
            (value.is_decided(), plies, *depth, !line.is_empty())
        };
        if self.finding.as_ref().is_none_or(|old| rank(&new) >= rank(old) && new != *old) {
            if self.proved().is_none() {
                self.backed_up = Some(new.clone());
            }
            self.finding = Some(new);
        }
        Ok(())
    }

    /// A proof replaces an estimate, a ranking of more moves one of fewer, and deeper work shallower.
    pub(super) fn rank(&mut self, new: Ranking) {
        let worth = |it: &Ranking| (it.others.is_decided(), it.moves.len(), it.depth);
        if self.ranking.as_ref().is_none_or(|old| worth(&new) >= worth(old)) {
            self.ranking = Some(new);
        }
    }

    pub(super) fn add_move(&mut self, point: Option<Point>) {
        if !self.moves.contains(&point) {
            self.moves.push(point);
        }
    }

    pub(super) fn turned(mut self, turn: impl Fn(Point) -> Point) -> Self {
        let found = self.finding.iter_mut().chain(&mut self.backed_up).flat_map(|it| &mut it.line);
        let ranked = self.ranking.iter_mut().flat_map(|it| &mut it.moves).chain(&mut self.links);
        let solved = self.solved.iter_mut().flat_map(|it| &mut it.1);
        let points = found.chain(ranked).chain(solved).chain(self.moves.iter_mut().flatten());
        points.for_each(|point| *point = turn(*point));
        let labels = self.labels.into_iter().map(|(point, label)| (turn(point), label)).collect();
        Self { labels, ..self }
    }
}

impl Claim {
    pub fn value(self) -> Option<Value> {
        let result = self.result.map(|it| it.with_distance_of(self.score.unwrap_or(0)));
        result.or(self.score.filter(|_| self.bound == Bound::Exact).map(Value::Estimate))
    }
}

impl From<Value> for Claim {
    fn from(value: Value) -> Self {
        let result = value.is_decided().then(|| value.with_distance_of(0));
        let has_score = !value.is_decided() || value.plies().is_some();
        Self { result, score: has_score.then(|| value.score()), ..Self::default() }
    }
}
