//! A vector in two 256-bit registers.

use std::{arch::x86_64::*, mem::transmute};

use super::{BytePairs, Half, Kernel, LANES, Simd, Vector};

/// Only [`run`] makes one.
#[derive(Clone, Copy)]
struct Avx2;

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Avx2)
}

impl Simd for Avx2 {
    type Shorts = [__m256i; 2];
    type Ints = [__m256i; 2];

    moves_by_transmute!(join);

    #[inline(always)]
    fn repeat(self, number: i16) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_set1_epi16(number); 2] }
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_set1_epi32(transmute::<[i16; 2], i32>(pair)); 2] }
    }

    #[inline(always)]
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_add_epi16(a[0], b[0]), _mm256_add_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn subtract(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_sub_epi16(a[0], b[0]), _mm256_sub_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn clip(self, shorts: Self::Shorts, ceiling: i16) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe {
            let (zero, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(ceiling));
            [
                _mm256_min_epi16(_mm256_max_epi16(shorts[0], zero), ceiling),
                _mm256_min_epi16(_mm256_max_epi16(shorts[1], zero), ceiling),
            ]
        }
    }

    #[inline(always)]
    fn multiply_high(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_mulhrs_epi16(a[0], b[0]), _mm256_mulhrs_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn multiply_byte_pairs(self, unsigned: Self::Shorts, signed: &BytePairs) -> Self::Shorts {
        let signed = self.load(&signed.packed);
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe {
            [
                _mm256_maddubs_epi16(unsigned[0], signed[0]),
                _mm256_maddubs_epi16(unsigned[1], signed[1]),
            ]
        }
    }

    #[inline(always)]
    fn multiply_pairs(self, a: Self::Shorts, b: Self::Shorts) -> Self::Ints {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_madd_epi16(a[0], b[0]), _mm256_madd_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn zero(self) -> Self::Ints {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_setzero_si256(); 2] }
    }

    #[inline(always)]
    fn add_ints(self, a: Self::Ints, b: Self::Ints) -> Self::Ints {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe { [_mm256_add_epi32(a[0], b[0]), _mm256_add_epi32(a[1], b[1])] }
    }

    #[inline(always)]
    fn total(self, ints: Self::Ints) -> i32 {
        // SAFETY: `self` proves that the processor has the instructions.
        unsafe {
            let eight = _mm256_add_epi32(ints[0], ints[1]);
            let four =
                _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }
}
