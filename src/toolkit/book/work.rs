//! Keeping and recalling the work of the search and the solvers. Proofs enter a book only here, or
//! from a book that the user trusts.

use std::time::Duration;

use anyhow::Result;

use super::{Book, Entry, Ranking, SearchResult, Value, history};
use crate::{
    engine::api::{Answer, Report, Solution},
    game::{Point, Position, Verdict},
};

impl Book {
    /// Keeps a search at full strength that could choose among all moves. The best comes first.
    pub fn add_search(&self, position: &Position, reports: &[Report]) -> Result<()> {
        self.store.write(|| {
            self.add_moves(position, reports, &[])?;
            self.add_expected_line(position)?;
            self.add_ranking(position, &[], reports)?;
            let best = reports.first().and_then(finding_of);
            best.map_or(Ok(()), |best| self.add_finding(position, best))
        })
    }

    /// Keeps the worth of some moves, and those that are proved to lose. Others may be better.
    pub fn add_moves(&self, position: &Position, reports: &[Report], lost: &[Point]) -> Result<()> {
        let loss = |&point| SearchResult { value: Value::Loss(None), depth: 0, line: vec![point] };
        let mut findings = reports.iter().filter_map(finding_of).chain(lost.iter().map(loss));
        self.store.write(|| {
            self.add_history(position)?;
            let mut known = reports.iter().filter(|it| it.is_known);
            known.try_for_each(|it| self.add_if_expected(position, it.best))?;
            findings.try_for_each(|finding| self.add_move(position, finding))
        })
    }

    /// Keeps a search's best move, and gives the book's in its place if that is deeper or proved.
    pub fn deepest(&self, position: &Position, report: Report) -> Result<Report> {
        self.add_search(position, std::slice::from_ref(&report))?;
        let Entry { finding, backed_up, .. } = self.entry(position)?.unwrap_or_default();
        let finding = backed_up.filter(|it| it.value.is_decided()).or(finding);
        let Some(SearchResult { value, depth, line }) = finding.filter(|it| !it.line.is_empty())
        else {
            return Ok(report);
        };
        let assessment = value.assessment(position.empty_points().count());
        Ok(Report { best: line[0], assessment, line, depth, ..report })
    }

    /// `first` is the move that the solver was asked about.
    pub fn add_solution(
        &self,
        position: &Position,
        first: Option<Point>,
        solution: &Solution,
    ) -> Result<()> {
        let (Solution { answer, line, .. }, win) = (solution, win_of(position, solution));
        if win.is_none() && (*answer != Answer::NoWin || first.is_some()) {
            return Ok(());
        }
        self.store.write(|| {
            self.add_history(position)?;
            self.change(position, |entry| entry.solve((*answer, line.clone())))?;
            win.map_or(Ok(()), |win| self.add_move(position, win))
        })
    }

    /// Keeps a win that the deep solver has proved.
    pub fn add_win(&self, position: &Position, first: Point, plies: Option<u32>) -> Result<()> {
        let win = SearchResult { value: Value::Win(plies), depth: 0, line: vec![first] };
        self.store.write(|| {
            self.add_history(position)?;
            self.add_move(position, win)
        })
    }

    /// Keeps what a [check](Self::check) has proved of a position that the book has.
    pub(super) fn add_proof(&self, position: &Position, proof: SearchResult) -> Result<()> {
        self.store.write(|| match proof.value {
            Value::Win(_) => self.add_move(position, proof),
            _ => self.try_change(position, |entry| entry.find(proof)),
        })
    }

    /// What the solver answered to this question before.
    pub fn solution(&self, position: &Position, first: Option<Point>) -> Result<Option<Solution>> {
        let solved = self.entry(position)?.and_then(|entry| entry.solved);
        let solved = solved.filter(|(answer, line)| {
            first.is_none() || (*answer != Answer::NoWin && line.first() == first.as_ref())
        });
        Ok(solved.map(|(answer, line)| {
            let fours_fail = answer == Answer::NoWin;
            Solution { answer, line, fours_fail, nodes: 0, elapsed: Duration::ZERO }
        }))
    }

    /// `finding` is of its line's first move, for the side that makes it.
    fn add_move(&self, position: &Position, finding: SearchResult) -> Result<()> {
        let Some((&point, line)) = finding.line.split_first() else { return Ok(()) };
        let (value, depth) = (finding.value.after(), finding.depth.saturating_sub(1));
        self.change(position, |entry| entry.add_move(Some(point)))?;
        let rest = SearchResult { value, depth, line: line.to_vec() };
        self.try_change(&position.after(Some(point))?, |entry| entry.find(rest))?;
        match finding.value {
            Value::Win(_) => self.try_change(position, |entry| entry.find(finding)),
            _ => Ok(()),
        }
    }

    /// `reports` are of the best moves beside those that are `known`.
    pub(super) fn add_ranking(
        &self,
        position: &Position,
        known: &[Point],
        reports: &[Report],
    ) -> Result<()> {
        // The best line of all says no more than the finding does.
        let findings = reports.iter().skip(known.is_empty().into()).filter_map(finding_of);
        let Some(last) = findings.rev().find(|it| !it.value.is_decided()) else { return Ok(()) };
        let moves = known.iter().copied().chain(reports.iter().map(|it| it.best)).collect();
        let ranking = Ranking { moves, others: last.value, depth: last.depth };
        self.change(position, |entry| entry.rank(ranking))
    }

    /// No estimate flows back through a position that has none. So where the moves to `position`
    /// follow the line of an earlier search, the positions on the way get that search's.
    fn add_expected_line(&self, position: &Position) -> Result<()> {
        history(position).iter().try_fold(position.cleared(), |earlier, &point| {
            self.add_if_expected(&earlier, point)?;
            anyhow::Ok(earlier.after(Some(point))?)
        })?;
        Ok(())
    }

    /// Stores a move that so far only starts the line of `position`'s own estimate.
    fn add_if_expected(&self, position: &Position, point: Point) -> Result<()> {
        let finding =
            |position: &Position| anyhow::Ok(self.entry(position)?.and_then(|it| it.finding));
        if let Some(expected) = finding(position)?
            && expected.line.first() == Some(&point)
            && !expected.value.is_decided()
            && finding(&position.after(Some(point))?)?.is_none()
        {
            self.add_move(position, expected)?;
        }
        Ok(())
    }

    /// If the position is lost, then the one before it is won.
    fn add_finding(&self, position: &Position, finding: SearchResult) -> Result<()> {
        if let (Value::Loss(_), Some(&last)) = (finding.value, history(position).last()) {
            let mut before = position.after(None)?;
            before.remove(last)?;
            if before.judge(last)? == Verdict::Legal {
                self.try_change(&before, |entry| entry.find(finding.before(last)))?;
            }
        }
        self.try_change(position, |entry| entry.find(finding))
    }
}

pub(super) fn win_of(position: &Position, solution: &Solution) -> Option<SearchResult> {
    let Solution { answer, line, .. } = solution;
    // Only where each four has one block is no defence longer than the line.
    let is_only_line = *answer == Answer::Fours && !position.rule().allows_boxing_in();
    let value = Value::Win(is_only_line.then_some(line.len() as u32));
    let is_win = matches!(answer, Answer::Fours | Answer::Threats);
    is_win.then(|| SearchResult { value, depth: 0, line: line.clone() })
}

/// The first move of a game is played without a look, and its score means nothing.
/// A known line is the book's own, and its backed-up value is not what a search of it has found.
fn finding_of(
    Report { assessment, depth, line, nodes, is_known, .. }: &Report,
) -> Option<SearchResult> {
    let value = Value::from(*assessment);
    (!is_known && (*nodes > 0 || value.is_decided())).then(|| SearchResult {
        value,
        depth: *depth,
        line: line.clone(),
    })
}
