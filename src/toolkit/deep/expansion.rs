//! Goes through the replies to one attack, and writes its lemma.

use std::cmp::Reverse;

use super::threat_tree::ThreatTree;
use crate::{
    game::{Point, Position, Verdict},
    proof::{Points, ProofStep, Referee, Replies, stones_never_harm},
};

/// The prover's nodes for a reply. A brain that follows the proof has to find these wins again, so
/// they are a small part of what it searches in a tenth of a second.
const REPLY_NODES: u64 = 8000;
/// The win after a pass spares most of the replies, and is worth more.
const PASS_NODES: u64 = 12_000;

/// What an expansion asks of the prover and the network.
pub trait ReplySolver {
    /// The mover's win by threats, if `nodes` find one.
    fn threat_tree(&mut self, position: &Position, nodes: u64) -> Option<ThreatTree>;

    /// Each of the mover's `points` with the network's score for it.
    fn rate(
        &mut self,
        position: &Position,
        points: impl Iterator<Item = Point>,
    ) -> Vec<(Point, i32)>;
}

/// An attack that wins if the positions after its hard replies are won.
pub struct Expansion {
    pub hard: Vec<Point>,
    /// The most moves of both sides up to the five, against the other replies.
    pub plies: u32,
    /// The lemma, from the step that stands for its start.
    pub steps: Vec<ProofStep>,
}

impl Expansion {
    /// `None` if `first` is forbidden or loses at once. The prover is not asked about the replies in
    /// `known`, which have lemmas anyway.
    pub fn of(
        solver: &mut impl ReplySolver,
        position: &Position,
        first: Point,
        known: Points,
    ) -> Option<Self> {
        let steps = vec![ProofStep::new(None), ProofStep::new(Some(first))];
        let (mut expansion, mut after) =
            (Self { hard: Vec::new(), plies: 1, steps }, position.clone());
        match after.play(first).ok()? {
            Verdict::Wins => {}
            Verdict::Legal => expansion.answer_replies(solver, &after, first, known)?,
            Verdict::Forbidden(_) => return None,
        }
        let length = expansion.steps.len() as u32;
        (expansion.steps[0].length, expansion.steps[1].length) = (length, length - 1);
        Some(expansion)
    }

    fn answer_replies(
        &mut self,
        solver: &mut impl ReplySolver,
        position: &Position,
        first: Point,
        known: Points,
    ) -> Option<()> {
        let mut passed = position.clone();
        passed.set_to_move(!position.to_move());
        let mut replies = Replies::new(&mut Referee::new(&passed), first).ok()?;
        self.plies = 3;
        if !replies.faces_four
            && let Some(tree) = solver.threat_tree(&passed, PASS_NODES)
        {
            replies.cover(&tree.zone);
            self.add(ProofStep::new(None), tree);
        }

        // The answers to strong replies differ most from each other, so their zones overlap least.
        let is_legal = |&point: &Point| position.judge(point) == Ok(Verdict::Legal);
        let mut rated = solver.rate(position, replies.open().iter().filter(is_legal));
        rated.sort_by_key(|&(_, score)| Reverse(score));
        for &(reply, _) in &rated {
            let mut after = position.clone();
            after.play(reply).ok()?;
            if replies.open().contains(reply)
                && !known.contains(reply)
                && let Some(tree) = solver.threat_tree(&after, REPLY_NODES)
            {
                replies.answer(reply, &tree.zone);
                let covers = stones_never_harm(position.rule()) && replies.cover(&tree.zone);
                self.add(ProofStep { covers, ..ProofStep::new(Some(reply)) }, tree);
            }
        }
        self.hard.extend(rated.iter().map(|it| it.0).filter(|&it| replies.open().contains(it)));
        self.steps.extend(
            self.hard.iter().map(|&it| ProofStep { seen: true, ..ProofStep::new(Some(it)) }),
        );
        Some(())
    }

    fn add(&mut self, reply: ProofStep, tree: ThreatTree) {
        self.plies = self.plies.max(2 + tree.plies);
        self.steps.push(ProofStep { length: 1 + tree.steps.len() as u32, ..reply });
        self.steps.extend(tree.steps);
    }
}
