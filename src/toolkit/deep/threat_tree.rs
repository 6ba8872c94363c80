//! Spells out a win by threats as steps of a proof. The verifier's zones tell which defences have to
//! be listed.
//!
//! The attacks come from the prover, or by Kawano's simulation from a *model*, the tree of a like
//! position. Then the prover is asked only where that tree has no answer or a wrong one.

use ahash::AHashMap;

use crate::{
    engine::{
        patterns::Cell,
        prover::{Attempt, Status},
        threats::VcfResult,
    },
    game::{Bitboards, Point, Position, Verdict},
    proof::{ProofStep, Referee, Replies, Subproof, Zone},
};

/// A win that takes more is better proved from a move that the search has chosen.
const MAX_STEPS: usize = 10_000;
/// A win by fours has the smallest tree, so each position gets a look for one.
const FOURS_NODES: u64 = 100;
/// What a simulation may spend on one gap. If that is too little, the flaw is likely to lie higher up.
const GAP_NODES: u64 = 400;

#[derive(Clone)]
pub struct ThreatTree {
    /// From the attacker's first move.
    pub steps: Vec<ProofStep>,
    pub zone: Zone,
    /// The most moves of both sides up to the five.
    pub plies: u32,
}

impl ThreatTree {
    /// Of the win that `attempt` has just proved in `position`. `None` if it is too large, or if
    /// the pause comes.
    pub fn of(attempt: &mut Attempt, position: &Position) -> Option<Self> {
        Writer::new(attempt, u64::MAX).write(position, None)
    }

    /// A win in `position` that starts as `model` does, and keeps to it as far as it can.
    pub fn like(attempt: &mut Attempt, position: &Position, model: &[ProofStep]) -> Option<Self> {
        Writer::new(attempt, GAP_NODES).write(position, Some(Subproof(model)))
    }
}

/// How the attacker goes on.
#[derive(Clone, Copy)]
enum Continuation<'a> {
    Threats,
    /// By these, or if there are none by others.
    Fours(&'a [Cell]),
}

struct Writer<'w, 'a, 'n> {
    attempt: &'w mut Attempt<'a, 'n>,
    /// For each question to the prover.
    nodes: u64,
    /// The moves so far. The prover's board has only the first `played`, since it is seldom needed.
    path: Vec<Option<Point>>,
    played: usize,
    steps: Vec<ProofStep>,
    /// Each with the place of its first step.
    proved: AHashMap<Bitboards, (Zone, usize)>,
    last_stone: u32,
}

impl<'w, 'a, 'n> Writer<'w, 'a, 'n> {
    fn new(attempt: &'w mut Attempt<'a, 'n>, nodes: u64) -> Self {
        let (path, steps, proved) = Default::default();
        Self { attempt, nodes, path, played: 0, steps, proved, last_stone: 0 }
    }

    fn write(mut self, position: &Position, model: Option<Subproof>) -> Option<ThreatTree> {
        let (referee, means) = (&mut Referee::new(position), Continuation::Threats);
        let zone = match model {
            Some(model) => self.attack_on(referee, model.point()?, means, Some(model)),
            None => self.attack(referee, means, None),
        }?;
        let plies = 2 * (self.last_stone - referee.attacking_stones()) - 1;
        Some(ThreatTree { steps: self.steps, zone, plies })
    }

    /// `hint` is an attack to try first, and a model for the defences against it.
    fn attack(
        &mut self,
        referee: &mut Referee,
        means: Continuation,
        hint: Option<(Point, Subproof)>,
    ) -> Option<Zone> {
        if let Some(&(zone, _)) = self.proved.get(&referee.stones()) {
            self.steps.last_mut().expect("a defence led here").seen = true;
            return Some(zone);
        }
        let (start, last_stone) = (self.steps.len(), self.last_stone);
        let simulated =
            hint.and_then(|(point, model)| self.attack_on(referee, point, means, Some(model)));
        let zone = simulated.or_else(|| {
            if self.steps.len() > start {
                self.steps.truncate(start);
                self.proved.retain(|_, &mut (_, at)| at < start);
                self.last_stone = last_stone;
            }
            self.attack_anew(referee, means)
        })?;
        self.proved.insert(referee.stones(), (zone, start));
        Some(zone)
    }

    fn attack_anew(&mut self, referee: &mut Referee, means: Continuation) -> Option<Zone> {
        let found;
        let plan = match means {
            Continuation::Fours(plan @ [_, ..]) => plan,
            _ => {
                let is_choice = matches!(means, Continuation::Threats);
                found = self.fours(if is_choice { FOURS_NODES } else { self.nodes });
                &found
            }
        };
        let (cell, means) = match (plan.split_first(), means) {
            (Some((&four, rest)), _) => (four, Continuation::Fours(rest)),
            (None, Continuation::Threats) => (self.threat()?, means),
            (None, Continuation::Fours(_)) => return None,
        };
        self.attack_on(referee, cell.point(), means, None)
    }

    fn attack_on(
        &mut self,
        referee: &mut Referee,
        point: Point,
        means: Continuation,
        model: Option<Subproof>,
    ) -> Option<Zone> {
        let attacker = referee.attacker;
        match referee.judge(point, attacker)? {
            Verdict::Wins => {
                self.last_stone = self.last_stone.max(referee.attacking_stones() + 1);
                self.steps.push(ProofStep::new(Some(point)));
                Some(Zone::of_five(referee, point))
            }
            Verdict::Legal => {
                let defend = |writer: &mut Self| {
                    referee.with(point, attacker, |it| writer.defend(it, point, means, model))
                };
                Some(self.branch(Some(point), defend)?.before_attack(referee, point))
            }
            Verdict::Forbidden(_) => None,
        }
    }

    fn defend(
        &mut self,
        referee: &mut Referee,
        stone: Point,
        means: Continuation,
        model: Option<Subproof>,
    ) -> Option<Zone> {
        let (defender, mut replies) = (!referee.attacker, Replies::new(referee, stone).ok()?);
        let last_stone = referee.attacking_stones() + u32::from(replies.faces_four);
        self.last_stone = self.last_stone.max(last_stone);
        let answer_to = |reply| {
            let attack = model?.after(reply)?.next().next()?;
            Some((attack.point()?, attack))
        };
        if !replies.faces_four {
            // A model's four may be none here.
            let Continuation::Threats = means else { return None };
            let (fours, hint) = (Continuation::Fours(&[]), answer_to(None));
            replies.cover(&self.branch(None, |writer| writer.attack(referee, fours, hint))?);
        }
        // The fours that were planned follow the only block.
        let means = match means {
            Continuation::Fours(_) if replies.open().count() > 1 => Continuation::Fours(&[]),
            means => means,
        };
        for point in replies.open().iter() {
            if referee.judge(point, defender) == Some(Verdict::Legal) {
                // A counter-four that the model lacks mostly just delays: after the block, all is as before.
                let block = |referee: &mut Referee| {
                    let model = model?;
                    Some((*referee.fives(point, defender).first()?, model))
                };
                let attack = |writer: &mut Self| {
                    referee.with(point, defender, |it| {
                        let hint = answer_to(Some(point)).or_else(|| block(it));
                        writer.attack(it, means, hint)
                    })
                };
                replies.answer(point, &self.branch(Some(point), attack)?);
            }
        }
        replies.close(referee).ok()
    }

    /// Makes a move or a pass, and adds its step and those that `follow` adds.
    fn branch(
        &mut self,
        point: Option<Point>,
        follow: impl FnOnce(&mut Self) -> Option<Zone>,
    ) -> Option<Zone> {
        let at = self.steps.len();
        if at >= MAX_STEPS {
            return None;
        }
        self.path.push(point);
        self.steps.push(ProofStep::new(point));
        let zone = follow(self);
        self.steps[at].length = (self.steps.len() - at) as u32;
        self.path.pop();
        if self.played > self.path.len() {
            self.played -= 1;
            if point.is_some() { self.attempt.board.undo() } else { self.attempt.board.pass() }
        }
        zone
    }

    /// Brings the prover's board to the present position.
    fn catch_up(&mut self) {
        let Attempt { board, evaluator, .. } = &mut *self.attempt;
        for at in self.played..self.path.len() {
            // The network cannot follow a pass, and only fours come after one.
            if !self.path[..=at].contains(&None) {
                evaluator.update(board);
            }
            match self.path[at] {
                Some(point) => board.play(point.into()),
                None => board.pass(),
            }
        }
        self.played = self.path.len();
    }

    /// The attacker's moves in a win by fours, if `nodes` find one.
    fn fours(&mut self, nodes: u64) -> Vec<Cell> {
        self.catch_up();
        self.attempt.within(nodes, |Attempt { scratch, board, pause, .. }| {
            match scratch.fours.search(board, pause) {
                VcfResult::Win(_) => scratch.fours.plan().to_vec(),
                VcfResult::Nothing | VcfResult::Unsettled => Vec::new(),
            }
        })
    }

    fn threat(&mut self) -> Option<Cell> {
        self.catch_up();
        let (status, first) = self.attempt.within(self.nodes, |it| it.settle());
        first.filter(|_| matches!(status, Status::Proved(_)))
    }
}
