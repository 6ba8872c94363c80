//! What the programs in `tools/` need beyond the public API. Any release may change it.

pub use crate::{
    engine::custom_engine,
    evaluation::{Evaluator, MODEL_COUNT, Weights, features, model_index},
    patterns::{Board, Cell, Combination, Shape, Shapes},
    search::Tuning,
    threats::{Outlook, Prover, defences, outlook, vcf},
};
