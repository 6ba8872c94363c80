//! Goes through the replies to one attack, and writes its lemma.

use std::cmp::Reverse;

use super::{threat_solver::ThreatSolver, threat_tree::ThreatTree};
use crate::{
    game::{Point, Position, Verdict},
    proof::{Points, ProofStep, Referee, Replies, stones_never_harm},
};

/// The prover's nodes for a reply. A brain that follows the proof has to find these wins again, so
/// they are a small part of what it searches in a tenth of a second.
const REPLY_NODES: u64 = 8000;
/// For a reply that an earlier run has answered, by luck or by another tree. A new lemma costs more.
const RETRY_NODES: u64 = 100_000;
/// The win after a pass spares most of the replies, and is worth more.
const PASS_NODES: u64 = 12_000;
/// A further pass may be a tree more, so it must spare this many.
const LEAST_SPARED: u32 = 2;

/// What becomes of the replies that the prover does not answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HardReplies {
    /// The first one ends the expansion.
    Refused,
    /// They are left to other lemmas. The prover is not asked about those that are `known` to have one.
    Cited { known: Points },
    /// The same, in a lemma that has been proved before. So the others are worth a second try.
    AsBefore { known: Points },
}

impl HardReplies {
    pub fn known(self) -> Points {
        match self {
            Self::Refused => Points::default(),
            Self::Cited { known } | Self::AsBefore { known } => known,
        }
    }
}

/// An attack that wins if the positions after its hard replies are won.
pub struct Expansion {
    /// `None` is a pass.
    pub hard: Vec<Option<Point>>,
    /// The most moves of both sides up to the five, against the other replies.
    pub plies: u32,
    /// The lemma, from the step that stands for its start.
    pub steps: Vec<ProofStep>,
}

/// The solver plays only on empty points.
pub fn after(position: &Position, reply: Option<Point>) -> Position {
    position.after(reply).expect("the point is empty")
}

impl Expansion {
    /// `None` if `first` is forbidden or loses at once, or if a hard reply is refused.
    pub fn of(
        solver: &mut ThreatSolver,
        position: &Position,
        first: Point,
        hard: HardReplies,
    ) -> Option<Self> {
        let steps = vec![ProofStep::new(None), ProofStep::new(Some(first))];
        let mut expansion = Self { hard: Vec::new(), plies: 1, steps };
        match position.judge(first).ok()? {
            Verdict::Wins => {}
            Verdict::Legal => {
                expansion.answer_replies(solver, &after(position, Some(first)), first, hard)?
            }
            Verdict::Forbidden(_) => return None,
        }
        let length = expansion.steps.len() as u32;
        (expansion.steps[0].length, expansion.steps[1].length) = (length, length - 1);
        Some(expansion)
    }

    fn answer_replies(
        &mut self,
        solver: &mut ThreatSolver,
        position: &Position,
        first: Point,
        hard: HardReplies,
    ) -> Option<()> {
        let (passed, rule) = (after(position, None), position.rule());
        let mut replies = Replies::new(&mut Referee::new(&passed), first).ok()?;
        self.plies = 3;
        if !replies.faces_four {
            match solver.threat_tree(&passed, None, PASS_NODES) {
                Some(tree) => self.add_pass(&mut replies, tree),
                None if hard == HardReplies::Refused => return None,
                None => {}
            }
        }

        // The answers to strong replies differ most from each other, so their zones overlap least.
        let is_legal = |&point: &Point| position.judge(point) == Ok(Verdict::Legal);
        let mut rated = solver.rate(position, replies.open().iter().filter(is_legal));
        rated.sort_by_key(|&(_, score)| Reverse(score));
        let retry = matches!(hard, HardReplies::AsBefore { .. }).then_some(RETRY_NODES);
        for nodes in [REPLY_NODES].into_iter().chain(retry) {
            for &(reply, _) in rated.iter().filter(|it| !hard.known().contains(it.0)) {
                if replies.open().contains(reply) {
                    self.answer(solver, position, &mut replies, reply, nodes);
                }
                if hard == HardReplies::Refused && replies.open().contains(reply) {
                    return None;
                }
            }
        }
        let open = rated.iter().map(|it| it.0).filter(|&it| replies.open().contains(it));
        let pass = (rule.allows_passing() && !replies.answers_pass).then_some(None);
        self.hard.extend(open.map(Some).chain(pass));
        self.steps
            .extend(self.hard.iter().map(|&it| ProofStep { seen: true, ..ProofStep::new(it) }));
        Some(())
    }

    /// Leaves `reply` open if `nodes` find no win.
    fn answer(
        &mut self,
        solver: &mut ThreatSolver,
        position: &Position,
        replies: &mut Replies,
        reply: Point,
        nodes: u64,
    ) {
        let (step, is_harmless) = (ProofStep::new(Some(reply)), stones_never_harm(position.rule()));
        let Some(tree) = solver.threat_tree(&after(position, step.point), step.point, nodes) else {
            return;
        };
        // Where a stone can harm its owner, the win may rest on the reply. So it answers others
        // only if it is proved again without that stone.
        if !is_harmless
            && spares_enough(replies, &tree, reply)
            && let Some(pass) = solver.simulate(&after(position, None), &tree.steps)
            && spares_enough(replies, &pass, reply)
        {
            self.add_pass(replies, pass);
        }
        if replies.open().contains(reply) {
            replies.answer(reply, &tree.zone);
            let covers = is_harmless && replies.cover(&tree.zone);
            self.add(ProofStep { covers, ..step }, tree);
        }
    }

    fn add_pass(&mut self, replies: &mut Replies, tree: ThreatTree) {
        replies.cover(&tree.zone);
        replies.answers_pass = true;
        self.add(ProofStep::new(None), tree);
    }

    fn add(&mut self, reply: ProofStep, tree: ThreatTree) {
        self.plies = self.plies.max(2 + tree.plies);
        self.steps.push(ProofStep { length: 1 + tree.steps.len() as u32, ..reply });
        self.steps.extend(tree.steps);
    }
}

fn spares_enough(replies: &Replies, tree: &ThreatTree, reply: Point) -> bool {
    let mut spared = replies.open() & !tree.zone.inner();
    spared.remove(reply);
    spared.count() >= LEAST_SPARED
}
