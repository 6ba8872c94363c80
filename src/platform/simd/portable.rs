//! Plain loops, which also define what the other versions must do.

use std::array::from_fn;

use super::{BytePairs, Half, Kernel, LANES, Simd, Vector};

#[derive(Clone, Copy)]
struct Portable;

#[inline(never)]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Portable)
}

impl Simd for Portable {
    type Shorts = [i16; LANES];
    type Ints = [i32; LANES / 2];

    #[inline(always)]
    fn load(self, vector: &Vector) -> Self::Shorts {
        vector.0
    }

    #[inline(always)]
    fn store(self, shorts: Self::Shorts) -> Vector {
        Vector(shorts)
    }

    #[inline(always)]
    fn join(self, low: &Half, high: &Half) -> Self::Shorts {
        let mut shorts = [0; LANES];
        shorts[..LANES / 2].copy_from_slice(&low.0);
        shorts[LANES / 2..].copy_from_slice(&high.0);
        shorts
    }

    #[inline(always)]
    fn split(self, shorts: Self::Shorts) -> [Half; 2] {
        from_fn(|half| Half(from_fn(|at| shorts[half * LANES / 2 + at])))
    }

    #[inline(always)]
    fn repeat(self, number: i16) -> Self::Shorts {
        [number; LANES]
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Self::Shorts {
        from_fn(|at| pair[at % 2])
    }

    #[inline(always)]
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        from_fn(|at| a[at].wrapping_add(b[at]))
    }

    #[inline(always)]
    fn subtract(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        from_fn(|at| a[at].wrapping_sub(b[at]))
    }

    #[inline(always)]
    fn clip(self, shorts: Self::Shorts, ceiling: i16) -> Self::Shorts {
        from_fn(|at| shorts[at].clamp(0, ceiling))
    }

    #[inline(always)]
    fn multiply_high(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        from_fn(|at| ((i32::from(a[at]) * i32::from(b[at]) + (1 << 14)) >> 15) as i16)
    }

    #[inline(always)]
    fn multiply_byte_pairs(self, unsigned: Self::Shorts, signed: &BytePairs) -> Self::Shorts {
        let signed = self.load(&signed.packed);
        from_fn(|at| {
            let low = (unsigned[at] & 0xFF) * (signed[at] << 8 >> 8);
            low.saturating_add((unsigned[at] >> 8 & 0xFF) * (signed[at] >> 8))
        })
    }

    #[inline(always)]
    fn multiply_pairs(self, a: Self::Shorts, b: Self::Shorts) -> Self::Ints {
        let product = |at: usize| i32::from(a[at]) * i32::from(b[at]);
        from_fn(|at| product(2 * at).wrapping_add(product(2 * at + 1)))
    }

    #[inline(always)]
    fn zero(self) -> Self::Ints {
        [0; LANES / 2]
    }

    #[inline(always)]
    fn add_ints(self, a: Self::Ints, b: Self::Ints) -> Self::Ints {
        from_fn(|at| a[at].wrapping_add(b[at]))
    }

    #[inline(always)]
    fn store_ints(self, ints: Self::Ints) -> [i32; LANES / 2] {
        ints
    }

    #[inline(always)]
    fn total(self, ints: Self::Ints) -> i32 {
        ints.into_iter().fold(0, i32::wrapping_add)
    }
}
