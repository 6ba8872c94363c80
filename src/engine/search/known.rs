//! Root moves whose worth is known from earlier work, such as a book's.
//!
//! A known proof always counts. A known estimate counts for as long as the search is no deeper than
//! the work that it rests on.

use std::cmp::Reverse;

use super::{
    AnnouncedWin, Bound, Budget, Choice, ProofSource, RootOptions, Score, Tables, depth::Depth,
    root_moves::RootMoves, table::TtEntry,
};
use crate::engine::patterns::Cell;

/// Twice the time takes a search no more than this much deeper.
const PLIES_PER_DOUBLING: f64 = 2.0;
/// A proof is true at any depth, but only a deep entry keeps its place in the table.
const PROOF_DEPTH: u32 = 24;

/// A score, and the depth of the work behind it.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    pub score: Score,
    pub depth: u32,
}

impl Worth {
    /// The deepest iteration against which it holds.
    fn reach(self) -> u32 {
        if self.score.is_decided() { u32::MAX } else { self.depth }
    }
}

#[derive(Default)]
pub struct KnownMoves {
    /// Best first, without blocked moves and mirror images.
    lines: Vec<Choice>,
    /// No other move is worth more.
    others: Option<Worth>,
}

impl KnownMoves {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.others.is_none()
    }

    fn worth_of(&self, cell: Cell) -> Option<Worth> {
        self.lines.iter().find(|line| line.cell() == cell).map(worth)
    }

    /// Marks the moves that are known to lose. If all do, the search is left to find the hardest defence.
    pub(super) fn refute(&self, root: &mut RootMoves) {
        let has_way_out = self.lines.first().is_some_and(|best| !best.score.is_loss());
        for candidate in &mut root.moves {
            let known = self.worth_of(candidate.pick.cell).or(self.others.filter(|_| has_way_out));
            let loss = known.map(|it| it.score).filter(|score| score.is_loss());
            candidate.loss = candidate.loss.into_iter().chain(loss).min();
        }
    }

    /// The moves that the root has left out, since they lose to a threat.
    pub(super) fn ignoring_threat(&self, root: &RootMoves) -> impl Iterator<Item = Cell> {
        let is_left_out =
            move |cell| root.defending && root.moves.iter().all(|it| it.pick.cell != cell);
        let estimates = self.lines.iter().filter(|line| !line.score.is_decided());
        estimates.map(Choice::cell).filter(move |&cell| is_left_out(cell))
    }

    /// Keeps an iteration from settling on a move that deeper work has found wanting.
    pub(super) fn cap(&self, cell: Cell, score: Score, depth: Depth) -> Score {
        let is_deeper = |it: &Worth| Depth::plies(it.depth as i32) >= depth;
        match self.worth_of(cell).filter(is_deeper) {
            Some(known) if !score.is_decided() => score.min(known.score),
            _ => score,
        }
    }
}

impl RootOptions {
    /// Takes in legal moves with their lines, of which the first counts where a move comes twice,
    /// and what the `others` are worth at most. A known win is treated as announced.
    pub fn know(&mut self, moves: Vec<(Vec<Cell>, Worth)>, others: Option<Worth>) {
        let mut known = KnownMoves { lines: Vec::new(), others };
        for (line, Worth { score, depth }) in moves {
            let cell = line[0];
            let is_searched = !self.blocked.contains(cell) && self.representative(cell) == cell;
            if is_searched && known.worth_of(cell).is_none() {
                let unsearched = Choice::unsearched(cell, score);
                known.lines.push(Choice { line, depth, is_known: true, ..unsearched });
            }
        }
        known.lines.sort_by_key(|line| Reverse(line.score));
        if let Some(Choice { line, score, .. }) = known.lines.first().filter(|it| it.score.is_win())
            && self.announced.as_ref().is_none_or(|due| score.plies() <= due.plies)
        {
            let source = ProofSource::Line(line.clone());
            self.announced = Some(AnnouncedWin { plies: score.plies(), source });
        }
        self.known = known;
    }

    /// Whether the known lines will still be the answer after all that `budget` allows. Where
    /// saved time is of no use, a search goes on all the same, since it may find a proof.
    pub(super) fn is_answered(&self, found: &Choice, budget: &Budget) -> bool {
        let Some(best) = self.known.lines.get(..self.job.multi_pv()) else { return false };
        let by_time = budget.usual_time.map_or(u32::MAX, |usual| {
            let doublings = usual.div_duration_f64(budget.started.elapsed()).log2();
            found.depth.saturating_add((PLIES_PER_DOUBLING * doublings).ceil() as u32)
        });
        let last = by_time.min(budget.depth);
        let holds = |line: &Choice| {
            let is_ahead = |others: Worth| others.reach() >= last && others.score <= line.score;
            worth(line).reach() >= last
                && !is_refuted(line, found)
                && self.known.others.is_some_and(is_ahead)
        };
        best.iter().all(|line| line.score.is_win() || holds(line))
    }

    /// The best lines among those that the search has `found` and those that are known.
    pub fn with_known(&self, found: &Choice) -> Choice {
        if self.known.is_empty() {
            return found.clone();
        }
        let own = || [found].into_iter().chain(&found.others);
        let prevails = |known: &&Choice| {
            let proves_more = |it: &Choice| {
                let is_as_quick =
                    known.score.is_decided() && known.score.plies() <= it.score.plies();
                it.cell() == known.cell() && it.score.is_decided() && !is_as_quick
            };
            worth(known).reach() >= found.depth
                && !is_refuted(known, found)
                && !own().any(proves_more)
        };
        let mut lines = Vec::from_iter(self.known.lines.iter().filter(prevails).cloned());
        for line in own() {
            if lines.iter().all(|known| known.cell() != line.cell()) {
                lines.push(Choice { others: Vec::new(), ..line.clone() });
            }
        }

        let others = self.known.others.filter(|it| it.reach() >= found.depth);
        let rank = |line: &Choice| match others {
            Some(most) if !line.score.is_win() && self.known.worth_of(line.cell()).is_none() => {
                line.score.min(most.score)
            }
            _ => line.score,
        };
        lines.sort_by_cached_key(|line| Reverse(rank(line).nudged(self.noise(line.cell()))));
        lines.truncate(self.job.multi_pv());
        // A bound on the other moves is no score, unless it is a proof. It only puts them in order.
        let mut above = Score::INFINITE;
        for line in &mut lines {
            line.score =
                Some(rank(line)).filter(|it| it.is_loss()).unwrap_or(line.score.min(above));
            above = line.score;
        }
        Choice { others: lines.split_off(1), lost: found.lost.clone(), ..lines.remove(0) }
    }
}

impl Tables {
    /// Stores what is known of a position, unless the table knows better. `best` is on an empty cell.
    pub fn seed(&self, key: u64, Worth { score, depth }: Worth, best: Option<Cell>) {
        let depth = Depth::plies(if score.is_decided() { PROOF_DEPTH } else { depth } as i32);
        let is_better = |old: TtEntry| old.is_proof() || !score.is_decided() && old.depth >= depth;
        if !self.transpositions.probe(key, 0).is_some_and(is_better) {
            let best = best.unwrap_or(Cell::NOWHERE);
            self.transpositions.store(key, 0, TtEntry { best, score, depth, bound: Bound::Exact });
        }
    }
}

fn worth(line: &Choice) -> Worth {
    Worth { score: line.score, depth: line.depth }
}

/// Whether the search has proved a known estimate wrong.
fn is_refuted(known: &Choice, found: &Choice) -> bool {
    !known.score.is_decided() && (found.score.is_loss() || found.lost.contains(&known.cell()))
}
