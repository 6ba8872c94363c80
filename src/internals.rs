//! What this repository's own programs need beyond the public API. Any release may change it.

use std::ops::RangeInclusive;

use crate::{engine::Level, game::Rule};
pub use crate::{
    engine::{custom_engine, harvest, search_on_node_clock, strategy},
    game::{
        Action, CanonicalKey, MAX_OFFERS, OpeningRule, Rows, SIZES, Seat, SeatedGame,
        StandardOpening, Step, Symmetry, Variant, Zone, casual, written,
    },
    nnue::{Evaluator, HotCells, Network, Pivots, Tiling, Weights, features},
    openings::{imbalance, scatter},
    patterns::{Board, Cell, CellSet, Pattern, View, views},
    platform::Cpu,
    protocol::{bench, run_session},
    search::{Bound, Harvest, Label, Score, Tuning},
    text::{plain, read_line},
    threats::{Outlook, defences, legal_defences, outlook, vcf},
};

pub const LEVELS: RangeInclusive<u8> = Level::RANGE;
pub const RULES: [Rule; Rule::ALL.len()] = Rule::ALL;

pub mod analysis {
    pub use crate::analysis::*;
}

pub mod arena {
    pub use crate::arena::*;
}

#[cfg(feature = "book")]
pub mod book {
    pub use crate::book::*;
}

#[cfg(feature = "book")]
pub mod deep {
    pub use crate::deep::*;
}

pub mod formats {
    pub use crate::formats::*;
}

pub mod openings {
    pub use crate::openings::*;
}

pub mod play {
    pub use crate::play::*;
}

pub mod proof {
    pub use crate::proof::*;
}

pub mod study {
    pub use crate::study::*;
}
