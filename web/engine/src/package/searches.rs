//! The package's jobs for the search worker.

use std::{slice, time::Duration};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use shisan::{
    Assessment, Engine, Limits, Point, ProvedWin, Question, Report, Solver, Stop,
    internals::{
        Rows,
        formats::{Record, decode},
        proof::ProofFile,
    },
    toolkit::analysis::{
        proof::{ProofBudget, export},
        solution,
    },
};
use tsify::Tsify;

use super::referee::position_in_play;
use crate::board::Line;

/// What a search may spend. The first limit that is reached counts.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Allowance {
    #[tsify(optional)]
    seconds: Option<f64>,
    #[tsify(optional)]
    nodes: Option<u64>,
    memory_mb: u64,
}

impl Allowance {
    /// Infinity is no limit.
    fn time(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.seconds?).ok()
    }

    fn bytes(&self) -> u64 {
        self.memory_mb << 20
    }
}

#[derive(Deserialize, Tsify)]
pub struct SearchRequest {
    line: Line,
    /// With this it is an analysis, and without it the choice of a move.
    #[tsify(optional)]
    lines: Option<usize>,
    #[tsify(optional)]
    depth: Option<u32>,
    level: u8,
    varied: bool,
    allowance: Allowance,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MoveReport {
    r#move: Point,
    line: Vec<Point>,
    win_rate: f64,
    wins_in: Option<u32>,
    loses_in: Option<u32>,
    depth: u32,
    nodes: u64,
    seconds: f64,
}

impl MoveReport {
    fn of(report: &Report) -> Self {
        let Report { best, assessment, depth, nodes, elapsed, .. } = *report;
        let (wins_in, loses_in) = match assessment {
            Assessment::Win(plies) => (Some(plies), None),
            Assessment::Loss(plies) => (None, Some(plies)),
            _ => (None, None),
        };
        let (line, seconds) = (report.line.clone(), elapsed.as_secs_f64());
        Self {
            r#move: best,
            line,
            win_rate: assessment.win_rate(),
            wins_in,
            loses_in,
            depth,
            nodes,
            seconds,
        }
    }
}

/// Best first, and never empty.
#[derive(Serialize, Tsify)]
pub struct MoveReports(#[tsify(type = "[MoveReport, ...MoveReport[]]")] Vec<MoveReport>);

impl SearchRequest {
    pub fn run(
        self,
        engine: &mut Engine,
        stop: &Stop,
        progress: impl Fn(MoveReports),
    ) -> Result<MoveReports> {
        let (game, mut limits) = (self.line.record().game()?, Limits::default());
        let position = position_in_play(&game)?;
        (limits.turn_time, limits.nodes) = (self.allowance.time(), self.allowance.nodes);
        limits.depth = self.depth;
        engine.set_level(self.level)?;
        engine.set_varied(self.varied);
        engine.set_memory_limit(Some(self.allowance.bytes()));
        let all = |reports: &[Report]| MoveReports(reports.iter().map(MoveReport::of).collect());
        let one = |report: &Report| all(slice::from_ref(report));
        Ok(match self.lines {
            Some(lines) => {
                all(&engine.analyse(position, lines, &limits, stop, |it| progress(all(it)))?)
            }
            None => one(&engine.search_with(position, &limits, stop, |it| progress(one(it)))?),
        })
    }
}

#[derive(Deserialize, Tsify)]
pub struct SolveRequest {
    line: Line,
    rows: Rows,
    #[tsify(optional)]
    first: Option<String>,
    proof: bool,
    allowance: Allowance,
}

#[derive(Serialize, Tsify)]
pub struct SolveReport {
    #[tsify(type = r#""win" | "none" | "unknown""#)]
    result: &'static str,
    #[tsify(type = r#""vcf" | "vct" | undefined"#)]
    kind: Option<&'static str>,
    line: Vec<Point>,
    refutation: Option<Point>,
    proof: Option<String>,
    nodes: u64,
    seconds: f64,
}

impl SolveRequest {
    pub fn run(self, stop: &Stop) -> Result<SolveReport> {
        let (game, mut question) = (self.line.record().game()?, Question::default());
        let position = position_in_play(&game)?;
        (question.time, question.nodes) = (self.allowance.time(), self.allowance.nodes);
        question.first = self.first.map(|name| name.parse()).transpose()?;
        let budget = ProofBudget::to_write(self.allowance.bytes());
        let bytes = if self.proof { budget.solver_bytes } else { self.allowance.bytes() };
        let mut solver = Solver::new(1, Some(bytes))?;
        let found = solver.solve(position, &question, stop, |_| {})?;

        let kind = solution::kind(found.answer);
        let prove = || export(solver, position, &found, budget, stop)?.turned(self.rows).to_sgf();
        let proof = (self.proof && kind.is_some()).then(prove).transpose()?;
        let (line, refutation) = match kind {
            Some(_) => (found.line, None),
            None => (Vec::new(), found.line.get(1).copied()),
        };
        let (result, seconds) = (solution::result(found.answer), found.elapsed.as_secs_f64());
        Ok(SolveReport { result, kind, line, refutation, proof, nodes: found.nodes, seconds })
    }
}

#[derive(Deserialize, Tsify)]
pub struct VerifyRequest {
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    file: Vec<u8>,
    rows: Rows,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct VerifyReport {
    line: Line,
    r#move: Point,
    defences: u64,
    is_rule_assumed: bool,
}

impl VerifyRequest {
    pub fn run(self, stop: &Stop) -> Result<VerifyReport> {
        let text = decode(&self.file, None)?;
        let file = ProofFile::open(text.as_bytes()).context("it is no proof")?;
        let theorem = file.verify(|proof| {
            anyhow::ensure!(!stop.is_set(), "the check was stopped");
            Ok(proof.turned(self.rows))
        });
        let ProvedWin { position, first, defences, is_rule_assumed, .. } =
            theorem.context("it proves nothing")?.win;
        let line = Line::of(&Record::of_position(&position));
        Ok(VerifyReport { line, r#move: first, defences, is_rule_assumed })
    }
}
