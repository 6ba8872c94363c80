//! Where a book should grow next, by drop-out expansion.
//!
//! A book has to serve either side. Its *owner* plays the best move, or one that may yet turn out
//! best, while the *opponent* plays any move that looks reasonable. The next search goes where such a
//! game is likeliest to leave the book, which is also where the value at the start is likeliest to
//! change. Chances are kept as costs, which add up: 100 makes a line e times less likely.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use anyhow::Result;

use super::{Book, Entry, Growth, Key, Value, minimax::Node, offers::STONES_BEFORE_OFFERS};
use crate::game::{Colour, Point, Position};

/// A move that scores this much less than the best is e times less likely.
const OWNERS_ERROR: f64 = 35.0;
const OPPONENTS_ERROR: f64 = 60.0;
/// So that no line goes on for ever. Forced moves cost no more than this.
const PLY_COST: u32 = 12;
/// White may keep any offer, so even the strongest is prepared a little.
const MAX_OFFER_COST: u32 = 200;
/// A fourth move that loses to the best fifth may still hold against the offers. So without them, no
/// value counts as more than this.
const CLEAR_SCORE: i32 = 600;
/// A walk finds one more search for so many positions that it passes. So its time stays small beside
/// that of the searches, however large the book is.
const PASSED_PER_TASK: usize = 100;

/// A search that is due.
pub struct Task {
    /// From the start.
    pub moves: Vec<Point>,
    pub position: Position,
    /// The search is for the best moves beside these.
    pub known: Vec<Point>,
}

pub struct Frontier<'a> {
    book: &'a Book,
    start: &'a Position,
    growth: &'a Growth,
    /// By the number of known moves. No search is made twice in a run, even if it added nothing.
    handed_out: HashSet<(Key, usize)>,
    /// The most urgent last.
    due: Vec<Task>,
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    /// The lesser of `costs`.
    cost: u32,
    /// For the book of either colour.
    costs: [u32; 2],
    moves: Vec<Point>,
    /// Whether it stands for the position's moves that are not in the book, and not for the position.
    is_for_others: bool,
}

/// A way to go on from a position.
#[derive(Clone, Copy)]
struct Choice {
    /// `None` stands for the moves that are not in the book.
    point: Option<Point>,
    /// Backed up, if anything is known.
    value: Option<Value>,
    /// What a single search makes of it. An opponent without the book goes by that.
    found: Option<i32>,
}

/// A [`Choice`] that is still worth growing.
struct Branch {
    point: Option<Point>,
    /// If the owner is to move, and if the opponent is.
    costs: [u32; 2],
}

impl<'a> Frontier<'a> {
    pub fn new(book: &'a Book, start: &'a Position, growth: &'a Growth) -> Self {
        Self { book, start, growth, handed_out: HashSet::new(), due: Vec::new() }
    }

    /// `None` if nothing is left, unless a search that is still running adds to it.
    pub fn next_task(&mut self) -> Result<Option<Task>> {
        if self.due.is_empty() {
            let book = self.book;
            book.store.read(|| self.walk())?;
            self.due.reverse();
        }
        Ok(self.due.pop())
    }

    /// Cheapest first, so a position that several lines reach counts by the likeliest.
    fn walk(&mut self) -> Result<()> {
        let (mut queue, mut passed) =
            (BinaryHeap::from([Reverse(Visit::default())]), HashSet::new());
        while self.due.len() <= passed.len() / PASSED_PER_TASK
            && let Some(Reverse(visit)) = queue.pop()
        {
            let mut position = self.start.clone();
            position.play_all(&visit.moves)?;
            let key = self.book.key(&position)?.0;
            if !visit.is_for_others && !passed.insert(key.clone()) {
                continue;
            }
            let entry = self.book.entry(&position)?.unwrap_or_default();
            let offers =
                self.growth.offers.filter(|_| position.occupied().len() <= STONES_BEFORE_OFFERS);
            if position.empty_points().next().is_none()
                || entry.proved().is_some() && offers.is_none()
            {
                continue;
            }
            let is_new = entry.grown < self.growth.lines;
            let is_shallow = entry.finding.as_ref().map(|it| it.depth) < self.growth.limits.depth;
            let known = if visit.is_for_others { entry.links.clone() } else { Vec::new() };
            if (visit.is_for_others || is_new || is_shallow)
                && self.handed_out.insert((key, known.len()))
            {
                self.due.push(Task { moves: visit.moves, position, known });
            } else if !visit.is_for_others && !is_new {
                let branches = self.branches(&position, &entry, offers)?.into_iter();
                queue.extend(branches.map(|it| Reverse(visit.along(&it, position.to_move()))));
            }
        }
        Ok(())
    }

    fn branches(
        &self,
        position: &Position,
        entry: &Entry,
        offers: Option<u8>,
    ) -> Result<Vec<Branch>> {
        let node = Node::new(position, entry, |next| self.book.entry(next))?;
        let mut choices = Vec::new();
        for known in &node.moves {
            let point = Some(known.line[0]);
            let finding = self.book.entry(&position.after(point)?)?.and_then(|it| it.finding);
            let found = finding.and_then(|it| estimate(it.value.before()));
            choices.push(Choice { point, value: Some(known.value), found });
        }
        let others = node.others();
        let point = others.as_ref().and_then(|it| it.line.first().copied());
        let others = Choice { point, value: others.map(|it| it.value), found: None };
        match offers {
            None => Ok(by_error(&[choices, vec![others]].concat())),
            Some(count) if position.occupied().len() == STONES_BEFORE_OFFERS => {
                self.among_offers(position, choices, others, count)
            }
            Some(count) => {
                choices.extend(node.open_moves().any(|it| !node.has_value(it)).then_some(others));
                self.before_offers(position, choices, count)
            }
        }
    }

    /// The search knows nothing of offers, which can only help White. So a fourth move that still lacks
    /// some is taken to gain as much by them as any other has.
    fn before_offers(
        &self,
        three: &Position,
        mut choices: Vec<Choice>,
        count: u8,
    ) -> Result<Vec<Branch>> {
        let plain = |it: &Choice| Some(it.value?.score().clamp(-CLEAR_SCORE, CLEAR_SCORE));
        let kept = |it: &Choice| {
            let Some(point) = it.point else { return anyhow::Ok(None) };
            let kept = self.book.value_with_offers(&three.after(Some(point))?, count)?;
            Ok(kept.map(|it| it.value.before()))
        };
        let kept = Result::<Vec<_>>::from_iter(choices.iter().map(kept))?;
        let gains =
            choices.iter().zip(&kept).map(|(it, &kept)| Some(estimate(kept?)? - plain(it)?));
        let gain = gains.flatten().fold(0, i32::max);
        for (choice, kept) in choices.iter_mut().zip(kept) {
            let guess = plain(choice).map(|score| Value::Estimate(score + gain));
            (choice.value, choice.found) = (kept.or(guess), None);
        }
        Ok(by_error(&choices))
    }

    /// The value is that of the worst offer. A better move matters if it may fall below that, and a
    /// worse one if it may rise above it.
    fn among_offers(
        &self,
        four: &Position,
        moves: Vec<Choice>,
        others: Choice,
        count: u8,
    ) -> Result<Vec<Branch>> {
        let offers = self.book.offers(four, count)?;
        let worst = offers.get(usize::from(count) - 1).map(|it| it.value.score());
        let Some(kept) = worst.max(others.value.map(Value::score)) else {
            return Ok(by_error(&[others]));
        };
        let branch = |Choice { point, value, .. }| {
            let lead = value.map_or(Some(kept), estimate)?.saturating_sub(kept);
            let cost = match offers.iter().any(|it| Some(it.line[0]) == point) {
                true => cost(f64::from(lead) / OPPONENTS_ERROR).min(MAX_OFFER_COST),
                // It has the shape of an offer.
                false if lead > 0 => return None,
                false => cost(-f64::from(lead) / OWNERS_ERROR),
            };
            Some(Branch { point, costs: [cost; 2] })
        };
        Ok(moves.into_iter().chain([others]).filter_map(branch).collect())
    }
}

/// What is proved needs no more work, and what has no value needs it at once.
fn by_error(choices: &[Choice]) -> Vec<Branch> {
    // The opponent may see a move's true worth, or fall for one that only looks good.
    let scores = |it: &Choice| {
        estimate(it.value?).map(|score| [score, it.found.map_or(score, |it| it.max(score))])
    };
    let all = || choices.iter().filter_map(scores);
    let best = [0, 1].map(|side| all().map(|it| it[side]).max().unwrap_or(0));
    let errors = |[own, seen]: [i32; 2]| {
        let error = |best: i32, score| f64::from(best.abs_diff(score));
        [error(best[0], own) / OWNERS_ERROR, error(best[1], seen) / OPPONENTS_ERROR]
    };
    // The opponent's chances add up to 1: the more moves are about as good, the less each is played.
    let spread = all().map(|it| (-errors(it)[1]).exp()).sum::<f64>().ln();
    let branch = |choice: &Choice| {
        if choice.value.is_none() {
            return Some(Branch { point: choice.point, costs: [0; 2] });
        }
        let [owners, opponents] = errors(scores(choice)?);
        Some(Branch { point: choice.point, costs: [owners, opponents + spread].map(cost) })
    };
    choices.iter().filter_map(branch).collect()
}

fn estimate(value: Value) -> Option<i32> {
    (!value.is_decided()).then(|| value.score())
}

/// Of a chance of e to the minus `exponent`.
fn cost(exponent: f64) -> u32 {
    (100.0 * exponent) as u32
}

impl Visit {
    fn along(&self, branch: &Branch, mover: Colour) -> Self {
        let costs = Colour::BOTH.map(|owner| {
            let step = branch.costs[usize::from(owner != mover)];
            self.costs[owner].saturating_add(step).saturating_add(PLY_COST)
        });
        let moves = self.moves.iter().copied().chain(branch.point).collect();
        Self { cost: costs[0].min(costs[1]), costs, moves, is_for_others: branch.point.is_none() }
    }
}
