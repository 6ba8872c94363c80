//! Another way to start the trainer: it passes its arguments on to the package in `tools/train`.

use std::{
    env, io,
    process::{Command, ExitCode},
};

fn main() -> io::Result<ExitCode> {
    eprintln!("note: running `cargo run --release -p shisan-train`");
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/train/Cargo.toml");
    let status = Command::new(env!("CARGO"))
        .args(["run", "--release", "--manifest-path", manifest, "--"])
        .args(env::args_os().skip(1))
        .status()?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1).into())
}
