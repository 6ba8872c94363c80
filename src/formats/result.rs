//! How files say that a game has ended.

use crate::game::{
    Colour::{self, Black, White},
    Outcome,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Win(Colour),
    Draw,
}

/// What is written beside SGF's own words. Where there are two numbers, Black's comes first.
const WORDS: [(GameResult, &[&str]); 3] = [
    (GameResult::Win(Black), &["1-0", "1:0", "black wins", "black won", "黑胜"]),
    (GameResult::Win(White), &["0-1", "0:1", "white wins", "white won", "白胜"]),
    (GameResult::Draw, &["1/2-1/2", "1/2", "½-½", "0.5-0.5", "draw", "和棋"]),
];
/// What a result may stand between at the end of a sentence.
pub(super) const PUNCTUATION: [char; 3] = ['(', ')', '.'];

impl GameResult {
    /// As SGF's `RE` has it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Win(Black) => "B+",
            Self::Win(White) => "W+",
            Self::Draw => "0",
        }
    }

    /// By the value of SGF's `RE`, in which other formats' words are kept as they are.
    pub fn of(value: &str) -> Option<Self> {
        let value = value.trim().trim_matches(PUNCTUATION);
        match value.as_bytes() {
            [b'B' | b'b', b'+', ..] => Some(Self::Win(Black)),
            [b'W' | b'w', b'+', ..] => Some(Self::Win(White)),
            b"0" => Some(Self::Draw),
            _ => Self::by_word(value),
        }
    }

    pub(super) fn by_word(text: &str) -> Option<Self> {
        let has_it = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        WORDS.into_iter().find(|(_, words)| has_it(words)).map(|(result, _)| result)
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        outcome.winner().map_or(Self::Draw, Self::Win)
    }
}
