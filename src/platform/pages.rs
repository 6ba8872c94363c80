//! A large block of zeros that threads share, and how the system comes to back it with memory.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// The words of one cache line.
pub type CacheLine = [AtomicU64; 8];

const WORDS_PER_LINE: usize = size_of::<CacheLine>() / size_of::<AtomicU64>();
const PAGE: usize = 4096;

pub struct Pages {
    /// Asking for their alignment would make the allocator write the zeros itself.
    words: Box<[AtomicU64]>,
    /// The first word that starts a cache line.
    first: usize,
    lines: usize,
    /// The words before this one have their memory.
    backed: AtomicUsize,
}

impl Pages {
    /// At least one line. The memory is not touched here, so this is quick.
    pub fn new(bytes: usize) -> Self {
        let lines = (bytes / size_of::<CacheLine>()).max(1);
        let words = Box::<[AtomicU64]>::new_zeroed_slice((lines + 1) * WORDS_PER_LINE);
        // SAFETY: an `AtomicU64` has the representation of a `u64`, for which zero is valid.
        let words = unsafe { words.assume_init() };
        let first = words.as_ptr().align_offset(size_of::<CacheLine>());
        Self { words, first, lines, backed: AtomicUsize::new(0) }
    }

    pub fn bytes(&self) -> usize {
        self.lines * size_of::<CacheLine>()
    }

    /// The line that the high bits of `key` choose.
    #[inline]
    pub fn line(&self, key: u64) -> &CacheLine {
        let index = ((u128::from(key) * self.lines as u128) >> 64) as usize;
        &self.words[self.first..].as_chunks().0[index]
    }

    /// Has the system provide a little more of the memory, and says whether any was left.
    ///
    /// A page that is first read and then written faults twice, and the second fault stalls every
    /// other thread. Writing first avoids that, and small steps keep an eye on the clock.
    pub fn prefault_step(&self) -> bool {
        const WORDS_PER_PAGE: usize = PAGE / size_of::<AtomicU64>();
        const STEP: usize = 64 * WORDS_PER_PAGE;
        let claim = |start| (start < self.words.len()).then_some(start + STEP);
        let Ok(start) = self.backed.fetch_update(Relaxed, Relaxed, claim) else { return false };
        for word in self.words[start..].iter().take(STEP).step_by(WORDS_PER_PAGE) {
            // A write that cannot lose what another thread has stored.
            let _ = word.compare_exchange(0, 0, Relaxed, Relaxed);
        }
        true
    }

    /// Says whether memory that is still to be provided should come in huge pages, which spare misses of
    /// the TLB. Only Linux grants them for the asking, and it is free to refuse.
    pub fn ask_for_huge_pages(&self, wanted: bool) {
        #[cfg(target_os = "linux")]
        {
            /// The usual size. Every size of ordinary pages divides it.
            const HUGE_PAGE: usize = 2 << 20;
            let skipped = self.words.as_ptr().align_offset(HUGE_PAGE);
            let whole = self.words.get(skipped..).unwrap_or_default();
            let bytes = size_of_val(whole) / HUGE_PAGE * HUGE_PAGE;
            let advice = if wanted { libc::MADV_HUGEPAGE } else { libc::MADV_NOHUGEPAGE };
            if bytes > 0 {
                // SAFETY: the range lies within our own block, and this advice changes no contents.
                unsafe { libc::madvise(whole.as_ptr().cast_mut().cast(), bytes, advice) };
            }
        }
        #[cfg(not(target_os = "linux"))]
        let _ = wanted;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backing_the_memory_keeps_what_was_stored() {
        let (pages, keys) = (Pages::new(5 << 20), (0..1000).map(|at| at * (u64::MAX / 999)));
        keys.clone().for_each(|key| pages.line(key)[0].store(!key, Relaxed));
        pages.ask_for_huge_pages(true);
        while pages.prefault_step() {}
        for key in keys {
            assert!(pages.line(key).as_ptr().addr().is_multiple_of(size_of::<CacheLine>()));
            assert_eq!(pages.line(key)[0].load(Relaxed), !key);
        }
    }
}
