//! Picks faster instructions at run time, so that one binary suits every processor.

use anyhow::{Context, Result, ensure};
use once_cell::sync::OnceCell;

/// The instruction sets that the hot loops are compiled for. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    Portable,
    /// With BMI1, BMI2 and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// The F and BW parts, on top of [`Self::Avx2`].
    #[cfg(target_arch = "x86_64")]
    Avx512,
    /// WebAssembly's, if the build turns them on.
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
}

/// Proof that this processor has some [`Instructions`]. Only [`Self::available`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(Instructions);

static CHOSEN: OnceCell<Cpu> = OnceCell::new();

impl Cpu {
    /// Slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let faster = {
            use is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = avx2 && has!("avx512f") && has!("avx512bw");
            [avx2.then_some(Instructions::Avx2), avx512.then_some(Instructions::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let faster = [
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Instructions::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Instructions::Simd128),
        ];
        [Some(Instructions::Portable)].into_iter().chain(faster).flatten().map(Self)
    }

    /// The fastest, unless another was forced.
    pub fn chosen() -> Self {
        *CHOSEN.get_or_init(|| Self::available().last().unwrap_or(Self(Instructions::Portable)))
    }

    /// Chooses by name, for the whole process. It must come before the first search.
    pub fn force(name: &str) -> Result<()> {
        let cpu = Self::available().find(|cpu| cpu.name().eq_ignore_ascii_case(name));
        let cpu = cpu.with_context(|| {
            let names = Vec::from_iter(Self::available().map(Self::name)).join(", ");
            format!("this processor has no {name:?} path, only {names}")
        })?;
        ensure!(CHOSEN.set(cpu).is_ok(), "the instructions are already chosen");
        Ok(())
    }

    #[inline]
    pub fn instructions(self) -> Instructions {
        self.0
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "avx512",
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => "simd128",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Instructions::Neon => "neon",
        }
    }

    /// Runs `work`, with AVX2 and BMI where there are any. Only what is inlined into it gets them.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Instructions::Portable {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `available` has seen that the processor has these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}
