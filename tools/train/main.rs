//! Makes Shisan's weights and search numbers from its own games. See `docs/training.md`.

mod duel;
mod factors;
mod fit;
mod game;
mod record;
mod samples;
#[path = "../../src/cli/openings/scatter.rs"]
mod scatter;
mod selfplay;
mod tune;

use clap::Parser;

#[derive(Parser)]
#[command(about = "Makes Shisan's weights and search numbers from its own games")]
enum Command {
    /// Play games against itself, and append them to a file
    Play(selfplay::Options),
    /// Fit the weights to games
    Fit(fit::Options),
    /// Play two sets of weights or search numbers against each other at equal nodes
    Duel(duel::Options),
    /// Tune the search numbers together by SPSA
    Tune(tune::Options),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Play(options) => selfplay::run(&options),
        Command::Fit(options) => fit::run(&options),
        Command::Duel(options) => duel::run(&options),
        Command::Tune(options) => tune::run(&options),
    }
}
