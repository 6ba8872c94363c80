//! The time, also in a browser, where the standard library's clock panics.

use std::hash::{BuildHasher, RandomState};

/// The standard library's own type wherever that works.
pub use web_time::Instant;

/// Differs from call to call. The time is mixed in for targets whose hashers get no random keys.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(Instant::now())
}
