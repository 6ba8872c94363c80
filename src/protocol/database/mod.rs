//! Yixin-Board's database, which is a book. See `docs/book.md`.

#[cfg(not(feature = "book"))]
mod absent;
#[cfg(feature = "book")]
mod actions;
#[cfg(feature = "book")]
mod consultation;
#[cfg(feature = "book")]
mod memory;
#[cfg(feature = "book")]
mod present;
#[cfg(feature = "book")]
mod replies;
mod request;
#[cfg(feature = "book")]
mod task;
#[cfg(feature = "book")]
mod worker;

#[cfg(not(feature = "book"))]
pub use absent::Database;
#[cfg(feature = "book")]
pub use present::Database;
pub use request::{DatabaseRequest, Edit, PendingComment};

/// What the GUI's two switches allow.
#[derive(Clone, Copy, Default)]
pub struct Switches {
    /// Searches neither build on the book nor are kept in it.
    pub is_unused: bool,
    pub is_read_only: bool,
}
