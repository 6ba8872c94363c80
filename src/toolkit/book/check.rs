//! Puts claimed results to the solver. A claim only says where to look, so what is stored as proved
//! rests on the solver and on the book's earlier proofs alone.

use std::time::Instant;

use anyhow::Result;

use super::{
    Book, Conflict, Key, Part, SearchResult, Value, conflict::disproof, has_five, moves_to,
    work::win_of,
};
use crate::{
    engine::{
        api::{Question, Solver},
        search::Stop,
    },
    game::{Point, Position, Symmetry, Verdict},
};

/// For the try to show in one search that the last move has won. Most losses need no more.
const QUICK_NODES: u64 = 20_000;

/// How many claims have turned out which way, now or in an earlier run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    pub right: u64,
    pub wrong: u64,
    pub open: u64,
}

pub struct Checker<'a> {
    pub solver: &'a mut Solver,
    /// For proving one result of one position, however many searches that takes.
    pub limits: Question,
    pub stop: &'a Stop,
}

/// The search for one result.
struct Attempt<'a, 'b> {
    book: &'a Book,
    checker: &'a mut Checker<'b>,
    started: Instant,
    nodes: u64,
}

impl Book {
    /// Later positions come first, so that each claim can build on those that follow it. After each
    /// claim, `tell` gets the count so far, and the claim if it is wrong.
    pub fn check(
        &self,
        part: &Part,
        mut checker: Checker,
        mut tell: impl FnMut(Checked, Option<Conflict>) -> Result<()>,
    ) -> Result<Checked> {
        let (book, mut checked) = (self.seen(Symmetry::IDENTITY), Checked::default());
        self.walk(part, |position| {
            let mut entry = book.entry(position)?.unwrap_or_default();
            let Some(claimed) = entry.claim.result else { return Ok(!checker.stop.is_set()) };
            if entry.proved().is_none()
                && let Some(proof) = checker.decide(&book, position, claimed)?
            {
                book.add_proof(position, proof)?;
                entry = book.entry(position)?.unwrap_or_default();
            }
            let outcome = disproof(&entry, entry.claim);
            *match (&outcome, entry.proved()) {
                (Some(_), _) => &mut checked.wrong,
                (None, Some(_)) => &mut checked.right,
                (None, None) => &mut checked.open,
            } += 1;
            let place = self.place(position, None);
            tell(checked, outcome.map(|outcome| Conflict { place, outcome }))?;
            Ok(!checker.stop.is_set())
        })?;
        Ok(checked)
    }
}

impl Checker<'_> {
    /// That no win is found does not make a claim wrong. Only a proof of another result does.
    fn decide(
        &mut self,
        book: &Book,
        position: &Position,
        claimed: Value,
    ) -> Result<Option<SearchResult>> {
        if has_five(position, position.to_move()) {
            return Ok(None);
        } else if has_five(position, !position.to_move()) {
            return Ok(Some(loss(Some(0))));
        }
        let is_win = matches!(claimed, Value::Win(_));
        for is_win in [is_win, !is_win] {
            let mut attempt = Attempt { book, checker: self, started: Instant::now(), nodes: 0 };
            let proof = if is_win { attempt.win(position) } else { attempt.loss(position) }?;
            if proof.is_some() {
                return Ok(proof);
            }
        }
        Ok(None)
    }
}

impl Attempt<'_, '_> {
    fn win(&mut self, position: &Position) -> Result<Option<SearchResult>> {
        match self.book.entry(position)?.and_then(|it| it.backed_up) {
            Some(known @ SearchResult { value: Value::Win(_), .. }) => Ok(Some(known)),
            Some(SearchResult { value: Value::Loss(_), .. }) => Ok(None),
            _ => self.solve(position, None, u64::MAX),
        }
    }

    /// As the end of a forcing win that the other side has begun, or else by a win after every move.
    fn loss(&mut self, position: &Position) -> Result<Option<SearchResult>> {
        if let Some((before, last)) = taken_back(position)
            && let Some(win) = self.solve(&before, Some(last), QUICK_NODES)?
        {
            return Ok(Some(SearchResult {
                line: win.line[1..].into(),
                ..loss(win.value.after().plies())
            }));
        }
        // The stored moves are the likeliest to hold out, which ends the attempt.
        let stored = self.book.entry(position)?.unwrap_or_default().moves.into_iter().flatten();
        let (mut tried, mut distances) = (Vec::new(), Vec::new());
        for point in stored.chain(position.empty_points()) {
            let mut next = position.clone();
            let (verdict, key) = (next.play(point)?, Key::of(&next).0);
            if matches!(verdict, Verdict::Forbidden(_)) || tried.contains(&key) {
                continue;
            }
            let win = if verdict == Verdict::Wins { None } else { self.win(&next)? };
            let Some(win) = win else { return Ok(None) };
            tried.push(key);
            distances.push(win.value.before().plies());
        }
        let longest = Option::<Vec<u32>>::from_iter(distances).and_then(|it| it.into_iter().max());
        Ok((!tried.is_empty()).then(|| loss(longest)))
    }

    /// Within what is left of the limits.
    fn solve(
        &mut self,
        position: &Position,
        first: Option<Point>,
        max_nodes: u64,
    ) -> Result<Option<SearchResult>> {
        let Checker { solver, limits, stop } = self.checker;
        let time = limits.time.map(|time| time.saturating_sub(self.started.elapsed()));
        let nodes = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.nodes).min(max_nodes);
        if stop.is_set() || nodes == 0 || time.is_some_and(|time| time.is_zero()) {
            return Ok(None);
        }
        let question = Question { first, time, nodes: Some(nodes) };
        let solution = solver.solve(position, &question, stop, |_| {})?;
        self.nodes += solution.nodes;
        // A stop may have cut the line short.
        Ok(win_of(position, &solution).filter(|_| !stop.is_set()))
    }
}

fn loss(plies: Option<u32>) -> SearchResult {
    SearchResult { value: Value::Loss(plies), depth: 0, line: Vec::new() }
}

/// A position from which a legal move leads to `position`, and that move.
fn taken_back(position: &Position) -> Option<(Position, Point)> {
    let mut stones = moves_to(position).filter_map(|(before, point)| Some((before, point?)));
    stones.find(|(before, point)| before.judge(*point) == Ok(Verdict::Legal))
}
