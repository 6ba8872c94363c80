//! An allocation that fails ends the command with a message, instead of an abort.
//!
//! Files, trees and proofs reserve their memory and fail with an error of their own. This is for
//! all the rest. Stable Rust has no hook for it, and a wrapped allocator could not tell it from a
//! reservation whose failure the search takes in its stride.

use nix::{
    errno::Errno,
    libc,
    sys::signal::{SigHandler, Signal, signal},
};

const MESSAGE: &str = "error: there is not enough memory\n";

pub fn end_with_a_message() {
    // SAFETY: the handler does only what a signal handler may, and the old one is never called.
    _ = unsafe { signal(Signal::SIGABRT, SigHandler::Handler(on_abort)) };
}

/// An abort with another cause goes on when this returns.
extern "C" fn on_abort(_: libc::c_int) {
    if Errno::last() == Errno::ENOMEM {
        // SAFETY: both calls are async-signal-safe, and the pointer and length are those of a `str`.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(1);
        }
    }
}
