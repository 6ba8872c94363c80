//! How the memory limit is shared out.

use crate::{engine::search::Budget, game::Error};

pub const MB: usize = 1 << 20;
/// The program, its pattern tables, stacks and buffers, with room to spare on every system.
pub const FIXED_BYTES: usize = 14 * MB;
/// A thread's board, stack, accumulators, move lists and dead ends.
const THREAD_BYTES: usize = 7 * MB / 4;
/// For having helpers at all: the thread that waits for them, and the histories that are exchanged.
const HELPERS_BYTES: usize = 3 * MB / 2;
/// [`FIXED_BYTES`] has room for the rest of the first thread.
const FIRST_THREAD_BYTES: usize = MB / 4;
/// The table leaves this much unused. The system counts the program's own pages too, and how many of
/// them it maps varies from run to run. A rule's pattern tables stay once it has been played.
const SLACK_BYTES: usize = 5 * MB / 4;
const MIN_PROVER_BYTES: usize = MB / 2;
/// What the prover's graph gets on top of a `hash_size`, so that a small one leaves a table.
const EXTRA_PROVER_BYTES: usize = 4 * MB;
const MIN_TABLE_BYTES: usize = MB;
pub const DEFAULT_LIMIT: usize = 512 * MB;
/// With less, there is no search.
pub const LEAST_LIMIT: u64 = (FIXED_BYTES + 3 * MB) as u64;
/// For each thread. Giving a larger table back to the system would hold up the exit, which managers
/// wait for.
const MAX_PLAYING_TABLE_BYTES: usize = 512 * MB;
/// About what a thread searches in a millisecond, and stores for each node.
const NODES_PER_MS: u64 = 1200;
const TABLE_BYTES_PER_NODE: u64 = 24;
/// A search of this many nodes on one thread outweighs the wait for huge pages.
const HUGE_PAGE_NODES: u64 = 1_000_000;

/// A memory limit that leaves one thread about `bytes` for the table and the prover's graph.
pub fn limit_for_hash_size(bytes: u64) -> u64 {
    bytes.saturating_add((FIXED_BYTES + pool_bytes(1) + EXTRA_PROVER_BYTES + SLACK_BYTES) as u64)
}

fn pool_bytes(threads: usize) -> usize {
    match threads.saturating_sub(1) {
        0 => FIRST_THREAD_BYTES,
        helpers => FIRST_THREAD_BYTES + HELPERS_BYTES + helpers * THREAD_BYTES,
    }
}

/// What fits into a memory limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryPlan {
    pub threads: usize,
    pub prover_bytes: usize,
    pub max_table_bytes: usize,
}

impl MemoryPlan {
    pub fn new(limit: Option<u64>, threads: usize) -> Result<Self, Error> {
        let limit = limit.map_or(DEFAULT_LIMIT, |bytes| bytes.try_into().unwrap_or(usize::MAX));
        let least = pool_bytes(1) + MIN_PROVER_BYTES;
        if (limit as u64) < LEAST_LIMIT {
            return Err(Error::TooLittleMemory { needed: LEAST_LIMIT });
        }
        // The threads get at most half of what is free, and the table the rest.
        let free = limit - FIXED_BYTES;
        let for_helpers = (free / 2 - least).saturating_sub(HELPERS_BYTES);
        let threads = threads.min(1 + for_helpers / (THREAD_BYTES + MIN_PROVER_BYTES));
        // In a won position the graph fills about a quarter as fast as the table.
        let prover_bytes = free / 6;
        let rest = free - pool_bytes(threads) - prover_bytes - SLACK_BYTES;
        Ok(Self { threads, prover_bytes, max_table_bytes: rest })
    }

    /// No more than the search can fill: the first touch of a page is slow, and a small table
    /// stays in the cache.
    pub fn table_bytes(&self, budget: &Budget, is_playing: bool) -> usize {
        let wanted = most_nodes(budget, self.threads).saturating_mul(TABLE_BYTES_PER_NODE);
        let most = match is_playing {
            true => MAX_PLAYING_TABLE_BYTES.saturating_mul(self.threads),
            false => usize::MAX,
        };
        wanted.clamp(MIN_TABLE_BYTES as u64, self.max_table_bytes.min(most) as u64) as usize
    }
}

/// About as many nodes as the budget allows.
fn most_nodes(budget: &Budget, threads: usize) -> u64 {
    let by_time = budget.max_time.map_or(u64::MAX, |time| {
        let ms = u64::try_from(time.as_millis()).unwrap_or(u64::MAX);
        ms.saturating_mul(NODES_PER_MS * threads as u64)
    });
    let by_depth = 1_u64.checked_shl(budget.depth + 4).unwrap_or(u64::MAX);
    budget.nodes.min(by_time).min(by_depth)
}

/// A huge page is zeroed whole at its first touch, so the first few hundred nodes can wait for most of a
/// new table, with no look at the clock in between.
pub fn affords_huge_pages(budget: &Budget) -> bool {
    most_nodes(budget, 1) >= HUGE_PAGE_NODES
}

/// `bytes`, halved until the system would grant them. A limit may allow more than it has.
pub fn obtainable(mut bytes: usize) -> usize {
    let is_granted = |bytes| {
        let mut trial = Vec::<u8>::new();
        let granted = trial.try_reserve_exact(bytes).is_ok();
        // Or the compiler may leave the allocation out, and call it a success.
        std::hint::black_box(&mut trial);
        // Once glibc has seen a large block freed, it takes the next of that size from its heap, and
        // keeps that memory when the table is outgrown.
        trial.shrink_to(1);
        granted
    };
    while bytes > MIN_TABLE_BYTES && !is_granted(bytes) {
        bytes /= 2;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_plan_fits_its_limit() {
        for megabytes in [17, 32, 70, 350, 2048] {
            for threads in [1, 2, 16, 256] {
                let plan = MemoryPlan::new(Some((megabytes * MB) as u64), threads).unwrap();
                let total = FIXED_BYTES
                    + pool_bytes(plan.threads)
                    + plan.prover_bytes
                    + plan.max_table_bytes;
                assert!(total + SLACK_BYTES <= megabytes * MB, "{plan:?}");
                assert!((1..=threads).contains(&plan.threads) && plan.max_table_bytes >= MB);
            }
        }
    }

    #[test]
    fn a_further_thread_is_paid_for_by_the_table() {
        let plans = [1, 2, 3].map(|threads| MemoryPlan::new(Some(70 << 20), threads).unwrap());
        assert_eq!(plans.map(|plan| plan.threads), [1, 2, 3]);
        let [one, two, three] = plans.map(|plan| plan.max_table_bytes);
        assert_eq!([one - two, two - three], [HELPERS_BYTES + THREAD_BYTES, THREAD_BYTES]);
    }

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn analysis_takes_what_it_is_given_and_the_system_has() {
        let endless = crate::Limits::default().budget(crate::platform::Instant::now(), 200);
        let plan = MemoryPlan::new(Some(8000 << 20), 2).unwrap();
        let taken = plan.table_bytes(&endless, false) + plan.prover_bytes;
        assert!((7950 * MB..8000 * MB).contains(&taken) && plan.prover_bytes > 1000 * MB);
        assert_eq!(plan.table_bytes(&endless, true), 2 * 512 * MB);
        assert_eq!(obtainable(MB), MB);
        assert!(obtainable(1 << 62) < 1 << 57);
    }

    #[test]
    fn too_low_a_limit_names_the_least_that_works() {
        let needed = 17 << 20;
        assert_eq!(MemoryPlan::new(Some(needed - 1), 1), Err(Error::TooLittleMemory { needed }));
    }
}
