//! Growing an opening: several engines search what the [frontier](super::frontier) gives them.
//!
//! It keeps no state of its own. A new run walks through what the book has, and goes on from there.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::mpsc,
    thread,
};

use anyhow::{Result, ensure};

use super::{
    Book, Ranking, SearchResult, Value,
    frontier::{Frontier, Task},
    offers::STONES_BEFORE_OFFERS,
};
use crate::{
    engine::{
        api::{Analysis, Assessment, Engine, Limits, Report},
        search::{Job, Stop},
    },
    game::{Colour, Point, Position, Symmetry},
};

pub struct Growth {
    /// How many best moves a search is for. Where they are not enough, another adds as many.
    pub lines: u16,
    /// How many fifth moves Black has to offer, at least 1.
    pub offers: Option<u8>,
    /// How many searches to make.
    pub positions: u64,
    /// For each of them. A position that is shallower than a limit on depth is searched again.
    pub limits: Limits,
}

/// A search that is now in the book.
pub struct Grown<'a> {
    /// From the start to its position.
    pub moves: &'a [Point],
    /// Whether it was for further moves of a position that had been searched.
    pub is_widening: bool,
    pub best: &'a Report,
    /// How the start stands now, under the offers if there are any.
    pub start: Option<SearchResult>,
}

struct Searched {
    reports: Vec<Report>,
    /// If all other moves are proved to lose.
    defences: Option<Ranking>,
    is_cut_short: bool,
}

impl Growth {
    pub fn check(&self, start: &Position) -> Result<()> {
        let (stones, mover) = (start.occupied().len(), start.to_move());
        ensure!(
            self.offers.is_none()
                || matches!(
                    (STONES_BEFORE_OFFERS.checked_sub(stones), mover),
                    (Some(0), Colour::Black) | (Some(1), Colour::White)
                ),
            "offers are grown from 3 stones with White to move or 4 with Black, not {stones} with {mover}"
        );
        Ok(())
    }

    fn search(&self, engine: &mut Engine, task: &Task, stop: &Stop) -> Result<Searched> {
        let Task { position, known, .. } = task;
        let images = |it: Symmetry| known.iter().map(move |&at| it.apply(at, position.size()));
        let blocked = Vec::from_iter(Symmetry::of(position).into_iter().flat_map(images));
        let (job, budget) =
            (Job::Analyse { lines: self.lines.into() }, self.limits.budget_for(position));
        // If a line loses, so do all moves after it. But the last answer may mix two iterations, and
        // then lacks a move of the earlier one, so only its first line tells.
        let defences_in = |lines: &[Report]| {
            let Report { assessment: Assessment::Loss(plies), depth, .. } = *lines.last()? else {
                return None;
            };
            let moves = known.iter().copied().chain(lines.iter().map(|it| it.best)).collect();
            Some(Ranking { moves, others: Value::Loss(Some(plies)), depth })
        };
        let mut defences = None;
        let progress = |it: &Analysis| defences = defences_in(&it.lines);
        let reports = engine.run(position, job, &blocked, budget, stop, progress)?.lines;
        let defences = defences_in(&reports[..1]).or(defences);
        Ok(Searched { reports, defences, is_cut_short: stop.is_set() })
    }
}

impl Book {
    /// Each of `engines` searches a position of its own. Returns false if it ran out of undecided
    /// positions.
    pub fn grow(
        &self,
        start: &Position,
        growth: &Growth,
        engines: Vec<Engine>,
        stop: &Stop,
        mut progress: impl FnMut(Grown) -> Result<()>,
    ) -> Result<bool> {
        growth.check(start)?;
        let (mut frontier, all, mut idle) =
            (Frontier::new(self, start, growth), engines.len(), engines);
        let ((sender, finished), mut left) = (mpsc::channel(), growth.positions);
        thread::scope(|scope| {
            loop {
                while left > 0
                    && !stop.is_set()
                    && !idle.is_empty()
                    && let Some(task) = frontier.next_task()?
                    && let Some(mut engine) = idle.pop()
                {
                    let sender = sender.clone();
                    left -= 1;
                    thread::Builder::new().spawn_scoped(scope, move || {
                        let search = || growth.search(&mut engine, &task, stop);
                        let searched = catch_unwind(AssertUnwindSafe(search));
                        _ = sender.send((engine, task, searched));
                    })?;
                }
                if idle.len() == all {
                    return Ok(left == 0 || stop.is_set());
                }
                let (engine, task, searched) = finished.recv()?;
                idle.push(engine);
                let searched = searched.unwrap_or_else(|panic| resume_unwind(panic))?;
                self.store.write(|| self.keep(&task, &searched, growth.lines))?;
                if !searched.is_cut_short {
                    let start = match growth.offers {
                        Some(count) => self.value_with_offers(start, count)?,
                        None => self.entry(start)?.and_then(|it| it.backed_up),
                    };
                    let (is_widening, best) = (!task.known.is_empty(), &searched.reports[0]);
                    progress(Grown { moves: &task.moves, is_widening, best, start })?;
                }
            }
        })
    }

    fn keep(&self, task: &Task, searched: &Searched, lines: u16) -> Result<()> {
        let (Task { position, known, .. }, Searched { reports, defences, is_cut_short }) =
            (task, searched);
        // The guesses of a search that had hardly begun would flow back over deep work.
        let depth = self.entry(position)?.and_then(|it| it.finding).map_or(0, |it| it.depth);
        if *is_cut_short
            && reports[0].depth < depth
            && matches!(reports[0].assessment, Assessment::Estimate(_))
        {
            return Ok(());
        }
        if known.is_empty() {
            self.add_search(position, reports)?;
        } else {
            self.add_moves(position, reports, &[])?;
            self.add_ranking(position, known, reports)?;
        }
        self.change(position, |entry| {
            defences.iter().for_each(|it| entry.rank(it.clone()));
            entry.grown = entry.grown.max(if *is_cut_short { 0 } else { lines });
        })
    }
}
