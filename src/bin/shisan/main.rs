//! `shisan`: the command for people. It holds arguments, output and the terminal; the library does
//! the work.

mod analyze;
mod arena;
mod arguments;
mod book;
mod convert;
mod interrupt;
mod limits;
mod list;
mod openings;
mod play;
mod preferences;
mod print_error;
mod rows;
mod solve;
mod source;
mod table;
mod verify;

use std::{io, process::ExitCode};

use clap::Parser;
use interrupt::interruptible;
use print_error::print_error;
use shisan::toolkit::analysis::diagram;

#[derive(Parser)]
#[command(name = "shisan", version, about = "Gomoku and Renju tools")]
enum Subcommand {
    /// Play against Shisan in the terminal
    Play(play::Options),
    /// Show the best lines of a position, or review games
    #[command(alias = "analyse")]
    Analyze(analyze::Options),
    /// Look for a forcing win, and prove it
    Solve(solve::Options),
    /// Check the proof of a win against the rules alone
    Verify(verify::Options),
    /// Look into a book of positions, fill it, or exchange it with other programs
    #[command(subcommand)]
    Book(book::Options),
    /// Write a game in another file format
    Convert(convert::Options),
    /// Show a collection's games, or a tree's branches after given moves
    List(list::Options),
    /// Show or set which way rows count, for all commands
    Rows(rows::Options),
    /// Play Gomocup brains against each other
    Match(Box<arena::Options>),
    /// Show the result of a match folder, or of all the shares of one match
    Report(arena::report::Options),
    /// Print level openings, one a line
    Openings(openings::Options),
}

/// What a shell reports for a program whose output nobody reads any more.
const BROKEN_PIPE: u8 = 141;

fn main() -> ExitCode {
    let outcome = match Subcommand::parse() {
        Subcommand::Play(options) => play::run(&options).map(|()| ExitCode::SUCCESS),
        Subcommand::Analyze(options) => interruptible(|stop| analyze::run(&options, stop)),
        Subcommand::Solve(options) => interruptible(|stop| solve::run(&options, stop)),
        Subcommand::Verify(options) => verify::run(&options).map(|()| ExitCode::SUCCESS),
        Subcommand::Book(options) => book::run(&options),
        Subcommand::Convert(options) => convert::run(&options).map(|()| ExitCode::SUCCESS),
        Subcommand::List(options) => list::run(&options).map(|()| ExitCode::SUCCESS),
        Subcommand::Rows(options) => rows::run(&options).map(|()| ExitCode::SUCCESS),
        Subcommand::Match(options) => arena::run(&options),
        Subcommand::Report(options) => arena::report::run(&options).map(|()| ExitCode::SUCCESS),
        Subcommand::Openings(options) => openings::run(&options).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        // A reader such as `head` has seen enough. That is no error, but the work is not all done.
        let cause = error.downcast_ref::<io::Error>().filter(|_| error.chain().count() == 1);
        if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return BROKEN_PIPE.into();
        }
        print_error(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}
