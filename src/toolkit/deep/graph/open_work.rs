//! Takes the unfinished work to the book and back, so that a long run can be made in pieces.

use std::mem;

use anyhow::Result;

use super::{ADVISED, Attack, LemmaGraph, LemmaNode, ROOT, Resistance};
use crate::toolkit::book::OpenLemma;

/// A book's word on a failure is not taken: such an attack is merely tried last.
const MAX_COST: f64 = 1e30;

impl LemmaGraph<'_> {
    /// Writes what has changed since the last call. Once the question is settled, nothing is open.
    pub fn keep_open_work(&mut self) -> Result<()> {
        let Some(book) = self.known_wins.book else { return Ok(()) };
        let (is_over, mut changed) = (self.is_settled(), Vec::new());
        for (id, node) in self.nodes.iter_mut().enumerate() {
            // The root's costs are not the position's if the question leaves something out.
            if (mem::take(&mut node.is_changed) || is_over) && !(id == ROOT && self.is_narrowed) {
                changed.push(id);
            }
        }
        if changed.is_empty() {
            return Ok(());
        }
        let lemmas = changed.into_iter().map(|id| &self.nodes[id]).map(|node| {
            let attack =
                |at: usize| (node.attacks[at].first, self.attack_cost(node, at).min(MAX_COST));
            let attacks = (0..node.attacks.len()).map(attack).collect();
            let lemma = OpenLemma { cost: node.cost.min(MAX_COST), attacks };
            (&node.position, (node.win.is_none() && !is_over).then_some(lemma))
        });
        book.keep_open_lemmas(lemmas)
    }
}

impl LemmaNode {
    pub(super) fn resume(&mut self, OpenLemma { cost, attacks }: OpenLemma) {
        // A cost of zero would be a win.
        let usable = |cost: f64| cost.clamp(ADVISED, MAX_COST);
        let cheapest = (0..attacks.len()).min_by(|&a, &b| attacks[a].1.total_cmp(&attacks[b].1));
        let attack =
            |(first, cost)| Attack::new(first, Resistance::Unexpanded { cost: usable(cost) });
        (self.cost, self.chosen) = (usable(cost), cheapest.unwrap_or(0));
        (self.attacks, self.is_changed) = (attacks.into_iter().map(attack).collect(), false);
    }
}
