//! Threads as an optional help: where the system has none to give, the caller works alone.

use std::{iter, num::NonZero, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// One where the system cannot tell.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Lets another thread have this core.
pub fn give_way() {
    thread::yield_now();
}

/// Threads that wait between searches, so that a move does not pay for starting them.
pub struct Helpers(Option<ThreadPool>);

impl Helpers {
    /// `count` of them, or none if the system refuses.
    pub fn new(count: usize) -> Self {
        let start = || ThreadPoolBuilder::new().num_threads(count).build();
        Self((count > 0).then(start).and_then(|started| {
            started.inspect_err(|error| log::warn!("searching on one thread: {error}")).ok()
        }))
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Gives each helper one of `jobs`, does `lead` on the caller's thread, and waits for all.
    pub fn run(
        &self,
        jobs: impl Iterator<Item = impl FnOnce() + Send> + Send,
        lead: impl FnOnce(),
    ) {
        let Some(pool) = &self.0 else { return lead() };
        // The caller may be a worker of its own rayon pool. Waiting in a rayon scope, it would take up
        // that pool's other jobs, and so overrun its time or its stack. Hence another thread waits there.
        let help = || pool.in_place_scope(|scope| jobs.for_each(|job| scope.spawn(move |_| job())));
        with_helpers_on_call(iter::once(help), |start| {
            start();
            lead();
        });
    }
}

/// Does `lead`, which may call its argument to start a thread for each of `jobs`, and waits for
/// those. A job whose thread the system refuses is left undone.
pub fn with_helpers_on_call(
    mut jobs: impl Iterator<Item = impl FnOnce() + Send>,
    lead: impl FnOnce(&mut dyn FnMut()),
) {
    thread::scope(|scope| {
        lead(&mut || {
            for job in jobs.by_ref() {
                _ = thread::Builder::new().spawn_scoped(scope, job);
            }
        });
    });
}

/// Frees `value` without making the caller wait, if a thread can be had.
pub fn drop_in_background(value: impl Send + 'static) {
    _ = thread::Builder::new().spawn(move || drop(value));
}

#[cfg(test)]
mod tests {
    use std::{
        sync::{
            Mutex,
            mpsc::{RecvTimeoutError, channel},
        },
        time::Duration,
    };

    use super::*;

    #[test]
    fn a_rayon_worker_takes_up_no_other_job_while_it_waits_for_its_helpers() {
        let callers = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let (other_job_ran, has_other_job_run) = channel();
        let seen = Mutex::new(None);
        callers.in_place_scope(|scope| {
            scope.spawn(|scope| {
                scope.spawn(|_| _ = other_job_ran.send(()));
                let seen = &seen;
                let help = move || {
                    let outcome = has_other_job_run.recv_timeout(Duration::from_millis(100));
                    *seen.lock().unwrap() = Some(outcome);
                };
                Helpers::new(1).run([help].into_iter(), || {});
            });
        });
        assert_eq!(seen.into_inner().unwrap(), Some(Err(RecvTimeoutError::Timeout)));
    }
}
