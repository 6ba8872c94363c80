//! RenLib's `.lib`: one tree on 15x15, as records in pre-order.
//!
//! A comment's title is its first line. RenLib shows a move's label before the move is made, so in
//! the tree it is an `LB` of the node before.

mod read;
mod write;

pub use read::{is_library, read};
pub use write::write;

const SIZE: u8 = 15;
const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;
/// In place of a point: a pass, or the root.
const NO_POINT: u8 = 0;
/// Parts a comment's title from its body.
const TITLE_END: &str = "\u{8}";
/// The second byte of an extension that announces a label.
const HAS_LABEL: u8 = 1;

/// Our keys for what SGF has no word for: the position at which a library opens, and a record that
/// is on a point but is no move.
pub const START_KEY: &str = "START";
const NO_MOVE_KEY: &str = "NOMOVE";

mod flag {
    pub const SIBLING_FOLLOWS: u8 = 0x80;
    pub const LEAF: u8 = 0x40;
    pub const OLD_COMMENT: u8 = 0x20;
    pub const MARKED: u8 = 0x10;
    pub const COMMENT: u8 = 0x08;
    pub const START: u8 = 0x04;
    pub const NO_MOVE: u8 = 0x02;
    pub const EXTENSION: u8 = 0x01;
}
