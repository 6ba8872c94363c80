//! Chooses a move: iterative-deepening principal variation search, with the prover at the root.
//!
//! The pruning is heuristic, but a win or a loss is never a guess: a side counts as lost only once
//! all of its legal moves are accounted for.

mod choice;
mod control;
mod correction;
mod datagen;
mod delivery;
mod depth;
mod eval_cache;
mod gravity;
mod handicap;
mod histories;
mod history;
mod instant_move;
mod iteration_race;
mod known;
mod labels;
mod mirrors;
mod moves;
mod multi_pv;
mod node;
mod parallel;
mod picker;
mod policy_cache;
mod pruning;
mod root;
mod root_fours;
mod root_moves;
mod root_options;
mod root_prover;
mod score;
mod searcher;
mod shared_prover;
mod table;
mod tables;
mod tallies;
mod time_manager;
mod tuning;

pub use choice::Choice;
pub use control::{Budget, Control, Stop, StopCheck};
pub use handicap::Handicap;
pub use known::Worth;
pub use labels::{DatagenOptions, Label};
pub use mirrors::Mirrors;
pub use parallel::ThreadPool;
pub use root_options::{AnnouncedWin, Job, ProofSource, RootOptions, root_noise};
pub use score::Score;
pub use searcher::SharedSearch;
pub use table::Bound;
pub use tables::Tables;
pub use tuning::Tuning;
