//! What one thread does for the graph: it proposes attacks, and expands them.

use std::mem;

use ahash::AHashSet;
use anyhow::Result;

use super::{
    expansion::{Expansion, HardReplies, after},
    killers::Killers,
    threat_solver::ThreatSolver,
};
use crate::{
    engine::{
        api::{Assessment, Engine, Limits, Report},
        search::{Job, Stop},
    },
    game::{CanonicalKey, Point, Position, Rows, Symmetry},
    proof::{Points, Proof, ProofStep, ProofVersion},
};

const ENGINE_BYTES: u64 = 48 << 20;
const KILLER_BYTES: usize = 1 << 20;
/// The search's nodes for a first idea of how hard a reply is.
const ESTIMATE_NODES: u64 = 700;
/// How many are tried before a search.
const KILLER_MOVES: usize = 3;

pub enum Assignment {
    /// Find the best attack that is not yet `tried`, with about `nodes`.
    Propose {
        position: Position,
        tried: Vec<Point>,
        nodes: u64,
    },
    Expand {
        position: Position,
        first: Point,
        hard: HardReplies,
    },
}

pub enum Done {
    /// `None` if all other attacks lose.
    Proposed(Option<(Point, Assessment)>),
    /// `None` if a reply wins. This also answers a proposal, if a killer move wins outright.
    Expanded(Point, Option<Draft>),
}

/// A lemma that rests on others.
pub struct Draft {
    /// One of each set of mirror images, with how the attacker stands after it unless it is known.
    pub hard: Vec<(Option<Point>, Option<Assessment>)>,
    pub plies: u32,
    /// Empty unless a proof is wanted.
    pub text: String,
}

pub struct Worker<'a> {
    engine: Engine,
    solver: ThreatSolver<'a>,
    /// The attacks that have left no hard reply.
    killer_moves: Killers<KILLER_BYTES>,
    proof: Option<Rows>,
    stop: &'a Stop,
    nodes: u64,
}

impl<'a> Worker<'a> {
    /// What it gives after a `stop` means nothing.
    pub fn new(proof: Option<Rows>, stop: &'a Stop) -> Self {
        let mut engine = Engine::new();
        engine.set_memory_limit(Some(ENGINE_BYTES));
        let (solver, killer_moves) = (ThreatSolver::new(stop), Killers::default());
        Self { engine, solver, killer_moves, proof, stop, nodes: 0 }
    }

    pub fn run(&mut self, job: Assignment) -> Result<Done> {
        match job {
            Assignment::Propose { position, tried, nodes } => {
                let killer = tried.is_empty().then(|| self.win_by_killer(&position)).flatten();
                match killer {
                    Some((first, expansion)) => {
                        self.draft(&position, first, expansion, Points::default())
                    }
                    None => self.propose(&position, &tried, nodes).map(Done::Proposed),
                }
            }
            Assignment::Expand { position, first, hard } => {
                match Expansion::of(&mut self.solver, &position, first, hard) {
                    Some(expansion) => self.draft(&position, first, expansion, hard.known()),
                    None => Ok(Done::Expanded(first, None)),
                }
            }
        }
    }

    /// Those since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        mem::take(&mut self.nodes) + self.solver.take_nodes()
    }

    fn win_by_killer(&mut self, position: &Position) -> Option<(Point, Expansion)> {
        let mut moves = self
            .killer_moves
            .get(position, None)
            .iter()
            .take(KILLER_MOVES)
            .filter_map(|it| it[0].point);
        moves.find_map(|first| {
            Some((first, Expansion::of(&mut self.solver, position, first, HardReplies::Refused)?))
        })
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
        Expansion { hard: replies, plies, steps }: Expansion,
        known: Points,
    ) -> Result<Done> {
        if replies.is_empty() {
            self.killer_moves.learn(position, None, &[ProofStep::new(Some(first))]);
        }
        let (attacked, mut hard, mut seen) =
            (after(position, Some(first)), Vec::new(), AHashSet::new());
        for reply in replies {
            let next = after(&attacked, reply);
            if !seen.insert(CanonicalKey::of(&next).0) {
                continue;
            } else if reply.is_some_and(|it| known.contains(it)) {
                hard.push((reply, None));
                continue;
            }
            let Some(estimate) = self.search(&next, &[], ESTIMATE_NODES)? else {
                return Ok(Done::Expanded(first, None));
            };
            hard.push((reply, Some(estimate.assessment)));
        }
        let write = |rows| Proof::new(ProofVersion::Lemmas, position, steps).turned(rows).to_sgf();
        let text = self.proof.map(write).transpose()?.unwrap_or_default();
        Ok(Done::Expanded(first, Some(Draft { hard, plies, text })))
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
}
