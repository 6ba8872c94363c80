//! What this repository's own programs need of the inner layers, beyond the public API. Any release may change it.

use std::ops::RangeInclusive;

use crate::{engine::api::Level, game::Rule};
pub use crate::{
    engine::{
        api::{
            Prediction, custom_engine, labelled_search, predict, search_for, search_on_node_clock,
            search_on_simulated_threads, strategy, threads_for,
        },
        nnue::{Evaluator, HotCells, Network, Pivots, Tiling, Weights, features},
        patterns::{Board, Cell, CellSet, Pattern, View, views},
        search::{Bound, DatagenOptions, Label, Score, Tuning},
        threats::{StaticTactics, defences, legal_defences, static_tactics, vcf},
    },
    game::{
        Action, CanonicalKey, MAX_OFFERS, OpeningRule, Rows, SIZES, Seat, SeatedGame,
        StandardOpening, Step, Symmetry, Variant, casual, move_name, written,
    },
    platform::{
        Cpu,
        text::{read_line, sanitise},
    },
    protocol::{bench, run_session},
};

pub const LEVELS: RangeInclusive<u8> = Level::RANGE;
pub const RULES: [Rule; Rule::ALL.len()] = Rule::ALL;

pub mod formats {
    pub use crate::formats::*;
}

pub mod openings {
    pub use crate::engine::openings::*;
}

pub mod proof {
    pub use crate::proof::*;
}
