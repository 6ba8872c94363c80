//! The search's adjustable numbers, tuned together by `train tune`.
//!
//! Depths are in hundredths of a ply, margins in score points, and gaps in the policy's units.
//! A *scaled* number holds for a usual swing, and grows and shrinks with the network's forecast.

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
    /// No swing counts for more than this.
    max_swing = 703, step 150;
    /// Added to a swing before it scales a number.
    swing_floor = 33, step 25;
    /// The same for reverse futility pruning.
    futility_floor = 4, step 20;
    /// Reverse futility pruning: how far above beta the value must be to return at once. Scaled.
    futility_base = 0, step 15;
    /// Added for each ply of depth. Scaled.
    futility_per_ply = 20, step 8;
    /// Added for each square ply, in tenths. Scaled.
    futility_square = 26, step 8;
    /// Added when the opponent has a threat in hand.
    futility_defending = 117, step 30;
    /// The percentage of its lead over beta that such a value gives up.
    futility_doubt = 30, step 15;
    /// Razoring: how far below alpha the value must be to look for fours only. Scaled.
    razor_base = 77, step 25;
    /// Added for each ply of depth. Scaled.
    razor_per_ply = 49, step 12;
    /// LMP: how many moves are tried, in hundredths.
    width_base = 52, step 80;
    /// Added for each ply of depth.
    width_per_ply = 160, step 40;
    /// Added on the principal variation.
    width_pv = 200, step 150;
    /// Below this depth only the likeliest few moves are listed, unless all of them lose.
    narrow_depth = 600, step 150;
    /// How far a move's policy score may trail the best.
    gap_base = 202, step 50;
    /// Added for each ply of depth.
    gap_per_ply = 75, step 10;
    /// Added on the principal variation.
    gap_pv = 64, step 50;
    /// Added for a defence.
    gap_defending = 137, step 50;
    /// Taken off for each 100 that the value is below alpha, and added above it. The 100 is scaled.
    gap_behind = 110, step 30;
    /// Added for each 100 by which the two swings pass those of a calm position.
    gap_sharp = 41, step 18;
    /// The base of that gap at the root.
    root_gap_base = 210, step 50;
    /// Added for each ply of depth.
    root_gap_per_ply = 55, step 10;
    /// The depth that a defence against a threat costs.
    defence_cost = 63, step 15;
    /// The depth that a four costs when it only puts off a defence.
    delay_cost = 67, step 25;
    /// The depth that any other four costs.
    four_cost = 92, step 20;
    /// The depth that a three costs.
    three_cost = 91, step 15;
    /// A position is calm if its two swings add up to less than this.
    calm_swings = 480, step 120;
    /// What a move there costs more, for each 100 that they do.
    calm_cost = 14, step 6;
    /// LMR: scales the reduction by the logarithms of the depth and of the move's rank.
    reduce_late = 20, step 5;
    /// The reduction for each 100 that a move's policy score trails the best.
    reduce_gap = 35, step 10;
    /// Added for each 100 that the value is below alpha, and taken off above it. The 100 is scaled.
    reduce_behind = 24, step 10;
    /// Added where a cut-off is expected.
    reduce_cut = 56, step 30;
    /// Taken off on the principal variation.
    reduce_pv = 115, step 30;
    /// Taken off for a three.
    reduce_three = 118, step 25;
    /// A move that has more depth than this keeps a ply, whatever its reduction.
    keep_ply_depth = 300, step 100;
    /// A TT entry that is this much too shallow still ends a node.
    tt_slack = 100, step 35;
    /// IIR: depth lost where there is no TT move.
    reduce_unknown = 46, step 30;
    /// The least depth at which it is.
    unknown_depth = 400, step 80;
    /// Depth that the remaining moves lose once alpha has improved.
    reduce_improved = 42, step 30;
    /// They lose it only above this depth.
    improved_depth = 300, step 80;
    /// The least depth at which the TT move is tested for being the only good one.
    singular_depth = 650, step 80;
    /// Its entry may be this much shallower than the node.
    singular_slack = 300, step 80;
    /// How far the others must fall short, for each ply of depth.
    singular_per_ply = 9, step 3;
    /// What it gains if they do.
    singular_extension = 100, step 20;
    /// Multi-cut: how far above beta another move must come in that test to end the node.
    multi_cut_margin = 0, step 20;
    /// What a cut-off adds to a move's history for each ply of depth.
    history_per_ply = 120, step 30;
    /// The weight of the history in the move order, in 1024ths.
    history_weight = 26, step 5;
    /// What the move that last refuted the opponent's move gains in the move order.
    counter_bonus = 132, step 25;
    /// How fast the correction history learns, for each ply of depth.
    correction_rate = 120, step 25;
    /// The share of the correction history that is added to the value, in percent. Scaled.
    correction_weight = 96, step 25;
    /// No swing counts for more than this in that share.
    correction_swing = 250, step 80;
    /// How far below zero the depth may go while there is an open three to meet.
    leaf_defence = 116, step 40;
    /// And how far for each 100 by which the value and its rise pass beta, if the value does not.
    leaf_rise = 8, step 15;
    /// Quiescence: nodes for the search by fours at each leaf.
    leaf_nodes = 26, step 6;
    /// Half the width of the first aspiration window.
    aspiration = 44, step 8;
    /// The least depth that has such a window.
    aspiration_depth = 400, step 100;
    /// The prover's share of the nodes for finding a win, in thousandths.
    attack_share = 8, step 15;
    /// Its share for refuting the move that we mean to play.
    veto_share = 20, step 20;
    /// The percentage of a move's usual time after which no iteration is begun.
    time_share = 78, step 20;
    /// What a change of the best move adds to that. These five are in hundredths of a doubling.
    time_change = 103, step 35;
    /// For each 100 that the score has fallen.
    time_fall = 125, step 45;
    /// For all of the nodes going to other moves than the best.
    time_effort = 175, step 60;
    /// For each 100 of the root's swings.
    time_sharp = 35, step 15;
    /// Taken off for each 100 that either side leads.
    time_lead = 25, step 10;
}
