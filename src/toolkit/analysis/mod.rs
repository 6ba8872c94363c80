//! Explaining a position or a game: the names of threats, hints, and reviews.

mod annotation;
mod candidates;
pub mod diagram;
mod hint;
mod json;
mod page;
mod players;
pub mod proof;
mod review;
mod scope;
pub mod solution;
mod threats;

pub use annotation::{annotated_sgf, is_annotation};
pub use candidates::{analyse_moves, analyse_offers};
pub use hint::explain;
pub use json::{line_json, opening_json, players_json, review_json};
pub use page::{page, review_page};
pub use players::{Player, Players};
pub use review::{Judgement, Remark, Review, ending, standing};
pub use scope::{Excuse, Scope};
pub use threats::{NamedThreat, ThreatReader};
