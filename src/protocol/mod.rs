//! `pbrain-shisan`: the Gomocup protocol on standard input and output. See `protocol.md`.
//!
//! Two threads share the work. The [`reader`] parses input at all times, so that it can interrupt
//! a search. The [`session`] carries the commands out in order, and does the searching.

mod bench;
mod blocked;
mod command;
mod config;
mod database;
mod display;
mod opening;
mod output;
mod parser;
mod reader;
mod session;
mod settings;
mod words;

use std::{
    io::{self, Write},
    process::ExitCode,
    sync::mpsc,
    thread,
};

use anyhow::{Context, bail};
pub use bench::bench;

use crate::platform::Cpu;

/// Commands that may wait for the session. Beyond this the reader waits too, which bounds memory.
const QUEUE: usize = 256;

const HELP: &str = "\
Shisan, a Gomoku and Renju brain for Piskvork, Gomocup and other managers.

Usage:
  pbrain-shisan                  speak the Gomocup protocol on standard input and output
  pbrain-shisan bench [THREADS]  search fixed positions; print the node count and the speed
  pbrain-shisan --cpu PATH ...   the same, on the portable, avx2, avx512 or neon path
  pbrain-shisan --help | --version

Try it:
  printf 'START 15\\nINFO timeout_turn 500\\nTURN 7,7\\nEND\\n' | pbrain-shisan

With RUST_LOG=debug it also logs, as DEBUG lines.";

/// The whole of `pbrain-shisan`, to be called from `main`: it reads the process's arguments, takes
/// over standard input and output, and installs a logger and a panic hook.
pub fn run_brain() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|a| a.to_string_lossy().into_owned()).collect();
    match run(&Vec::from_iter(arguments.iter().map(String::as_str))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "ERROR {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> anyhow::Result<()> {
    match arguments {
        [] => serve()?,
        // Yixin-Board passes this. All that we read and write is UTF-8.
        ["--force-utf8", rest @ ..] => run(rest)?,
        ["--cpu", name, rest @ ..] => Cpu::force(name).and_then(|()| run(rest))?,
        ["bench"] => bench::run(1)?,
        ["bench", threads] => bench::run(
            threads.parse().with_context(|| format!("{threads:?} is not a number of threads"))?,
        )?,
        ["--help" | "-h"] => output::line(HELP),
        ["--version" | "-V"] => output::line(concat!("pbrain-shisan ", env!("CARGO_PKG_VERSION"))),
        _ => bail!("unknown arguments {:?}; try --help", arguments.join(" ")),
    }
    Ok(())
}

/// Carries `input` out as the brain would, and counts its commands. It is for the fuzzer, so every
/// search is told to move at once, whatever limits the input sets.
pub fn run_session(input: &[u8]) -> usize {
    let (sender, requests) = mpsc::sync_channel(input.len() + 1);
    reader::run(input, &sender);
    let requests = Vec::from_iter(requests.try_iter());
    let count = requests.len();
    requests.iter().for_each(|request| request.interrupts.move_now.stop());
    session::Session::new(settings::Settings::default()).run(requests);
    count
}

fn serve() -> anyhow::Result<()> {
    output::capture_diagnostics();
    let (sender, requests) = mpsc::sync_channel(QUEUE);
    // The reader is never joined: after END it may be blocked on an input that stays open.
    let reader = thread::Builder::new().name("reader".into());
    reader
        .spawn(move || reader::run(io::stdin().lock(), &sender))
        .context("cannot start a thread")?;
    session::Session::new(config::settings()).run(requests);
    Ok(())
}
