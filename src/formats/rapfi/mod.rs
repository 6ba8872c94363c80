//! The `.db` of Rapfi and Yixin: positions with what is known of them, and no moves between them.
//!
//! The file, which may be an LZ4 frame, is a 32-bit count of records. Each is a key and a value, both
//! after a 16-bit length, and all numbers are little-endian.
//!
//! - A key is the rule, the width, the height, and then x and y of each stone, Black's first. Black
//!   has the first half, rounded up, so a pass has to stand in for a stone.
//! - A value is a mark, a score, the depth with the bound, and text. It may also be empty.

mod read;
mod write;

use std::collections::BTreeMap;

pub use read::{Reader, has_ending, has_signature, is_database, open};
pub use write::Writer;

use crate::game::{Point, Position, Rule};

const LZ4_MAGIC: &[u8] = b"\x04\x22\x4d\x18";
/// By their number in a key.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::ExactFive, Rule::Renju];
const PASS: [u8; 2] = [0xff; 2];
const NO_MARK: u8 = 0xff;
/// By their number, which is in the two lowest bits of the depth.
const BOUNDS: [Bound; 4] = [Bound::Unknown, Bound::Upper, Bound::Lower, Bound::Exact];
/// What a value has before its text.
const NUMBER_BYTES: usize = 5;

/// A first record with this key and text declares UTF-8. Older files are in a code page of Windows.
const CHARSET_KEY: [u8; 3] = [0; 3];
const CHARSET: &[u8] = b"charset=\"UTF-8\"";

/// A text may start with labels, one on each line, after x and y as one digit each.
const LABELS_START: &str = "@BTXT@";
const LABEL_RADIX: u32 = 36;
/// Within the comment, it is shown as a line break.
const LABELS_END: char = '\u{8}';

/// One record.
#[derive(Clone, Debug)]
pub struct Stored {
    pub position: Position,
    /// For the side that has just moved: `w`, `l` or `d` for a result, `!` for a move that Rapfi
    /// must play, `x` for one that it must not, or any other character that a user has given.
    pub mark: Option<char>,
    /// For the side to move. A five on the board would be 30,000.
    pub score: i16,
    pub bound: Bound,
    pub depth: u16,
    pub labels: BTreeMap<Point, String>,
    pub comment: String,
}

/// What a search's score says of the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Exact,
    /// The true score is no higher.
    Upper,
    Lower,
    Unknown,
}
