//! Matches between Gomocup brains: what one is, how it is played, what it leaves behind, and what
//! that shows. See `docs/arena.md`.

mod adjudication;
mod export;
mod folder;
mod page;
mod plan;
mod played_game;
mod ratings;
#[cfg(feature = "cli")]
mod runner;
mod search_info;
mod statistics;
mod summary;
mod tally;

pub use adjudication::{DeadDraw, agreed_win};
pub use export::record as record_of;
pub use folder::{Folder, Header, read_games};
pub use page::Page;
pub use plan::{Entrant, Fixture, Plan, Shard};
pub use played_game::{Ending, PlayedGame, PlayedOpening, Winner};
#[cfg(feature = "cli")]
pub use runner::{Arena, CommandLine, Event};
pub use search_info::{ReportedScore, SearchInfo};
pub use statistics::{Hypothesis, Pentanomial, Sprt};
pub use summary::{BrainSummary, Meeting, SprtSummary, Standing, Summary};
pub use tally::{Colours, Seats, Tally};
