//! Makes Shisan's weights and search numbers from its own games. See `docs/training.md`.

mod claims;
mod files;
mod fit;
mod games;
mod generation;
mod matches;
mod progress;
mod strategy;

use clap::Parser;
use games::selfplay;
use matches::{duel, tune};

#[derive(Parser)]
#[command(about = "Makes Shisan's weights and search numbers from its own games")]
enum Command {
    /// Play, fit, test each rule's new weights, and promote those that win: once, or for --hours
    Generation(generation::Options),
    /// Play games against itself, and append them to a file
    Play(selfplay::Options),
    /// Fit the weights to games
    Fit(fit::Options),
    /// Measure the losses of weights on games
    Loss(fit::LossOptions),
    /// Play two sets of weights or search numbers against each other at equal nodes
    Duel(duel::Options),
    /// Tune the search numbers together by SPSA
    Tune(tune::Options),
    /// List positions and win claims from games, for `shisan solve --suite FILE --verify`
    Claims(claims::Options),
    /// Take the brain's strategy out of a proof of Freestyle 15
    Strategy(strategy::Options),
}

impl Command {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Generation(options) => generation::run(&options),
            Self::Play(options) => selfplay::run(&options),
            Self::Fit(options) => fit::run(&options),
            Self::Loss(options) => fit::print_losses(&options),
            Self::Duel(options) => duel::run(&options),
            Self::Tune(options) => tune::run(&options),
            Self::Claims(options) => claims::run(&options),
            Self::Strategy(options) => strategy::run(&options),
        }
    }
}

fn main() -> anyhow::Result<()> {
    Command::parse().run()
}
