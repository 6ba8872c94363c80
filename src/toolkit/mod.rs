//! What `shisan` and the page build on the engine. Any release may change it.
//!
//! Each module imports only from those above it in this list.

pub mod files;

pub mod opening_sets;

pub mod analysis;

#[cfg(feature = "book")]
pub mod book;
#[cfg(feature = "book")]
pub mod deep;

pub mod play;

pub mod study;

pub mod arena;
