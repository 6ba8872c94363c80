//! Goes through the replies to one attack, and writes its lemma.

use std::cmp::Reverse;

use super::{threat_tree::ThreatTree, worker::Worker};
use crate::{
    game::{Point, Position, Verdict},
    proof::{Points, Referee, Replies, Step, stones_never_harm},
};

/// The prover's nodes for a reply. A brain that follows the proof has to find these wins again, so
/// they are a small part of what it searches in a tenth of a second.
const REPLY_NODES: u64 = 8000;
/// The win after a pass spares most of the replies, and is worth more.
const PASS_NODES: u64 = 12_000;

/// An attack that wins if the positions after its hard replies are won.
pub struct Expansion {
    pub hard: Vec<Point>,
    /// The most moves of both sides up to the five, against the other replies.
    pub plies: u32,
    /// The lemma, from the step that stands for its start.
    pub steps: Vec<Step>,
}

impl Expansion {
    /// `None` if `first` is forbidden or loses at once. The prover is not asked about the replies in
    /// `known`, which have lemmas anyway.
    pub fn of(
        worker: &mut Worker,
        position: &Position,
        first: Point,
        known: Points,
    ) -> Option<Self> {
        let steps = vec![Step::new(None), Step::new(Some(first))];
        let (mut expansion, mut after) =
            (Self { hard: Vec::new(), plies: 1, steps }, position.clone());
        match after.play(first).ok()? {
            Verdict::Wins => {}
            Verdict::Legal => expansion.answer_replies(worker, &after, first, known)?,
            Verdict::Forbidden(_) => return None,
        }
        let length = expansion.steps.len() as u32;
        (expansion.steps[0].length, expansion.steps[1].length) = (length, length - 1);
        Some(expansion)
    }

    fn answer_replies(
        &mut self,
        worker: &mut Worker,
        position: &Position,
        first: Point,
        known: Points,
    ) -> Option<()> {
        let mut passed = position.clone();
        passed.set_to_move(!position.to_move());
        let mut replies = Replies::new(&mut Referee::new(&passed), first).ok()?;
        self.plies = 3;
        if !replies.faces_four
            && let Some(tree) = worker.threat_tree(&passed, PASS_NODES)
        {
            replies.cover(&tree.zone);
            self.add(Step::new(None), tree);
        }

        // The answers to strong replies differ most from each other, so their zones overlap least.
        let is_legal = |&point: &Point| position.judge(point) == Ok(Verdict::Legal);
        let mut rated = worker.rate(position, replies.open().iter().filter(is_legal));
        rated.sort_by_key(|&(_, score)| Reverse(score));
        for &(reply, _) in &rated {
            let mut after = position.clone();
            after.play(reply).ok()?;
            if replies.open().contains(reply)
                && !known.contains(reply)
                && let Some(tree) = worker.threat_tree(&after, REPLY_NODES)
            {
                replies.answer(reply, &tree.zone);
                let covers = stones_never_harm(position.rule()) && replies.cover(&tree.zone);
                self.add(Step { covers, ..Step::new(Some(reply)) }, tree);
            }
        }
        self.hard.extend(rated.iter().map(|it| it.0).filter(|&it| replies.open().contains(it)));
        self.steps.extend(self.hard.iter().map(|&it| Step { seen: true, ..Step::new(Some(it)) }));
        Some(())
    }

    fn add(&mut self, reply: Step, tree: ThreatTree) {
        self.plies = self.plies.max(2 + tree.plies);
        self.steps.push(Step { length: 1 + tree.steps.len() as u32, ..reply });
        self.steps.extend(tree.steps);
    }
}
