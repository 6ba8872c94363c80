//! Spreads keys over the range of a word.

/// 2⁶⁴ divided by the golden ratio.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// Fibonacci hashing. Only the high bits of the result depend on the whole key.
#[inline(always)]
pub const fn fibonacci_hash(key: u64) -> u64 {
    key.wrapping_mul(GOLDEN)
}

/// The SplitMix64 generator's output at step `index`.
pub const fn scramble(index: u64) -> u64 {
    let mut bits = fibonacci_hash(index.wrapping_add(1));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
