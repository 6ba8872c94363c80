//! A vector in one 512-bit register.

use std::{arch::x86_64::*, mem::transmute};

use super::{BytePairs, Half, Kernel, LANES, Simd, Vector};

/// Only [`run`] makes one.
#[derive(Clone, Copy)]
struct Avx512;

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Avx512)
}

impl Simd for Avx512 {
    type Shorts = __m512i;
    type Ints = __m512i;

    moves_by_transmute!();

    #[inline(always)]
    fn join(self, low: &Half, high: &Half) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions, and a half is 32 bytes of
        // plain integers.
        unsafe {
            let [low, high] = transmute::<[Half; 2], [__m256i; 2]>([*low, *high]);
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        }
    }

    #[inline(always)]
    fn repeat(self, number: i16) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_set1_epi16(number) }
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_set1_epi32(transmute::<[i16; 2], i32>(pair)) }
    }

    #[inline(always)]
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_add_epi16(a, b) }
    }

    #[inline(always)]
    fn subtract(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn clip(self, shorts: Self::Shorts, ceiling: i16) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe {
            _mm512_min_epi16(
                _mm512_max_epi16(shorts, _mm512_setzero_si512()),
                _mm512_set1_epi16(ceiling),
            )
        }
    }

    #[inline(always)]
    fn multiply_high(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_mulhrs_epi16(a, b) }
    }

    #[inline(always)]
    fn multiply_byte_pairs(self, unsigned: Self::Shorts, signed: &BytePairs) -> Self::Shorts {
        let signed = self.load(&signed.packed);
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_maddubs_epi16(unsigned, signed) }
    }

    #[inline(always)]
    fn multiply_pairs(self, a: Self::Shorts, b: Self::Shorts) -> Self::Ints {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_madd_epi16(a, b) }
    }

    #[inline(always)]
    fn zero(self) -> Self::Ints {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn add_ints(self, a: Self::Ints, b: Self::Ints) -> Self::Ints {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_add_epi32(a, b) }
    }

    #[inline(always)]
    fn total(self, ints: Self::Ints) -> i32 {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { _mm512_reduce_add_epi32(ints) }
    }
}
