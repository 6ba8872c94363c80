//! The few vector operations that the network needs, once for each instruction set.
//!
//! The network is written once against [`Simd`]. Every operation wraps on overflow, so all versions
//! give identical results for any weights.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use super::{Cpu, Instructions};

/// The numbers in a [`Vector`].
pub const LANES: usize = 32;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Vector(pub [i16; LANES]);

impl Vector {
    pub const ZERO: Self = Self([0; LANES]);
}

/// Half of a [`Vector`].
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Half(pub [i16; LANES / 2]);

impl Half {
    pub const ZERO: Self = Self([0; LANES / 2]);
}

/// A value of this type is proof that the processor has the instructions.
pub trait Simd: Copy {
    /// A [`Vector`] in registers.
    type Shorts: Copy;
    /// Half as many `i32`.
    type Ints: Copy;

    fn load(self, vector: &Vector) -> Self::Shorts;
    fn store(self, shorts: Self::Shorts) -> Vector;
    fn join(self, low: &Half, high: &Half) -> Self::Shorts;
    fn split(self, shorts: Self::Shorts) -> [Half; 2];
    fn repeat_pair(self, pair: [i16; 2]) -> Self::Shorts;
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    fn subtract(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    /// Brings each number between 0 and `ceiling`.
    fn clip(self, shorts: Self::Shorts, ceiling: i16) -> Self::Shorts;
    /// Multiplies lane by lane, and divides by 2¹⁵, rounding halves up.
    fn multiply_high(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    /// Multiplies lane by lane, and adds each two neighbouring products.
    fn multiply_pairs(self, a: Self::Shorts, b: Self::Shorts) -> Self::Ints;

    fn zero(self) -> Self::Ints;
    fn add_ints(self, a: Self::Ints, b: Self::Ints) -> Self::Ints;
    fn store_ints(self, ints: Self::Ints) -> [i32; LANES / 2];
    fn total(self, ints: Self::Ints) -> i32;
}

/// Work that can be done with any [`Simd`]: a closure cannot be generic. `run` and all that it
/// calls must be inlined, or they are compiled without the instructions.
pub trait Kernel {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

#[inline]
pub fn dispatch<K: Kernel>(cpu: Cpu, kernel: K) -> K::Output {
    match cpu.instructions() {
        Instructions::Portable => portable::run(kernel),
        // SAFETY: a `Cpu` names only instructions that the processor has.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx2 => unsafe { avx2::run(kernel) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx512 => unsafe { avx512::run(kernel) },
        #[cfg(target_feature = "simd128")]
        Instructions::Simd128 => simd128::run(kernel),
    }
}
