use std::fmt;

use super::{MAX_SIZE, MIN_SIZE, Point};

/// Why a request was refused. A refused request changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A side of the board is shorter than 5 or longer than 22.
    UnsupportedSize(usize),
    /// A level is not from 1 to 10.
    UnsupportedLevel(u8),
    /// The point lies outside the board.
    OffBoard(Point),
    /// The point already holds a stone.
    Occupied(Point),
    /// The point holds no stone to remove.
    Vacant(Point),
    /// This text is not a point such as `h8`.
    BadNotation(String),
    /// There is no empty point to play on.
    BoardFull,
    /// The memory limit is too low to search in.
    TooLittleMemory {
        /// The lowest limit that works, in bytes.
        needed: u64,
    },
    /// The game has ended by a five or a foul.
    GameOver,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsupportedSize(size) => {
                write!(f, "size {size} is not supported, only {MIN_SIZE} to {MAX_SIZE}")
            }
            Self::UnsupportedLevel(level) => write!(f, "level {level} is not from 1 to 10"),
            Self::OffBoard(point) => write!(f, "{point} is off the board"),
            Self::Occupied(point) => write!(f, "{point} is occupied"),
            Self::Vacant(point) => write!(f, "{point} holds no stone"),
            Self::BadNotation(text) => write!(f, "{text:?} is not a point such as h8"),
            Self::BoardFull => write!(f, "the board is full"),
            Self::GameOver => write!(f, "the game is over"),
            Self::TooLittleMemory { needed } => {
                write!(f, "the memory limit is too low: {needed} bytes are needed")
            }
        }
    }
}

impl std::error::Error for Error {}
