//! Explaining a position or a game: the names of threats, hints, and reviews.

mod hint;
mod json;
mod page;
mod review;
mod threats;

pub use hint::explain;
pub use json::{line_json, review_json};
pub use page::{REVIEW_PAGE, page, review_page};
pub use review::{Judgement, Review, ending};
pub use threats::{NamedThreat, ThreatReader};
