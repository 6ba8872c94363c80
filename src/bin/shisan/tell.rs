//! Messages on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use shisan::internals::plain;

/// One line. It may quote any file, so control characters are taken out. Unlike `eprintln!`, it
/// does not panic if nobody is listening.
pub fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", plain(&message.to_string()));
}
