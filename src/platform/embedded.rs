//! Data that is compiled into the program.

/// Stops counting `data` towards the process's memory until it is read again. Only Linux is asked.
///
/// # Safety
///
/// `data` must be a constant of the program's file, such as `include_bytes!` gives. Other memory would
/// come back as zeros.
pub unsafe fn release_embedded(data: &[u8]) {
    #[cfg(target_os = "linux")]
    {
        /// Every size of ordinary pages divides it.
        const PAGES: usize = 64 << 10;
        let whole = data.get(data.as_ptr().align_offset(PAGES)..).unwrap_or_default();
        let bytes = whole.len() / PAGES * PAGES;
        // SAFETY: the range lies within `data`, which the system reads anew from the program's file.
        unsafe { libc::madvise(whole.as_ptr().cast_mut().cast(), bytes, libc::MADV_DONTNEED) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = data;
}
