//! Text from users and from other programs: reading it in bounded lines, and showing it safely.

mod lines;
#[cfg(feature = "files")]
mod shown;

pub use lines::read_line;
#[cfg(feature = "cli")]
pub use lines::read_piece;
#[cfg(feature = "files")]
pub use shown::{plain, quoted};
