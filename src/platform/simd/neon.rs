//! A vector in four 128-bit registers of a 64-bit Arm processor.

use std::{arch::aarch64::*, mem::transmute};

use super::{BytePairs, Half, Kernel, LANES, Simd, Vector};

#[derive(Clone, Copy)]
struct Neon;

#[inline(never)]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Neon)
}

#[inline(always)]
fn each<A: Copy, B>(a: [A; 4], b: [A; 4], work: impl Fn(A, A) -> B) -> [B; 4] {
    [work(a[0], b[0]), work(a[1], b[1]), work(a[2], b[2]), work(a[3], b[3])]
}

impl Simd for Neon {
    type Shorts = [int16x8_t; 4];
    type Ints = [int32x4_t; 4];

    moves_by_transmute!(join);

    #[inline(always)]
    fn repeat(self, number: i16) -> Self::Shorts {
        // SAFETY: this file is compiled only for processors with NEON.
        unsafe { [vdupq_n_s16(number); 4] }
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Self::Shorts {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { transmute([pair; LANES / 2]) }
    }

    #[inline(always)]
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: this file is compiled only for processors with NEON.
        each(a, b, |a, b| unsafe { vaddq_s16(a, b) })
    }

    #[inline(always)]
    fn subtract(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: this file is compiled only for processors with NEON.
        each(a, b, |a, b| unsafe { vsubq_s16(a, b) })
    }

    #[inline(always)]
    fn clip(self, shorts: Self::Shorts, ceiling: i16) -> Self::Shorts {
        // SAFETY: this file is compiled only for processors with NEON.
        each(shorts, self.repeat(ceiling), |a, top| unsafe {
            vminq_s16(vmaxq_s16(a, vdupq_n_s16(0)), top)
        })
    }

    /// The one instruction for this would saturate.
    #[inline(always)]
    fn multiply_high(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts {
        // SAFETY: this file is compiled only for processors with NEON.
        each(a, b, |a, b| unsafe { vqrdmulhq_s16(a, b) })
    }

    #[inline(always)]
    fn multiply_byte_pairs(self, unsigned: Self::Shorts, signed: &BytePairs) -> Self::Shorts {
        let signed = self.load(&signed.packed);
        // SAFETY: this file is compiled only for processors with NEON.
        each(unsigned, signed, |a, b| unsafe {
            let low =
                vmulq_s16(vandq_s16(a, vdupq_n_s16(0xFF)), vshrq_n_s16::<8>(vshlq_n_s16::<8>(b)));
            let high = vreinterpretq_s16_u16(vshrq_n_u16::<8>(vreinterpretq_u16_s16(a)));
            vqaddq_s16(low, vmulq_s16(high, vshrq_n_s16::<8>(b)))
        })
    }

    #[inline(always)]
    fn multiply_pairs(self, a: Self::Shorts, b: Self::Shorts) -> Self::Ints {
        // SAFETY: this file is compiled only for processors with NEON.
        each(a, b, |a, b| unsafe {
            vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b))
        })
    }

    #[inline(always)]
    fn zero(self) -> Self::Ints {
        // SAFETY: this file is compiled only for processors with NEON.
        unsafe { [vdupq_n_s32(0); 4] }
    }

    #[inline(always)]
    fn add_ints(self, a: Self::Ints, b: Self::Ints) -> Self::Ints {
        // SAFETY: this file is compiled only for processors with NEON.
        each(a, b, |a, b| unsafe { vaddq_s32(a, b) })
    }

    #[inline(always)]
    fn total(self, [a, b, c, d]: Self::Ints) -> i32 {
        // SAFETY: this file is compiled only for processors with NEON.
        unsafe { vaddvq_s32(vaddq_s32(vaddq_s32(a, b), vaddq_s32(c, d))) }
    }
}
