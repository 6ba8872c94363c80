//! What the graph has come to.

use std::cmp::Reverse;

use ahash::AHashSet;

use super::{Id, LemmaGraph, LemmaNode, ROOT};
use crate::{
    game::Point,
    toolkit::deep::{DeepAnswer, Remainder, known_wins::KnownWin, spool::Place},
};

impl LemmaGraph<'_> {
    /// The root and all that its chosen attacks lead to, as far as `follows` allows.
    fn reached(&self, follows: impl Fn(&LemmaNode) -> bool) -> Vec<&LemmaNode> {
        let (mut reached, mut visited, mut waiting) = (Vec::new(), AHashSet::new(), vec![ROOT]);
        while let Some(id) = waiting.pop() {
            let node = &self.nodes[id];
            if follows(node) && visited.insert(id) {
                reached.push(node);
                waiting.extend(node.hard_replies().iter().rev().map(|&(_, next)| next));
            }
        }
        reached
    }

    /// How many lemmas were proved, and how many are open.
    pub fn counts(&self) -> [u64; 2] {
        [self.proved, self.reached(|node| !node.is_settled()).len() as u64]
    }

    /// Those of the root's win, its own first.
    pub fn lemmas(&self) -> Vec<Place> {
        self.reached(|_| true).iter().map(|node| node.attacks[node.chosen].lemma.clone()).collect()
    }

    pub fn verdict(&self) -> DeepAnswer {
        match self.nodes[ROOT].win {
            Some(_) if self.is_partial => DeepAnswer::ShareWon,
            Some(KnownWin { plies, .. }) => DeepAnswer::Win { line: self.longest_line(), plies },
            None if self.is_settled() => DeepAnswer::NoWin,
            None => DeepAnswer::Unknown,
        }
    }

    /// Of the root's best attack so far, unless the root is settled.
    pub fn remainder(&self) -> Option<Remainder> {
        let root = Some(&self.nodes[ROOT]).filter(|root| !root.is_settled())?;
        let open = root.hard_replies().iter().filter(|&&(_, id)| !self.nodes[id].is_settled());
        let mut replies =
            Vec::from_iter(open.map(|&(reply, id)| (reply, self.nodes[id].cost.ceil() as u64)));
        replies.sort_by_key(|&(_, lemmas)| Reverse(lemmas));
        let first = root.attacks.get(root.chosen)?.first;
        (!replies.is_empty()).then_some(Remainder { first, replies })
    }

    /// It ends before a pass, or where a node holds a mirror image of the position.
    fn longest_line(&self) -> Vec<Point> {
        let (mut line, mut node) = (Vec::new(), &self.nodes[ROOT]);
        while let Some(win) = node.win {
            line.push(win.first);
            let plies = |id: Id| self.nodes[id].win.and_then(|win| win.plies);
            let longest = node.hard_replies().iter().rev().max_by_key(|&&(_, id)| plies(id));
            let Some(&(Some(reply), id)) = longest else { break };
            let (mut after, next) = (node.position.clone(), &self.nodes[id]);
            let is_same = after.play_all(&[win.first, reply]).is_ok()
                && after.points().all(|it| after.colour_at(it) == next.position.colour_at(it));
            if !is_same {
                break;
            }
            line.push(reply);
            node = next;
        }
        line
    }
}
