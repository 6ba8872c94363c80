//! Text from users and from other programs: reading it in bounded lines, and showing it safely.

mod lines;
#[cfg(feature = "files")]
mod shown;

#[cfg(feature = "internals")]
pub use lines::read_line;
pub use lines::read_piece;
#[cfg(feature = "files")]
pub use shown::{plain, quoted};
