//! Text from users and from other programs: reading it in bounded lines, and showing it safely.

mod lines;

pub use lines::read_line;
