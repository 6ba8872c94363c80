//! A game with a person, as the terminal and the page both play it.

mod opponent;
mod sitting;
mod words;

pub use opponent::{Answer, Hint, answer, hint};
pub use sitting::{Sitting, new_game, outcome_in_words};
pub use words::{describe, task};
