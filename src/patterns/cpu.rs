//! Picks faster instructions at run time, so that one binary suits every processor.

/// Which instructions the hot loops may use. Both choices run the same source code, compiled
/// twice, so they give the same results.
#[derive(Clone, Copy)]
pub struct Cpu {
    /// Set only by [`Self::detect`].
    has_avx2: bool,
}

impl Cpu {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx2 = false;
        Self { has_avx2 }
    }

    pub fn name(self) -> &'static str {
        if self.has_avx2 { "AVX2 and BMI2" } else { "portable" }
    }

    /// Runs `work`. Only what is inlined into it gets the faster instructions.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `detect` has seen that the processor has these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}
