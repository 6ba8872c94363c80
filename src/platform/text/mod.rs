//! Text from users and from other programs: reading it in bounded lines, and showing it safely.

mod lines;
mod shown;

pub use lines::{read_line, read_piece};
pub use shown::{quoted, sanitise, shortened};
