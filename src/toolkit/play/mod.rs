//! A game with a person, as the terminal and the page both play it.

mod human_game;
mod opponent;
mod words;

pub use human_game::{HumanGame, new_game, outcome_in_words};
pub use opponent::{EngineTurn, Hint, answer, hint};
pub use words::{describe, task};
