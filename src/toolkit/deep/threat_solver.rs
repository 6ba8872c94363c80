//! What an expansion asks of the prover and the network.

use std::mem;

use super::{killers::Killers, threat_tree::ThreatTree};
use crate::{
    engine::{
        nnue::{Evaluator, Loaded, Weights},
        patterns::{Board, Cell},
        prover::{Attempt, Prover, Scratch, Status},
        search::Stop,
        threats,
    },
    game::{Point, Position},
    proof::ProofStep,
};

const PROVER_BYTES: usize = 8 << 20;
const KILLER_BYTES: usize = 28 << 20;
const DEAD_END_BYTES: usize = 256 << 10;
/// Spelling a win out may take this many times the nodes that were allowed for finding it.
const SPELLING_OUT: u64 = 10;
/// How many answers to other replies are simulated for one.
const SIBLINGS: usize = 2;
/// For the gaps of all trees that are simulated in one position.
const SIMULATION_NODES: u64 = 2000;

pub struct ThreatSolver<'a> {
    weights: Loaded,
    prover: Prover,
    scratch: Scratch,
    models: Models,
    stop: &'a Stop,
    nodes: u64,
}

/// Trees to simulate. They are all the prover's own, since a chain of mended ones could end at a win
/// that it would not find in a game.
#[derive(Default)]
struct Models {
    killers: Killers<KILLER_BYTES>,
    /// Those that have won since the last pass, with which a lemma begins.
    siblings: Vec<Vec<ProofStep>>,
}

impl Models {
    fn candidates(
        &self,
        position: &Position,
        reply: Option<Point>,
    ) -> impl Iterator<Item = &Vec<ProofStep>> {
        let is_apart = move |model: &&Vec<ProofStep>| model.iter().all(|it| it.point != reply);
        let siblings = self.siblings.iter().filter(is_apart).take(SIBLINGS);
        self.killers.get(position, reply).iter().chain(siblings)
    }

    fn learn(&mut self, position: &Position, reply: Option<Point>, model: Vec<ProofStep>) {
        self.killers.learn(position, reply, &model);
        if !self.siblings.contains(&model) {
            self.siblings.push(model);
        }
    }
}

impl<'a> ThreatSolver<'a> {
    /// What it gives after a `stop` means nothing.
    pub fn new(stop: &'a Stop) -> Self {
        Self {
            weights: Loaded::new(Weights::built_in()),
            prover: Prover::new(PROVER_BYTES),
            scratch: Scratch::new(DEAD_END_BYTES),
            models: Models::default(),
            stop,
            nodes: 0,
        }
    }

    /// Those since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        mem::take(&mut self.nodes)
    }

    /// The mover's win by threats after `reply`, if a known tree holds or `nodes` find one.
    pub fn threat_tree(
        &mut self,
        position: &Position,
        reply: Option<Point>,
        nodes: u64,
    ) -> Option<ThreatTree> {
        let mut models = mem::take(&mut self.models);
        if reply.is_none() {
            models.siblings.clear();
        }
        let won = self.prove(position, |attempt| {
            let simulated = attempt.within(SIMULATION_NODES, |attempt| {
                let simulate =
                    |it: &Vec<_>| Some((ThreatTree::like(attempt, position, it)?, it.clone()));
                models.candidates(position, reply).find_map(simulate)
            });
            let is_enough = simulated.is_some() && !models.killers.count_win(position, reply);
            let found = (!is_enough).then(|| by_prover(attempt, position, nodes)).flatten();
            let found = found.map(|tree| (tree.clone(), tree.steps));
            simulated.into_iter().chain(found).min_by_key(|(tree, _)| tree.steps.len())
        });
        self.models = models;
        let (tree, model) = won?;
        self.models.learn(position, reply, model);
        Some(tree)
    }

    /// The mover's win by threats, if `model` leads to one.
    pub fn simulate(&mut self, position: &Position, model: &[ProofStep]) -> Option<ThreatTree> {
        let simulate = |attempt: &mut Attempt| ThreatTree::like(attempt, position, model);
        self.prove(position, |attempt| attempt.within(SIMULATION_NODES, simulate))
    }

    /// Each of the mover's `points` with the network's score for it.
    pub fn rate(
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

fn by_prover(attempt: &mut Attempt, position: &Position, nodes: u64) -> Option<ThreatTree> {
    let (Status::Proved(_), _) = attempt.within(nodes, |it| it.settle()) else { return None };
    attempt.within(SPELLING_OUT * nodes, |it| ThreatTree::of(it, position))
}
