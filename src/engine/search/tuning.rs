//! The search's adjustable numbers, tuned together by `train tune`.
//!
//! Depths are in hundredths of a ply, margins in score points, and gaps in the policy's units. In a
//! formula, `depth` is the remaining depth in plies and `value` is the static evaluation.
//!
//! The network also says how far a search may score below its value (the downside) and above it (the
//! upside). Many margins grow with one of these uncertainties, by
//! `scale(u) = (min(u, max_uncertainty) + uncertainty_floor) / 150`.
//! The formulas leave out the caps on their inputs, which `pruning.rs` and `time_manager.rs` have.
//!
//! An Elo figure is what its rule gained over the search without it. One that is marked "selected"
//! comes from the games that chose the rule, and may be too high.

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:literal, step $step:literal;)*) => {
        /// The search's adjustable numbers.
        #[derive(Clone, Debug)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Tuning {
            /// Each number's name, the number, and a change just big enough to matter.
            pub fn entries(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)*]
            }
        }
    };
}

tunables! {
    // Uncertainty. Scaling by it: +33 Elo [+15, +51].
    /// The most that an uncertainty counts for in `scale`.
    max_uncertainty = 694, step 150;
    /// What `scale` adds to an uncertainty, so that no margin shrinks to nothing.
    uncertainty_floor = 57, step 25;

    // Reverse futility pruning (RFP). Its narrow margins near the leaves: +17 ± 18 Elo, selected.
    /// RFP scales its margin by `(min(downside, max_uncertainty) + rfp_floor) / 150`.
    rfp_floor = 20, step 20;
    /// RFP ends a node if `value - margin >= beta`. Before scaling,
    /// `margin = rfp_base + rfp_per_ply * depth + rfp_square * depth² / 10`.
    rfp_base = 0, step 15;
    /// The RFP margin's term `rfp_per_ply * depth`.
    rfp_per_ply = 23, step 8;
    /// The RFP margin's term `rfp_square * depth² / 10`.
    rfp_square = 26, step 8;
    /// Added to the RFP margin, unscaled, when the mover faces a threat.
    rfp_defending = 116, step 30;
    /// A node that RFP ends scores `value - (value - beta) * rfp_blend / 100`.
    rfp_blend = 47, step 15;

    // Razoring.
    /// Razoring looks for fours alone if
    /// `value + (razor_base + razor_per_ply * depth) * scale(upside) <= alpha`.
    razor_base = 64, step 25;
    /// The razoring margin's term `razor_per_ply * depth`.
    razor_per_ply = 66, step 12;

    // Late move pruning (LMP), by the count of moves.
    /// LMP tries `(lmp_base + lmp_per_ply * depth) / 100` moves, and more only while all lose.
    lmp_base = 223, step 80;
    /// LMP's move count grows by `lmp_per_ply / 100` for each ply of depth.
    lmp_per_ply = 112, step 40;
    /// LMP's move count is `lmp_pv / 100` higher on the principal variation.
    lmp_pv = 200, step 150;
    /// Below this depth, only the policy's cached top moves are listed, unless all of them lose.
    top_moves_depth = 550, step 150;

    // LMP by the gap, which is how far a move's policy score trails the best move's. Letting the widest
    // gap follow the value and the uncertainty: +10 ± 18 Elo, selected.
    /// A move is pruned if its gap is over the widest gap, `gap_base + gap_per_ply * depth`.
    gap_base = 189, step 50;
    /// The widest gap's term `gap_per_ply * depth`.
    gap_per_ply = 80, step 10;
    /// Added to the widest gap on the principal variation.
    gap_pv = 100, step 50;
    /// Added to the widest gap when the mover faces a threat.
    gap_defending = 75, step 50;
    /// Added to the widest gap in a node that is expected to cut off.
    gap_cut = 48, step 45;
    /// Below alpha, the widest gap shrinks by `gap_behind * (alpha - value) / scale(upside) / 100`.
    gap_behind = 220, step 45;
    /// Above alpha, it grows by `gap_ahead * (value - alpha) / scale(upside) / 100`.
    gap_ahead = 227, step 90;
    /// The widest gap shrinks by `gap_tried * log2(moves tried)`.
    gap_tried = 73, step 25;
    /// The widest gap grows by `gap_sharp * (downside + upside - calm_uncertainty) / 100`.
    gap_sharp = 36, step 18;
    /// At the root, the widest gap is `root_gap_base + root_gap_per_ply * depth`.
    root_gap_base = 220, step 50;
    /// The root's widest gap has the term `root_gap_per_ply * depth`.
    root_gap_per_ply = 55, step 10;

    // Fractional depth. A quiet move costs 100.
    /// The depth that a defence against a threat costs.
    defence_cost = 97, step 15;
    /// The depth that a four costs when it only puts off a defence.
    delay_cost = 67, step 25;
    /// The depth that a four costs when the mover faces no threat.
    four_cost = 95, step 20;
    /// The depth that a three costs when the mover faces no threat.
    three_cost = 74, step 15;
    /// A position is calm if `downside + upside < calm_uncertainty`.
    calm_uncertainty = 480, step 120;
    /// In a calm position, a move costs `calm_cost * (calm_uncertainty - downside - upside) / 100`
    /// more depth.
    calm_cost = 14, step 6;

    // Late move reductions (LMR). The reduction is the sum of the terms, and at least 0.
    /// The LMR term for a late move: `lmr_late * log2(depth + 1) * log2(moves tried + 1)`.
    lmr_late = 24, step 5;
    /// The LMR term for an unlikely move: `lmr_gap * gap / 100`.
    lmr_gap = 23, step 10;
    /// The LMR term for a poor position: `lmr_behind * (alpha - value) / scale(u) / 100`, where `u` is
    /// the upside below alpha and the downside above it.
    lmr_behind = 49, step 10;
    /// Added to LMR in a node that is expected to cut off.
    lmr_cut = 82, step 30;
    /// Taken off LMR on the principal variation.
    lmr_pv = 118, step 30;
    /// Taken off LMR for a move that makes a three.
    lmr_three = 142, step 25;
    /// LMR leaves at least one ply to a move that has more than this depth.
    lmr_keep_ply_depth = 300, step 100;

    // The transposition table (TT), and the depth of a whole node.
    /// A TT entry ends a node if `entry's depth >= depth - tt_slack`: +7 ± 18 Elo, selected.
    tt_slack = 100, step 35;
    /// Internal iterative reduction (IIR): a PV or cut node without a TT move loses this depth.
    iir_reduction = 73, step 30;
    /// IIR applies from this depth up.
    iir_depth = 400, step 80;
    /// Each time that a move raises alpha, the remaining moves lose this depth.
    alpha_reduction = 42, step 30;
    /// The moves after a raise of alpha lose depth only in a node that is deeper than this.
    alpha_reduction_depth = 300, step 80;

    // Singular extension and multi-cut. Their test searches all moves but the TT move, at half the depth.
    /// The TT move is tested for being the only good one from this depth up.
    singular_depth = 701, step 80;
    /// The singular test needs a TT entry with `entry's depth >= depth - singular_slack`.
    singular_slack = 300, step 80;
    /// The TT move is singular if all others score below `entry's score - singular_per_ply * depth`.
    singular_per_ply = 9, step 3;
    /// The depth that a singular move gains.
    singular_extension = 100, step 20;
    /// Multi-cut ends a node if a move in the singular test reaches `beta + multi_cut_margin`.
    multi_cut_margin = 0, step 20;

    // Move ordering. The local and reply histories, with the numbers that were tuned beside them:
    // +26 Elo [+14, +37].
    /// A cut-off adds `history_per_ply * depth` to its move's history, and takes it from those before.
    history_per_ply = 120, step 30;
    /// Moves are ordered by `policy score + history * history_weight / 1024`.
    history_weight = 29, step 10;
    /// The countermove, which last refuted the opponent's move, is ordered as this much better.
    counter_bonus = 105, step 50;
    /// The order also has the term `local_weight * tally / 1024`, for the move's local history.
    local_weight = 221, step 100;
    /// The order also has the term `reply_weight * tally / 1024`, for the move's reply history.
    reply_weight = 225, step 90;
    /// The best move's tallies gain `tally_bonus + tally_gain * (score - value) / 100`.
    tally_bonus = 95, step 55;
    /// The term `tally_gain * (score - value) / 100` of what the best move's tallies gain.
    tally_gain = 35, step 30;
    /// What the tallies of the other moves that were tried lose.
    tally_malus = 165, step 60;
    /// What the tallies of all tried moves lose if none beats alpha.
    tally_fail_low = 38, step 28;
    /// Each change of a tally grows by `tally_per_ply * depth` percent.
    tally_per_ply = 14, step 14;

    // Correction history.
    /// A search moves its correction entries by `correction_rate * depth * (score - value) / 100`.
    correction_rate = 120, step 25;
    /// The value gains `correction * correction_weight * scale(u) / 100`, where `u` is the mean of the
    /// downside and the upside.
    correction_weight = 96, step 25;
    /// The most that the mean uncertainty counts for when it scales the correction history.
    correction_max_uncertainty = 235, step 80;

    // The leaves.
    /// A mover who faces an open three is searched on until the depth is `-leaf_defence`.
    leaf_defence = 143, step 40;
    /// A leaf below beta is searched on until the depth is `-leaf_upside * (value + upside - beta) / 100`.
    leaf_upside = 6, step 15;
    /// Quiescence is a search by fours (VCF) of about this many nodes.
    leaf_nodes = 26, step 6;

    // The root.
    /// The first aspiration window is `last score ± aspiration`. The margin doubles at each failure.
    aspiration = 44, step 8;
    /// Aspiration windows are used from this depth up.
    aspiration_depth = 400, step 100;
    /// The prover looks for a win with `attack_share / 1000` of the nodes.
    attack_share = 8, step 15;
    /// From this score up, the search mostly sorts estimates that all mean a win.
    won_score = 1500, step 300;
    /// So the prover then looks for the win with `won_attack_share / 1000` of the nodes.
    won_attack_share = 500, step 100;
    /// The prover tries to refute the best move with `veto_share / 1000` of the nodes.
    veto_share = 20, step 20;

    // Time management. Each term is measured from its usual value. Those for effort, uncertainty and lead:
    // +15 Elo [-1, +31] in short games, and +1 ± 18 in longer ones.
    /// No iteration begins after `usual time * time_share / 100 * 2^(sum of the time terms / 100)`.
    time_share = 78, step 20;
    /// The time term for an unstable best move: `time_change * recent changes`.
    time_change = 103, step 35;
    /// The time term for a falling score: `time_score_drop * drop / 100`.
    time_score_drop = 125, step 45;
    /// The time term for close rivals: `time_effort * the other moves' fraction of the nodes`.
    time_effort = 175, step 60;
    /// The time term for a sharp root: `time_sharp * (downside + upside) / 100`.
    time_sharp = 35, step 15;
    /// The time term for a one-sided game: `-time_lead * |score| / 100`.
    time_lead = 25, step 10;
}
