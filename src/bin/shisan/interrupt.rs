//! How Ctrl-C ends a command that has something to show for its work so far.

use std::process::ExitCode;

use anyhow::{Context, Result};
#[cfg(not(unix))]
use ctrlc::set_handler as on_interrupt;
use shisan::Stop;

use crate::print_error::print_error;

/// What a shell reports for a program ended by Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Runs `job` with a flag that Ctrl-C sets. It should then still print what it knows. It may set
/// the flag itself.
pub fn interruptible(job: impl FnOnce(&Stop) -> Result<()>) -> Result<ExitCode> {
    let (stop, interrupted) = (Stop::new(), Stop::new());
    let flags = [interrupted.clone(), stop.clone()];
    on_interrupt(move || flags.iter().for_each(Stop::stop)).context("cannot watch for Ctrl-C")?;
    let outcome = job(&stop);
    if !interrupted.is_set() {
        return outcome.map(|()| ExitCode::SUCCESS);
    } else if let Err(error) = outcome {
        print_error(format_args!("error: {error:#}"));
    }
    Ok(INTERRUPTED.into())
}

/// Calls `handler` on Ctrl-C and on a request to terminate, but keeps `nohup` working.
#[cfg(unix)]
fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    use nix::sys::signal::{SigHandler, Signal, signal};

    // SAFETY: ignoring a signal runs no code, and the handler that is returned is never called.
    let ignore_hangups = || unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    let under_nohup = matches!(ignore_hangups()?, SigHandler::SigIgn);
    ctrlc::set_handler(handler)?;
    if under_nohup {
        ignore_hangups()?;
    }
    Ok(())
}
