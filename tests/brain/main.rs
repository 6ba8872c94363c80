//! The real binary, driven the way that managers and people drive it.
//!
//! Nothing here depends on how fast the machine is: a search either has a node limit, or is so
//! long that only the interruption under test can end it.

mod announced_wins;
mod bad_input;
#[cfg(feature = "book")]
mod consulting;
#[cfg(feature = "book")]
mod database;
mod driver;
mod interrupts;
mod managers;
mod modes;
#[cfg(target_os = "linux")]
mod pondering;
mod program;
mod yixin;
