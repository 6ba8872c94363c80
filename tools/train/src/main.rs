//! Makes Shisan's weights and search numbers from its own games. See `docs/training.md`.

mod claims;
mod convert;
mod files;
mod fit;
mod games;
mod generation;
mod legacy;
mod matches;
mod play;
mod plots;
mod progress;
mod strategy;

use std::{io, process::ExitCode};

use clap::Parser;
use fit::loss;
use matches::{duel, tune};

#[derive(Parser)]
#[command(about = "Makes Shisan's weights and search numbers from its own games")]
enum Subcommand {
    /// Play, fit, test each rule's new weights, and promote those that win: once, or for --hours
    Generation(generation::Options),
    /// Play games against itself, and append them to a file
    Play(play::Options),
    /// Fit the weights to games
    Fit(fit::Options),
    /// Measure the losses of weights on games
    Loss(loss::Options),
    /// Play two sets of weights or search numbers against each other at equal nodes or time
    Duel(duel::Options),
    /// Tune the search numbers together by SPSA
    Tune(tune::Options),
    /// List positions and win claims from games, for `shisan solve --suite FILE --verify`
    Claims(claims::Options),
    /// Take the brain's strategy out of deep proofs
    Strategy(strategy::Options),
    /// Rewrite the weights of an earlier release in the version that the engine can be built with
    Convert(convert::Options),
}

impl Subcommand {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Generation(options) => generation::run(&options),
            Self::Play(options) => play::run(&options),
            Self::Fit(options) => fit::run(&options),
            Self::Loss(options) => loss::run(&options),
            Self::Duel(options) => duel::run(&options),
            Self::Tune(options) => tune::run(&options),
            Self::Claims(options) => claims::run(&options),
            Self::Strategy(options) => strategy::run(&options),
            Self::Convert(options) => convert::run(&options),
        }
    }
}

/// What a shell reports for a program whose output nobody reads any more.
const BROKEN_PIPE: u8 = 141;

fn main() -> anyhow::Result<ExitCode> {
    let is_broken_pipe = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    match Subcommand::parse().run() {
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => Ok(BROKEN_PIPE.into()),
        outcome => outcome.map(|()| ExitCode::SUCCESS),
    }
}

/// Runs a command line of `words` and then `paths`, which may hold spaces.
#[cfg(test)]
fn train(words: &str, paths: &[std::path::PathBuf]) -> anyhow::Result<()> {
    let words = ["train"].into_iter().chain(words.split(' ')).map(Into::into);
    Subcommand::try_parse_from(words.chain(paths.iter().cloned()))?.run()
}
