//! What a book tells the engine and the solver before they search. Only Shisan's own work is
//! told, so a claim never changes a move or an answer.

use std::{
    collections::{HashSet, VecDeque},
    time::Duration,
};

use anyhow::Result;

use super::{Book, Entry, KnownMove, Node, SearchResult, Value};
use crate::{
    engine::api::{Answer, Fact, Solution, Subject},
    game::{Point, Position},
};

/// How far below a position the stored lines are followed. What lies deeper is backed up into these.
const MAX_PLIES: usize = 4;
/// And for how many positions, so that a large book takes no longer than a small one.
const MAX_POSITIONS: usize = 200;

/// What is needed of an entry, which may have a long comment besides.
struct Waypoint {
    moves: Vec<Point>,
    value: Option<SearchResult>,
    onward: Vec<Point>,
}

impl Waypoint {
    fn new(moves: Vec<Point>, entry: Entry) -> Self {
        let onward = entry.moves.into_iter().flatten().chain(entry.links).collect();
        Self { moves, value: entry.backed_up, onward }
    }
}

impl Book {
    pub fn facts(&self, position: &Position) -> Result<Vec<Fact>> {
        let mut facts = Vec::new();
        self.consult(position, |fact| {
            facts.push(fact);
            Ok(())
        })?;
        Ok(facts)
    }

    /// Passes the facts about `position` to `tell` until that fails. The most valuable come first,
    /// and a caller who is in a hurry may rely on those that it has got.
    pub fn consult(
        &self,
        position: &Position,
        mut tell: impl FnMut(Fact) -> Result<()>,
    ) -> Result<()> {
        // No book knows of a rectangle or of dead stones.
        if self.key(position).is_err() {
            return Ok(());
        }
        let mut tell = |subject, SearchResult { value, depth, line }| {
            let played = if let Subject::PositionAfter(it) = &subject { Vec::len(it) } else { 0 };
            let assessment = value.assessment(position.empty_points().count() - played);
            tell(Fact { subject, assessment, depth, line })
        };
        self.store.read(|| {
            let entry = self.entry(position)?.unwrap_or_default();
            entry.backed_up.clone().map(|best| tell(Subject::Move, best)).transpose()?;
            let waypoint = |it: KnownMove| Some(Waypoint::new(vec![it.point?], it.entry?));
            let next =
                VecDeque::from_iter(self.map_moves(position, waypoint)?.into_iter().flatten());
            // In a lost position, an estimate of a move is out of date.
            let is_lost = matches!(entry.proved(), Some(Value::Loss(_)));
            for Waypoint { moves, value, .. } in &next {
                let value = value.as_ref().filter(|it| !is_lost || it.value.is_decided());
                value.map(|it| tell(Subject::Move, it.before(moves[0]))).transpose()?;
            }
            let others = match entry.backed_up {
                Some(_) if is_lost => entry.backed_up.clone(),
                Some(_) => Node::new(position, &entry, |it| self.entry(it))?.others(),
                None => None,
            };
            others.map(|it| tell(Subject::OtherMoves, it)).transpose()?;
            self.follow(position, next, |moves, it| tell(Subject::PositionAfter(moves), it))
        })
    }

    /// Visits the valued positions from `queue` on, nearest first.
    fn follow(
        &self,
        start: &Position,
        mut queue: VecDeque<Waypoint>,
        mut visit: impl FnMut(Vec<Point>, SearchResult) -> Result<()>,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        while let Some(Waypoint { moves, value, onward }) = queue.pop_front() {
            let is_open = value.as_ref().is_none_or(|it| !it.value.is_decided());
            if is_open && moves.len() < MAX_PLIES && seen.len() < MAX_POSITIONS {
                let here = moves.iter().try_fold(start.clone(), |it, &at| it.after(Some(at)))?;
                for point in onward {
                    let next = here.after(Some(point))?;
                    if seen.len() < MAX_POSITIONS && seen.insert(self.key(&next)?.0) {
                        let moves = [&moves[..], &[point]].concat();
                        queue.extend(self.entry(&next)?.map(|it| Waypoint::new(moves, it)));
                    }
                }
            }
            value.map(|it| visit(moves, it)).transpose()?;
        }
        Ok(())
    }

    /// What the solver answered to this question before, or what follows from any other proof.
    pub fn answer(&self, position: &Position, first: Option<Point>) -> Result<Option<Solution>> {
        let solved = self.solution(position, first)?;
        if solved.as_ref().is_some_and(|it| it.answer != Answer::NoWin) {
            return Ok(solved);
        }
        let mut moves = self.moves(position)?.into_iter().filter_map(|known| {
            let is_legal = |&it: &Point| position.is_legal(it);
            Some(known.entry?.backed_up?.before(known.point.filter(is_legal)?))
        });
        let found = match first {
            Some(_) => moves.find(|it| it.line.first() == first.as_ref()),
            None => {
                let own = self.entry(position)?.and_then(|it| it.backed_up);
                let proof = own.filter(|it| match it.value {
                    Value::Win(_) => !it.line.is_empty(),
                    value => value.is_decided(),
                });
                proof.or_else(|| moves.find(|it| matches!(it.value, Value::Win(_))))
            }
        };
        let (answer, line) = match found.map(|it| (it.value, it.line)) {
            Some((Value::Win(_), line)) => (Answer::Proved, line),
            Some((Value::Loss(_), _)) if first.is_none() => (Answer::NoWin, Vec::new()),
            Some((Value::Loss(_), line)) if line.len() > 1 => (Answer::NoWin, line[..2].to_vec()),
            _ => return Ok(solved),
        };
        let fours_fail = answer == Answer::NoWin || solved.is_some();
        Ok(Some(Solution { answer, line, fours_fail, nodes: 0, elapsed: Duration::ZERO }))
    }
}
