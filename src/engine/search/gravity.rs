//! How every history takes in a result.

/// Adds `change`, with a pull towards zero that grows with the entry. That keeps it within `limit`, and
/// lets it forget.
#[inline]
pub fn nudged(entry: i32, change: i32, limit: i32) -> i16 {
    let change = change.clamp(-limit, limit);
    (entry + change - entry * change.abs() / limit) as i16
}
