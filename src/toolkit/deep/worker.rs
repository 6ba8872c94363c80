//! What one thread does for the graph: it proposes attacks, and expands them.

use std::mem;

use ahash::AHashSet;
use anyhow::Result;

use super::{
    expansion::{Expansion, ReplySolver},
    threat_tree::ThreatTree,
};
use crate::{
    engine::{
        api::{Assessment, Engine, Limits, Report},
        nnue::{Evaluator, Loaded, Weights},
        patterns::{Board, Cell},
        prover::{Attempt, Prover, Scratch, Status},
        search::{Job, Stop},
        threats,
    },
    game::{CanonicalKey, Point, Position, Rows, Symmetry},
    proof::{Points, Proof, ProofVersion},
};

const ENGINE_BYTES: u64 = 48 << 20;
const PROVER_BYTES: usize = 16 << 20;
const DEAD_END_BYTES: usize = 256 << 10;
/// The search's nodes for a first idea of how hard a reply is.
const ESTIMATE_NODES: u64 = 700;
/// Spelling a win out may take this many times the nodes that were allowed for finding it.
const SPELLING_OUT: u64 = 10;

pub enum Assignment {
    /// Find the best attack that is not yet `tried`, with about `nodes`.
    Propose { position: Position, tried: Vec<Point>, nodes: u64 },
    /// `known` are the replies that have lemmas already.
    Expand { position: Position, first: Point, known: Points },
}

pub enum Done {
    /// `None` if all other attacks lose.
    Proposed(Option<(Point, Assessment)>),
    /// `None` if a reply wins.
    Expanded(Point, Option<OpenLemma>),
}

/// A lemma that rests on others.
pub struct OpenLemma {
    /// One of each set of mirror images, with how the attacker stands after it unless it is known.
    pub hard: Vec<(Point, Option<Assessment>)>,
    pub plies: u32,
    /// Empty unless a proof is wanted.
    pub text: String,
}

pub struct Worker<'a> {
    engine: Engine,
    weights: Loaded,
    prover: Prover,
    scratch: Scratch,
    proof: Option<Rows>,
    stop: &'a Stop,
    nodes: u64,
}

impl<'a> Worker<'a> {
    /// What it gives after a `stop` means nothing.
    pub fn new(proof: Option<Rows>, stop: &'a Stop) -> Self {
        let mut engine = Engine::new();
        engine.set_memory_limit(Some(ENGINE_BYTES));
        let (prover, scratch) = (Prover::new(PROVER_BYTES), Scratch::new(DEAD_END_BYTES));
        let weights = Loaded::new(Weights::built_in());
        Self { engine, weights, prover, scratch, proof, stop, nodes: 0 }
    }

    pub fn run(&mut self, job: Assignment) -> Result<Done> {
        // So that a lemma does not depend on which jobs came before.
        self.scratch.clear();
        Ok(match job {
            Assignment::Propose { position, tried, nodes } => {
                Done::Proposed(self.propose(&position, &tried, nodes)?)
            }
            Assignment::Expand { position, first, known } => {
                Done::Expanded(first, self.draft(&position, first, known)?)
            }
        })
    }

    /// Those since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        mem::take(&mut self.nodes)
    }

    fn propose(
        &mut self,
        position: &Position,
        tried: &[Point],
        nodes: u64,
    ) -> Result<Option<(Point, Assessment)>> {
        let (symmetries, size) = (Symmetry::of(position), position.size());
        let images = |&point| symmetries.iter().map(move |it| it.apply(point, size));
        let tried = Vec::from_iter(tried.iter().flat_map(images));
        let best = self.search(position, &tried, nodes)?.filter(|it| !tried.contains(&it.best));
        Ok(best.map(|report| (report.best, report.assessment)))
    }

    fn draft(
        &mut self,
        position: &Position,
        first: Point,
        known: Points,
    ) -> Result<Option<OpenLemma>> {
        let Some(Expansion { hard: replies, plies, steps }) =
            Expansion::of(self, position, first, known)
        else {
            return Ok(None);
        };
        let (mut hard, mut seen) = (Vec::new(), AHashSet::new());
        for reply in replies {
            let mut after = position.clone();
            after.play_all(&[first, reply])?;
            if !seen.insert(CanonicalKey::of(&after).0) {
                continue;
            } else if known.contains(reply) {
                hard.push((reply, None));
                continue;
            }
            let Some(estimate) = self.search(&after, &[], ESTIMATE_NODES)? else { return Ok(None) };
            hard.push((reply, Some(estimate.assessment)));
        }
        let write = |rows| Proof::new(ProofVersion::Lemmas, position, steps).turned(rows).to_sgf();
        let text = self.proof.map(write).transpose()?.unwrap_or_default();
        Ok(Some(OpenLemma { hard, plies, text }))
    }

    /// `None` if the board is full, or all moves but the `blocked` ones are proved to lose.
    fn search(
        &mut self,
        position: &Position,
        blocked: &[Point],
        nodes: u64,
    ) -> Result<Option<Report>> {
        let room = position.empty_points().count() as u32;
        if room == 0 {
            return Ok(None);
        }
        let limits = Limits { nodes: Some(nodes), depth: Some(room), ..Limits::default() };
        let (job, budget) = (Job::Analyse { lines: 1 }, limits.budget_for(position));
        let analysis = self.engine.run(position, job, blocked, budget, self.stop, |_| {})?;
        let best = analysis.lines.into_iter().next();
        self.nodes += best.as_ref().map_or(0, |report| report.nodes);
        Ok(best.filter(|report| !matches!(report.assessment, Assessment::Loss(_))))
    }

    fn prove<R>(&mut self, position: &Position, job: impl FnOnce(&mut Attempt) -> R) -> R {
        self.prover.clear();
        let Self { prover, scratch, stop, .. } = self;
        let (board, attacker) = (&mut Board::new(position), position.to_move());
        let evaluator = &mut Evaluator::new(self.weights.network(position.rule()), board);
        let pause = &mut |_| stop.is_set();
        let result = job(&mut Attempt { prover, scratch, board, evaluator, attacker, pause });
        self.nodes += board.nodes();
        result
    }
}

impl ReplySolver for Worker<'_> {
    fn threat_tree(&mut self, position: &Position, nodes: u64) -> Option<ThreatTree> {
        self.prove(position, |attempt| match attempt.within(nodes, |it| it.settle()) {
            (Status::Proved(_), _) => {
                attempt.within(SPELLING_OUT * nodes, |it| ThreatTree::of(it, position))
            }
            _ => None,
        })
    }

    fn rate(
        &mut self,
        position: &Position,
        points: impl Iterator<Item = Point>,
    ) -> Vec<(Point, i32)> {
        let (cells, mut rated) = (points.map(Cell::from).collect(), Vec::new());
        self.prove(position, |Attempt { board, evaluator, .. }| {
            let defending = threats::defences(board).is_some();
            evaluator
                .rate_moves(board, &cells, defending, |it, score| rated.push((it.point(), score)));
        });
        rated
    }
}
