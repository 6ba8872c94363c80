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
    /// How far above beta the value must be to return at once.
    futility_base = 13, step 20;
    /// Added for each ply of depth.
    futility_per_ply = 25, step 12;
    /// Added when the opponent has a threat in hand.
    futility_defending = 92, step 30;
    /// How far below alpha the value must be to look for fours only.
    razor_base = 169, step 40;
    /// Added for each ply of depth.
    razor_per_ply = 98, step 20;
    /// How many moves are tried, in hundredths.
    width_base = 111, step 80;
    /// Added for each ply of depth.
    width_per_ply = 167, step 40;
    /// How far a move's policy score may trail the best.
    gap_base = 192, step 50;
    /// Added for each ply of depth.
    gap_per_ply = 56, step 10;
    /// The same at the root.
    root_gap_base = 222, step 50;
    /// Added for each ply of depth.
    root_gap_per_ply = 45, step 10;
    /// The depth that a defence against a threat costs.
    defence_cost = 53, step 15;
    /// The depth that a four costs when it only puts off a defence.
    delay_cost = 105, step 25;
    /// The depth that any other four costs.
    four_cost = 92, step 20;
    /// Scales the reduction by the logarithms of the depth and of the move's rank.
    reduce_late = 26, step 5;
    /// The reduction for each 100 that a move's policy score trails the best.
    reduce_gap = 73, step 10;
    /// Added where a cut-off is expected.
    reduce_cut = 47, step 30;
    /// Taken off on the principal variation.
    reduce_pv = 132, step 30;
    /// Taken off for a three.
    reduce_three = 62, step 25;
    /// Depth lost where the table knows no move.
    reduce_unknown = 28, step 30;
    /// Depth that the remaining moves lose once alpha has improved.
    reduce_improved = 59, step 30;
    /// The least depth at which the table's move is tested for being the only good one.
    singular_depth = 792, step 80;
    /// How far the others must fall short, for each ply of depth.
    singular_per_ply = 9, step 3;
    /// What it gains if they do.
    singular_extension = 105, step 20;
    /// The weight of the history in the move order, in 1024ths.
    history_weight = 25, step 5;
    /// What the move that last refuted the opponent's move gains in the move order.
    counter_bonus = 108, step 25;
    /// Nodes for the search by fours at each leaf.
    leaf_nodes = 23, step 6;
    /// Half the width of the first aspiration window.
    aspiration = 34, step 8;
    /// The prover's share of the nodes for finding a win, in thousandths.
    attack_share = 8, step 15;
    /// Its share for refuting the move that we mean to play.
    veto_share = 23, step 20;
}
