//! Long work that lets other Python threads run, and that Ctrl-C stops.

use std::{panic::resume_unwind, sync::mpsc, thread, time::Duration};

use pyo3::prelude::*;
use shisan::Stop;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Does `work` on a thread of its own, while the caller's waits without the GIL and now and then
/// runs Python's signal handlers. So the work never waits for the GIL. If a handler raises, the work
/// is stopped, and the exception takes the place of its result.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&Stop) -> PyResult<T> + Send,
) -> PyResult<T> {
    let stop = &Stop::new();
    py.detach(|| {
        thread::scope(|scope| {
            let (working, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _until_the_end = working;
                work(stop)
            })?;
            while ended.recv_timeout(SIGNAL_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                // It cannot attach once the interpreter is shutting down.
                let handled = Python::try_attach(|py| py.check_signals());
                handled.transpose().inspect_err(|_| stop.stop())?;
            }
            worker.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    })
}
