//! A vector in four of WebAssembly's 128-bit values.

use std::arch::wasm32::*;

use super::{BytePairs, Half, Kernel, LANES, Simd, Vector};

/// WebAssembly has no detection at run time: a module that uses these needs them to load at all.
#[derive(Clone, Copy)]
struct Simd128;

type Quarters = [v128; 4];

#[inline(never)]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Simd128)
}

/// A macro, since an intrinsic cannot be passed to a function.
macro_rules! each {
    ($operation:ident, $a:expr, $b:expr) => {{
        let (a, b): (Quarters, Quarters) = ($a, $b);
        [
            $operation(a[0], b[0]),
            $operation(a[1], b[1]),
            $operation(a[2], b[2]),
            $operation(a[3], b[3]),
        ]
    }};
}

impl Simd for Simd128 {
    type Shorts = Quarters;
    type Ints = Quarters;

    moves_by_transmute!(join);

    #[inline(always)]
    fn repeat(self, number: i16) -> Self::Shorts {
        [i16x8_splat(number); 4]
    }

    #[inline(always)]
    fn repeat_pair(self, [a, b]: [i16; 2]) -> Self::Shorts {
        [i32x4_splat(i32::from(a as u16) | i32::from(b) << 16); 4]
    }

    #[inline(always)]
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        each!(i16x8_add, a, b)
    }

    #[inline(always)]
    fn subtract(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        each!(i16x8_sub, a, b)
    }

    #[inline(always)]
    fn clip(self, shorts: Self::Shorts, ceiling: i16) -> Self::Shorts {
        let positive = each!(i16x8_max, shorts, [i16x8_splat(0); 4]);
        each!(i16x8_min, positive, [i16x8_splat(ceiling); 4])
    }

    #[inline(always)]
    fn multiply_high(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        each!(i16x8_q15mulr_sat, a, b)
    }

    #[inline(always)]
    fn multiply_byte_pairs(self, unsigned: Self::Shorts, signed: &BytePairs) -> Self::Shorts {
        let low = each!(v128_and, unsigned, self.repeat(0xFF));
        let high = unsigned.map(|lanes| u16x8_shr(lanes, 8));
        let low = each!(i16x8_mul, low, self.load(&signed.widened[0]));
        let high = each!(i16x8_mul, high, self.load(&signed.widened[1]));
        each!(i16x8_add_sat, low, high)
    }

    #[inline(always)]
    fn multiply_pairs(self, a: Self::Shorts, b: Self::Shorts) -> Self::Ints {
        each!(i32x4_dot_i16x8, a, b)
    }

    #[inline(always)]
    fn zero(self) -> Self::Ints {
        [i32x4_splat(0); 4]
    }

    #[inline(always)]
    fn add_ints(self, a: Self::Ints, b: Self::Ints) -> Self::Ints {
        each!(i32x4_add, a, b)
    }

    #[inline(always)]
    fn total(self, [a, b, c, d]: Self::Ints) -> i32 {
        let four = i32x4_add(i32x4_add(a, b), i32x4_add(c, d));
        let two = i32x4_add(four, i32x4_shuffle::<2, 3, 2, 3>(four, four));
        i32x4_extract_lane::<0>(two).wrapping_add(i32x4_extract_lane::<1>(two))
    }
}
