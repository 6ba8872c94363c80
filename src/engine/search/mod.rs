//! Chooses a move: iterative-deepening principal variation search, with the prover at the root.
//!
//! The pruning is heuristic, but a win or a loss is never a guess: a side counts as lost only once
//! all of its legal moves are accounted for.

mod control;
mod correction;
mod depth;
mod focus;
mod forecasts;
mod handicap;
mod harvest;
mod history;
mod mirrors;
mod multi_pv;
mod node;
mod parallel;
mod picker;
mod promise;
mod proofs;
mod pruning;
mod ratings;
mod root;
mod root_fours;
mod root_moves;
mod score;
mod searcher;
mod table;
mod time_manager;
mod tuning;

pub use control::{Budget, Control, Meter, Stop};
pub use focus::{EVERY_MOVE, Focus};
pub use handicap::Handicap;
pub use harvest::{Harvest, Label};
pub use mirrors::Mirrors;
pub use parallel::Team;
pub use promise::Promise;
pub use root::Choice;
pub use score::Score;
pub use searcher::Task;
pub use table::{Bound, Table};
pub use tuning::Tuning;
