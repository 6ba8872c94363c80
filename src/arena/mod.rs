//! Matches between Gomocup brains: what one is, how it is played, what it leaves behind, and what
//! that shows. See `docs/arena.md`.

mod export;
mod folder;
mod plan;
mod played_game;
mod ratings;
#[cfg(feature = "cli")]
mod runner;
mod statistics;
mod summary;
mod tally;

pub use folder::{Folder, Header, read_games};
pub use plan::{Entrant, Fixture, Plan, Shard};
pub use played_game::{Ending, PlayedGame, Winner};
#[cfg(feature = "cli")]
pub use runner::{Arena, CommandLine, Event};
pub use statistics::{Hypothesis, Pentanomial, Sprt};
pub use summary::{BrainSummary, Meeting, SprtSummary, Standing, Summary};
pub use tally::Tally;
