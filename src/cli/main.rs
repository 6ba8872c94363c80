//! `shisan`: the command for people. It uses only the library's public API.

mod analyze;
mod arena;
mod board;
mod convert;
mod diagram;
mod effort;
mod openings;
mod play;
mod proof;
mod records;
mod results;
mod solve;
mod source;
mod text;
mod threats;
mod versioned;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "shisan", version, about = "Gomoku and Renju tools")]
enum Command {
    /// Play against Shisan in the terminal
    Play(play::Options),
    /// Show the best lines of a position, or review a game
    #[command(alias = "analyse")]
    Analyze(analyze::Options),
    /// Look for a forcing win, and prove it
    Solve(solve::Options),
    /// Check the proof of a win against the rules alone
    Verify(proof::Options),
    /// Write a game in another file format
    Convert(convert::Options),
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
        Command::Analyze(options) => effort::interruptible(|stop| analyze::run(&options, stop)),
        Command::Solve(options) => effort::interruptible(|stop| solve::run(&options, stop)),
        Command::Verify(options) => proof::run(&options).map(|()| ExitCode::SUCCESS),
        Command::Convert(options) => convert::run(&options).map(|()| ExitCode::SUCCESS),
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
