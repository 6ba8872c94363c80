//! The search's adjustable numbers, tuned together by `train tune`.
//!
//! Depths are in hundredths of a ply, margins in score points, and gaps in the policy's units.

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

        #[cfg(feature = "internals")]
        impl Tuning {
            /// Each number's name, the number, and a change just big enough to matter.
            pub fn entries(&mut self) -> Vec<(&'static str, &mut i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step),)*]
            }
        }
    };
}

tunables! {
    /// Reverse futility pruning: how far above beta the value must be to return at once.
    futility_base = 6, step 20;
    /// Added for each ply of depth.
    futility_per_ply = 29, step 12;
    /// Added for each square ply, in tenths.
    futility_square = 12, step 8;
    /// Added when the opponent has a threat in hand.
    futility_defending = 100, step 30;
    /// Razoring: how far below alpha the value must be to look for fours only.
    razor_base = 178, step 40;
    /// Added for each ply of depth.
    razor_per_ply = 95, step 20;
    /// LMP: how many moves are tried, in hundredths.
    width_base = 102, step 80;
    /// Added for each ply of depth.
    width_per_ply = 174, step 40;
    /// Added on the principal variation.
    width_pv = 200, step 150;
    /// How far a move's policy score may trail the best.
    gap_base = 186, step 50;
    /// Added for each ply of depth.
    gap_per_ply = 58, step 10;
    /// Added on the principal variation.
    gap_pv = 64, step 50;
    /// Added for a defence.
    gap_defending = 92, step 50;
    /// The same at the root.
    root_gap_base = 210, step 50;
    /// Added for each ply of depth.
    root_gap_per_ply = 46, step 10;
    /// The depth that a defence against a threat costs.
    defence_cost = 53, step 15;
    /// The depth that a four costs when it only puts off a defence.
    delay_cost = 67, step 25;
    /// The depth that any other four costs.
    four_cost = 92, step 20;
    /// The depth that a three costs.
    three_cost = 102, step 15;
    /// LMR: scales the reduction by the logarithms of the depth and of the move's rank.
    reduce_late = 21, step 5;
    /// The reduction for each 100 that a move's policy score trails the best.
    reduce_gap = 76, step 10;
    /// Added for each 100 that the value is below alpha, and taken off above it.
    reduce_behind = 12, step 10;
    /// Added where a cut-off is expected.
    reduce_cut = 53, step 30;
    /// Taken off on the principal variation.
    reduce_pv = 130, step 30;
    /// Taken off for a three.
    reduce_three = 62, step 25;
    /// IIR: depth lost where there is no TT move.
    reduce_unknown = 46, step 30;
    /// Depth that the remaining moves lose once alpha has improved.
    reduce_improved = 58, step 30;
    /// The least depth at which the TT move is tested for being the only good one.
    singular_depth = 784, step 80;
    /// How far the others must fall short, for each ply of depth.
    singular_per_ply = 9, step 3;
    /// What it gains if they do.
    singular_extension = 100, step 20;
    /// The weight of the history in the move order, in 1024ths.
    history_weight = 26, step 5;
    /// What the move that last refuted the opponent's move gains in the move order.
    counter_bonus = 116, step 25;
    /// Quiescence: nodes for the search by fours at each leaf.
    leaf_nodes = 26, step 6;
    /// Half the width of the first aspiration window.
    aspiration = 44, step 8;
    /// The prover's share of the nodes for finding a win, in thousandths.
    attack_share = 8, step 15;
    /// Its share for refuting the move that we mean to play.
    veto_share = 20, step 20;
}
