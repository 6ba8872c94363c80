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

    /// Late move pruning (LMP): how many moves are tried, unless all of them lose.
    #[inline]
    pub(super) fn lmp_move_count(&self, node: &Node) -> usize {
        let by_kind = if node.kind == NodeType::Pv { self.lmp_pv } else { 0 };
        ((self.lmp_base + node.depth.times(self.lmp_per_ply) + by_kind) / 100).max(1) as usize
    }

    /// How far a move's score may trail the best, unless all better ones lose.
    #[inline]
    pub(super) fn widest_gap(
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
        let gap = self.gap_base
            + node.depth.times(self.gap_per_ply)
            + (sharpness * self.gap_sharp - behind * self.gap_behind) / 100
            + if node.kind == NodeType::Pv { self.gap_pv } else { 0 }
            + if defending { self.gap_defending } else { 0 };
        gap.max(0)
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
