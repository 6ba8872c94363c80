//! Messages on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use shisan::internals::sanitise;

/// One line. It may quote any file, so control characters are taken out. Unlike `eprintln!`, it
/// does not panic if nobody is listening.
pub fn print_error(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", sanitise(&message.to_string()));
}
