//! What the programs in `tools/` need beyond the public API. Any release may change it.

pub use crate::{
    engine::custom_engine,
    evaluation::{Evaluator, Weights, features},
    patterns::{Board, Cell, CellSet, Cpu, Pattern, View, views},
    protocol::count_commands,
    search::Tuning,
    threats::{Outlook, defences, outlook, vcf},
};
