//! How the engine and an open book share the process's memory limit.

use anyhow::{Result, ensure};

use crate::engine::api::LEAST_LIMIT;

/// SQLite's code and caches, the worker's stack, and the least backlog and transfer.
const LEAST_BOOK_BYTES: u64 = 3 << 20;
/// Of all further memory, the book gets one part in so many, for long comments and a long backlog.
const BOOK_PARTS: u64 = 16;
const LEAST_TRANSFER_BYTES: u64 = 512 << 10;
const UNLIMITED_BACKLOG_BYTES: u64 = 64 << 20;

/// Of a limit, if there is one.
#[derive(Clone, Copy)]
pub struct Shares(Option<u64>);

impl Shares {
    pub fn of(limit: Option<u64>) -> Self {
        Self(limit)
    }

    pub fn require_room(self) -> Result<()> {
        let least = LEAST_LIMIT + LEAST_BOOK_BYTES;
        ensure!(
            self.0.is_none_or(|it| it >= least),
            "a book needs a max_memory of at least {least}"
        );
        Ok(())
    }

    /// An import or an export takes all that the engine can do without.
    pub fn for_engine(self, is_in_transfer: bool) -> Option<u64> {
        let left = |limit| if is_in_transfer { 0 } else { spare(limit) };
        self.0.map(|limit| (LEAST_LIMIT + left(limit)).min(limit))
    }

    pub fn for_transfer(self) -> usize {
        bytes(self.0.map_or(u64::MAX, |limit| spare(limit).max(LEAST_TRANSFER_BYTES)))
    }

    /// For one position with its comment, of which a command holds several copies.
    pub fn for_entry(self) -> usize {
        bytes(self.0.map_or(u64::MAX, |limit| for_book(limit) / 6))
    }

    /// For the changes that wait while another process writes.
    pub fn for_backlog(self) -> usize {
        bytes(self.0.map_or(UNLIMITED_BACKLOG_BYTES, |limit| for_book(limit) / 6))
    }
}

fn for_book(limit: u64) -> u64 {
    LEAST_BOOK_BYTES + limit.saturating_sub(LEAST_LIMIT + LEAST_BOOK_BYTES) / BOOK_PARTS
}

fn spare(limit: u64) -> u64 {
    limit.saturating_sub(LEAST_LIMIT + for_book(limit))
}

fn bytes(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

/// Makes the allocator give back what has been freed, now and from now on. Otherwise glibc keeps as
/// much as the largest block that it has seen, for one thread, while another takes the same again.
pub fn return_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;

        const M_TRIM_THRESHOLD: c_int = -1;
        const M_MMAP_THRESHOLD: c_int = -3;
        const DEFAULT_THRESHOLD: c_int = 128 << 10;
        // SAFETY: these are glibc's signatures. Both functions take its locks, and accept any value.
        unsafe extern "C" {
            safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
            safe fn malloc_trim(pad: usize) -> c_int;
        }
        mallopt(M_TRIM_THRESHOLD, DEFAULT_THRESHOLD);
        mallopt(M_MMAP_THRESHOLD, DEFAULT_THRESHOLD);
        malloc_trim(0);
    }
}
