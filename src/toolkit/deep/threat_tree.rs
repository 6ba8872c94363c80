//! Spells out a win by threats as steps of a proof. The prover picks the attacks, and the verifier's
//! zones tell which defences have to be listed.

use ahash::AHashMap;

use crate::{
    engine::{
        patterns::Cell,
        prover::{Attempt, Status},
        threats::VcfResult,
    },
    game::{Bitboards, Point, Position, Verdict},
    proof::{ProofStep, Referee, Replies, Zone},
};

/// A win that takes more is better proved from a move that the search has chosen.
const MAX_STEPS: usize = 10_000;
/// A win by fours has the smallest tree, so each position gets a look for one.
const FOURS_NODES: u64 = 100;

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
        let mut referee = Referee::new(position);
        let (steps, proved) = Default::default();
        let mut writer = Writer { attempt, steps, proved, last_stone: 0 };
        let zone = writer.attack(&mut referee, Continuation::Threats)?;
        let plies = 2 * (writer.last_stone - referee.attacking_stones()) - 1;
        Some(Self { steps: writer.steps, zone, plies })
    }
}

/// How the attacker goes on.
#[derive(Clone, Copy)]
enum Continuation<'a> {
    Threats,
    /// By these, or if there are none by others. The network is not kept up to date meanwhile.
    Fours(&'a [Cell]),
}

struct Writer<'w, 'a, 'n> {
    attempt: &'w mut Attempt<'a, 'n>,
    steps: Vec<ProofStep>,
    proved: AHashMap<Bitboards, Zone>,
    last_stone: u32,
}

impl Writer<'_, '_, '_> {
    fn attack(&mut self, referee: &mut Referee, means: Continuation) -> Option<Zone> {
        if let Some(&zone) = self.proved.get(&referee.stones()) {
            self.steps.last_mut().expect("a defence led here").seen = true;
            return Some(zone);
        }
        let found;
        let (cell, means) = match means {
            Continuation::Fours([four, rest @ ..]) => (*four, Continuation::Fours(rest)),
            _ => {
                found = self.fours(if let Continuation::Threats = means {
                    FOURS_NODES
                } else {
                    u64::MAX
                });
                match (found.split_first(), means) {
                    (Some((&four, rest)), _) => (four, Continuation::Fours(rest)),
                    (None, Continuation::Threats) => (self.threat()?, means),
                    (None, Continuation::Fours(_)) => return None,
                }
            }
        };
        let (point, attacker) = (cell.point(), referee.attacker);
        let zone = if referee.judge(point, attacker)? == Verdict::Wins {
            self.last_stone = self.last_stone.max(referee.attacking_stones() + 1);
            self.steps.push(ProofStep::new(Some(point)));
            Zone::of_five(referee, point)
        } else {
            let defend = |writer: &mut Self| {
                referee.with(point, attacker, |referee| writer.defend(referee, point, means))
            };
            self.branch(Some(point), means, defend)?.before_attack(referee, point)
        };
        self.proved.insert(referee.stones(), zone);
        Some(zone)
    }

    fn defend(&mut self, referee: &mut Referee, stone: Point, means: Continuation) -> Option<Zone> {
        let (defender, mut replies) = (!referee.attacker, Replies::new(referee, stone).ok()?);
        let last_stone = referee.attacking_stones() + u32::from(replies.faces_four);
        self.last_stone = self.last_stone.max(last_stone);
        if !replies.faces_four {
            let fours = Continuation::Fours(&[]);
            replies.cover(&self.branch(None, fours, |writer| writer.attack(referee, fours))?);
        }
        // The fours that were planned follow the only block.
        let means = match means {
            Continuation::Fours(_) if replies.open().count() > 1 => Continuation::Fours(&[]),
            means => means,
        };
        for point in replies.open().iter() {
            if referee.judge(point, defender) == Some(Verdict::Legal) {
                let attack = |writer: &mut Self| {
                    referee.with(point, defender, |referee| writer.attack(referee, means))
                };
                replies.answer(point, &self.branch(Some(point), means, attack)?);
            }
        }
        replies.close(referee).ok()
    }

    /// Makes a move or a pass, and adds its step and those that `follow` adds.
    fn branch(
        &mut self,
        point: Option<Point>,
        means: Continuation,
        follow: impl FnOnce(&mut Self) -> Option<Zone>,
    ) -> Option<Zone> {
        let (at, Attempt { board, evaluator, .. }) = (self.steps.len(), &mut *self.attempt);
        if at >= MAX_STEPS {
            return None;
        } else if let Continuation::Threats = means {
            evaluator.update(board);
        }
        match point {
            Some(point) => board.play(point.into()),
            None => board.pass(),
        }
        self.steps.push(ProofStep::new(point));
        let zone = follow(self);
        self.steps[at].length = (self.steps.len() - at) as u32;
        match point {
            Some(_) => self.attempt.board.undo(),
            None => self.attempt.board.pass(),
        }
        zone
    }

    /// The attacker's moves in a win by fours, if `nodes` find one.
    fn fours(&mut self, nodes: u64) -> Vec<Cell> {
        self.attempt.within(nodes, |Attempt { scratch, board, pause, .. }| {
            match scratch.fours.search(board, pause) {
                VcfResult::Win(_) => scratch.fours.plan().to_vec(),
                VcfResult::Nothing | VcfResult::Unsettled => Vec::new(),
            }
        })
    }

    fn threat(&mut self) -> Option<Cell> {
        let (status, first) = self.attempt.settle();
        first.filter(|_| matches!(status, Status::Proved(_)))
    }
}
