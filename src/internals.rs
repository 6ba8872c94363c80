//! What the programs in `tools/` need beyond the public API. Any release may change it.

pub use crate::{
    engine::custom_engine,
    nnue::{Evaluator, Weights, features},
    openings::scatter,
    patterns::{Board, Cell, CellSet, Pattern, View, views},
    platform::Cpu,
    protocol::count_commands,
    search::Tuning,
    threats::{Outlook, defences, outlook, vcf},
};
