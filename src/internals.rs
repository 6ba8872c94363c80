//! What the programs in `tools/` need beyond the public API. Any release may change it.

pub use crate::{
    engine::custom_engine,
    game::{CanonicalKey, Symmetry},
    nnue::{Evaluator, Weights, features},
    openings::{imbalance, scatter},
    patterns::{Board, Cell, CellSet, Pattern, View, views},
    platform::Cpu,
    protocol::run_session,
    search::Tuning,
    threats::{Outlook, defences, outlook, vcf},
};
