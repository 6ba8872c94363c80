//! The few vector operations that the network needs, once for each instruction set.
//!
//! The network is written once against [`Simd`]. Every operation says what it does on overflow, or
//! else wraps, so all versions give identical results for any weights.

/// The operations of a [`Simd`] that only move bytes. `join` is asked for by name, since a single
/// register is filled faster from its halves than by way of memory.
#[allow(unused_macros, reason = "the portable path has no registers")]
macro_rules! moves_by_transmute {
    () => {
        moves_by_transmute!(load(vector: &Vector) -> Self::Shorts = *vector);
        moves_by_transmute!(store(shorts: Self::Shorts) -> Vector = shorts);
        moves_by_transmute!(split(shorts: Self::Shorts) -> [Half; 2] = shorts);
        moves_by_transmute!(store_ints(ints: Self::Ints) -> [i32; LANES / 2] = ints);
    };
    (join) => {
        moves_by_transmute!();
        moves_by_transmute!(join(low: &Half, high: &Half) -> Self::Shorts = [*low, *high]);
    };
    ($name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $bytes:expr) => {
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $result {
            // SAFETY: both types are 64 bytes of plain integers.
            unsafe { std::mem::transmute($bytes) }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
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

/// Two signed bytes in each lane.
pub struct BytePairs {
    packed: Vector,
    /// The low bytes and the high ones. WebAssembly cannot multiply bytes.
    #[cfg(target_feature = "simd128")]
    widened: [Vector; 2],
}

impl BytePairs {
    pub fn new(packed: Vector) -> Self {
        Self {
            packed,
            #[cfg(target_feature = "simd128")]
            widened: [8, 0].map(|shift| Vector(packed.0.map(|pair| pair << shift >> 8))),
        }
    }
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
    fn repeat(self, number: i16) -> Self::Shorts;
    fn repeat_pair(self, pair: [i16; 2]) -> Self::Shorts;
    fn add(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    fn subtract(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    /// Brings each number between 0 and `ceiling`.
    fn clip(self, shorts: Self::Shorts, ceiling: i16) -> Self::Shorts;
    /// Multiplies lane by lane, and divides by 2¹⁵, rounding halves up. No number of `b` may be
    /// `i16::MIN`, whose square processors disagree on.
    fn multiply_high(self, a: Self::Shorts, b: Self::Shorts) -> Self::Shorts;
    /// Takes each lane as two bytes, multiplies them one by one, and adds the two products. This sum
    /// saturates.
    fn multiply_byte_pairs(self, unsigned: Self::Shorts, signed: &BytePairs) -> Self::Shorts;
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
        #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
        Instructions::Neon => neon::run(kernel),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every operation on two vectors.
    struct Operations(Vector, Vector);

    impl Kernel for Operations {
        type Output = (Vec<[i16; LANES]>, [i32; LANES / 2], i32);

        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let (a, b) = (simd.load(&self.0), simd.load(&self.1));
            let [first, second, ..] = self.1.0;
            let shorts = [
                simd.join(&simd.split(a)[1], &simd.split(b)[0]),
                simd.repeat(first),
                simd.repeat_pair([first, second]),
                simd.add(a, b),
                simd.subtract(a, b),
                simd.clip(a, first.max(0)),
                simd.multiply_high(a, simd.load(&Vector(self.1.0.map(|it| it.max(-i16::MAX))))),
                simd.multiply_byte_pairs(a, &BytePairs::new(self.1)),
            ];
            let ints = simd.add_ints(simd.multiply_pairs(a, b), simd.multiply_pairs(b, b));
            let ints = simd.add_ints(ints, simd.zero());
            (shorts.map(|it| simd.store(it).0).into(), simd.store_ints(ints), simd.total(ints))
        }
    }

    #[test]
    fn every_path_overflows_as_the_portable_one_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut number = |_| [i16::MIN, i16::MAX, -1, 0x7F7F, rng.i16(..)][rng.usize(..5)];
        for _ in 0..200 {
            let [a, b] = [(); 2].map(|()| Vector(std::array::from_fn(&mut number)));
            let expected = portable::run(Operations(a, b));
            for cpu in Cpu::available() {
                assert_eq!(dispatch(cpu, Operations(a, b)), expected, "{cpu:?}");
            }
        }
    }
}
