//! The selectivity: which positions and moves get less than the full depth.
//!
//! A margin that is safe in a calm position is far too narrow in a sharp one, and the network can tell
//! them apart. So margins are scaled by the uncertainty that could prove them wrong.

use super::{
    Score, Tuning,
    depth::Depth,
    moves::Pick,
    node::{Node, NodeType},
    searcher::StaticEval,
};
use crate::engine::{
    nnue::{Evaluation, features::USUAL_UNCERTAINTY},
    patterns::Threat,
};

const MAX_BEHIND: i32 = 400;
/// The most that counts for the widest gap: above alpha, below it, and of the two uncertainties together.
const GAP_AHEAD: i32 = 100;
const GAP_BEHIND: i32 = 200;
const GAP_UNCERTAINTY: i32 = 800;

/// The limits of late move pruning in one node.
#[derive(Clone, Copy)]
pub struct Lmp {
    move_count: i32,
    /// How far the second move's score may trail the best. Below zero, there is no second move.
    pub widest_gap: i32,
    gap_tried: i32,
}

impl Lmp {
    /// The widest gap for the move after `tried` others, or `None` if no move could be within it. Each
    /// move that fails makes it likelier that all will.
    #[inline]
    pub fn widest_gap_after(self, tried: usize) -> Option<i32> {
        let gap = self.widest_gap - self.gap_tried * log2(tried as i32) / 16;
        ((tried as i32) < self.move_count && gap >= 0).then_some(gap)
    }
}

impl Tuning {
    /// `amount` holds for a usual uncertainty.
    #[inline]
    fn scaled(&self, amount: i32, uncertainty: i32) -> i32 {
        self.scaled_from(self.uncertainty_floor, amount, uncertainty)
    }

    #[inline]
    fn scaled_from(&self, floor: i32, amount: i32, uncertainty: i32) -> i32 {
        amount * (uncertainty.min(self.max_uncertainty) + floor) / USUAL_UNCERTAINTY
    }

    /// The other way round: what `amount` would be at a usual uncertainty.
    #[inline]
    fn unscaled(&self, amount: i32, uncertainty: i32) -> i32 {
        amount * 100 / self.scaled(100, uncertainty).max(1)
    }

    /// What counts of the correction history. It is learnt from calm and sharp positions alike.
    #[inline]
    pub(super) fn correction(&self, learnt: i32, evaluation: Evaluation) -> i32 {
        let uncertainty = ((evaluation.downside() + evaluation.upside()) / 2)
            .min(self.correction_max_uncertainty);
        self.scaled(learnt * self.correction_weight, uncertainty) / 100
    }

    /// How far below zero the depth may go. The value is least to be trusted under an open three, and
    /// where an attack may well reach beta.
    #[inline]
    pub(super) fn horizon(
        &self,
        node: &Node,
        value: Score,
        upside: i32,
        threatened: bool,
    ) -> Depth {
        let reach = if value < node.beta {
            upside.min(self.max_uncertainty) - (node.beta - value)
        } else {
            0
        };
        let for_defence = if threatened { self.leaf_defence } else { 0 };
        Depth(-(reach * self.leaf_upside / 100).max(for_defence))
    }

    /// Reverse futility pruning (RFP): the value is so far above beta that searching is unlikely
    /// to bring it down.
    #[inline]
    pub(super) fn rfp_prunes(
        &self,
        node: &Node,
        value: Score,
        downside: i32,
        defending: bool,
    ) -> bool {
        let usual = self.rfp_base
            + node.depth.times(self.rfp_per_ply)
            + node.depth.times(node.depth.times(self.rfp_square)) / 10;
        let margin = self.scaled_from(self.rfp_floor, usual, downside)
            + if defending { self.rfp_defending } else { 0 };
        // Against a lost beta the question is how fast we lose, which the value cannot tell.
        value - margin >= node.beta && !node.beta.is_loss()
    }

    /// The score of a position that RFP ends. It was picked for a high value, which is therefore
    /// likely to be too high.
    #[inline]
    pub(super) fn rfp_score(&self, node: &Node, value: Score) -> Score {
        value - (value - node.beta) * self.rfp_blend / 100
    }

    /// Razoring: the value is so far below alpha that only a win by fours is worth looking for.
    #[inline]
    pub(super) fn razors(&self, node: &Node, value: Score, upside: i32) -> bool {
        value + self.scaled(self.razor_base + node.depth.times(self.razor_per_ply), upside)
            <= node.alpha
            && !node.alpha.is_win()
    }

    /// Late move pruning (LMP): which moves are tried, unless all of them lose.
    #[inline]
    pub(super) fn lmp(&self, node: &Node, eval: StaticEval, defending: bool) -> Lmp {
        let by_kind = if node.kind == NodeType::Pv { self.lmp_pv } else { 0 };
        Lmp {
            move_count: (self.lmp_base + node.depth.times(self.lmp_per_ply) + by_kind) / 100,
            widest_gap: self.widest_gap(node, eval, defending),
            gap_tried: self.gap_tried,
        }
    }

    #[inline]
    fn widest_gap(
        &self,
        node: &Node,
        StaticEval { value, evaluation }: StaticEval,
        defending: bool,
    ) -> i32 {
        // From far below alpha, only the likeliest moves can get there.
        let behind =
            self.unscaled(node.alpha - value, evaluation.upside()).clamp(-GAP_AHEAD, GAP_BEHIND);
        let sharpness = (evaluation.downside() + evaluation.upside()).min(GAP_UNCERTAINTY)
            - self.calm_uncertainty;
        let slope = if behind > 0 { self.gap_behind } else { self.gap_ahead };
        let by_kind = match node.kind {
            NodeType::Pv => self.gap_pv,
            NodeType::Cut => self.gap_cut,
            NodeType::All => 0,
        };
        self.gap_base
            + node.depth.times(self.gap_per_ply)
            + (sharpness * self.gap_sharp - behind * slope) / 100
            + by_kind
            + if defending { self.gap_defending } else { 0 }
    }

    /// The depth that a move uses up. Forced sequences are narrow, so they come cheaper. In a calm
    /// position there is little to find.
    #[inline]
    pub(super) fn cost(&self, threat: Threat, defending: bool, evaluation: Evaluation) -> Depth {
        let calm = (self.calm_uncertainty - evaluation.downside() - evaluation.upside()).max(0);
        let by_kind = match (threat >= Threat::Four, defending) {
            (true, true) => Depth(self.delay_cost),
            (true, false) => Depth(self.four_cost),
            (false, true) => Depth(self.defence_cost),
            (false, false) if threat >= Threat::Three => Depth(self.three_cost),
            (false, false) => Depth::PLY,
        };
        by_kind + Depth(calm * self.calm_cost / 100)
    }

    /// Late move reductions (LMR): how much shallower the first look at a move is, after `tried`
    /// others.
    #[inline]
    pub(super) fn lmr_reduction(
        &self,
        node: &Node,
        StaticEval { value, evaluation }: StaticEval,
        pick: Pick,
        threat: Threat,
        tried: usize,
    ) -> Depth {
        let lateness = log2(node.depth.times(1) + 1) * log2(tried as i32 + 1) * self.lmr_late / 256;
        let by_kind = match node.kind {
            NodeType::Pv => -self.lmr_pv,
            NodeType::Cut => self.lmr_cut,
            NodeType::All => 0,
        };
        let is_three = matches!(threat, Threat::Three | Threat::DoubleThree);
        let by_threat = if is_three { -self.lmr_three } else { 0 };
        let uncertainty =
            if value > node.alpha { evaluation.downside() } else { evaluation.upside() };
        let behind = self.unscaled(node.alpha - value, uncertainty).clamp(-MAX_BEHIND, MAX_BEHIND);
        let by_prospects = (pick.gap * self.lmr_gap + behind * self.lmr_behind) / 100;
        Depth((lateness + by_prospects + by_kind + by_threat).max(0))
    }
}

/// The logarithm in sixteenths, linear between powers of two.
#[inline]
fn log2(number: i32) -> i32 {
    let number = number.max(1);
    let whole = number.ilog2() as i32;
    16 * whole + ((16 * number) >> whole) - 16
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gaps(lmp: Lmp) -> Vec<i32> {
        (1..).map_while(|tried| lmp.widest_gap_after(tried)).collect()
    }

    #[test]
    fn the_widest_gap_narrows_until_the_count_or_the_gap_runs_out() {
        let lmp = Lmp { move_count: 5, widest_gap: 300, gap_tried: 100 };
        assert_eq!(gaps(lmp), [300, 200, 150, 100]);
        assert_eq!(gaps(Lmp { widest_gap: 100, ..lmp }), [100, 0]);
        assert!(gaps(Lmp { widest_gap: -1, ..lmp }).is_empty());
    }
}
