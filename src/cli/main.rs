//! `shisan`: the command for people. It uses only the library's public API.

mod arena;
mod board;
mod openings;
mod play;
mod results;
mod versioned;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "shisan", version, about = "Gomoku and Renju tools")]
enum Command {
    /// Play against Shisan in the terminal
    Play(play::Options),
    /// Play Gomocup brains against each other
    Match(Box<arena::Options>),
    /// Show the result of a match folder, or of all the shares of one match
    Report(results::Options),
    /// Print level openings, one a line
    Openings(openings::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Play(options) => play::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Match(options) => arena::run(&options),
        Command::Report(options) => results::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Openings(options) => openings::run(&options).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref()
            .is_some_and(|e: &std::io::Error| e.kind() == std::io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
