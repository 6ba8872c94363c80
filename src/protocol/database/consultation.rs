//! Waiting for the book's facts before a search, for no longer than the clock can spare.

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::Duration,
};

use crate::engine::{
    api::{Fact, Limits},
    search::{Budget, Stop},
};

/// The book may take one part in so many of a move's time.
const PARTS_OF_MOVE: u32 = 10;
/// With no limit on time, a book that is this slow is given up.
const LONGEST: Duration = Duration::from_secs(2);
/// The first fact may be a win. However short the move, it gets this much of the move's reserve, but
/// no more than one part in so many of the match clock.
const FOR_THE_FIRST: Duration = Duration::from_millis(5);
const PARTS_OF_CLOCK: u32 = 400;
const POLL: Duration = Duration::from_millis(2);

/// All facts, or those that have come in time.
pub fn collect(facts: &Receiver<Fact>, limits: &Limits, budget: &Budget, stop: &Stop) -> Vec<Fact> {
    let mut collected = Vec::new();
    loop {
        let patience = patience(limits, budget, stop.is_set(), collected.is_empty());
        let left = patience.saturating_sub(budget.started.elapsed());
        match facts.recv_timeout(left.min(POLL)) {
            Ok(fact) => collected.push(fact),
            Err(RecvTimeoutError::Timeout) if left > POLL => {}
            Err(_) => return collected,
        }
    }
}

/// Counted from the start of the move.
fn patience(limits: &Limits, budget: &Budget, is_stopped: bool, is_first: bool) -> Duration {
    let time =
        if is_stopped { Some(Duration::ZERO) } else { budget.usual_time.or(budget.max_time) };
    let share = time.map_or(LONGEST, |time| LONGEST.min(time / PARTS_OF_MOVE));
    let spare = limits.time_left.map_or(Duration::MAX, |left| left / PARTS_OF_CLOCK);
    if is_first { share.max(FOR_THE_FIRST.min(spare)) } else { share }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, time::Instant};

    use super::*;
    use crate::engine::api::{Assessment, Subject};

    fn limits(turn: u64, left: Option<u64>) -> Limits {
        let (turn_time, time_left) = (Some(turn), left);
        let [turn_time, time_left] = [turn_time, time_left].map(|ms| ms.map(Duration::from_millis));
        Limits { turn_time, time_left, ..Limits::default() }
    }

    #[test]
    fn the_book_gets_a_small_part_of_any_clock() {
        let micros = |turn, left, is_stopped| {
            let limits = limits(turn, left);
            let budget = limits.budget(Instant::now(), 200);
            [true, false]
                .map(|is_first| patience(&limits, &budget, is_stopped, is_first).as_micros())
        };
        assert_eq!(micros(200, None, false), [17_500, 17_500]);
        assert_eq!(micros(200, None, true), [5000, 0]);
        assert_eq!(micros(0, None, false), [5000, 0]);
        assert_eq!(micros(5000, Some(100), false), [250, 25]);
        assert_eq!(micros(3_600_000, None, false), [2_000_000, 2_000_000]);
    }

    #[test]
    fn a_book_that_never_finishes_leaves_what_it_has_told() {
        let ((book, facts), limits) = (mpsc::channel(), limits(100, None));
        let (subject, assessment) = (Subject::OtherMoves, Assessment::Estimate(0));
        book.send(Fact { subject, assessment, depth: 1, line: Vec::new() }).unwrap();
        let budget = limits.budget(Instant::now(), 200);
        assert_eq!(collect(&facts, &limits, &budget, &Stop::new()).len(), 1);
    }
}
