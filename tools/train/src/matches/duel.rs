//! A match at equal nodes or time between two sets of weights or search numbers.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use shisan::toolkit::arena::Pentanomial;

use super::{PaceOptions, play_pair};
use crate::{
    games::{EngineConfig, League, Pace},
    progress,
};

#[derive(clap::Args)]
pub struct Options {
    /// The challenger's weights, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    /// The challenger's search numbers, as NAME=VALUE
    #[arg(long, value_delimiter = ',')]
    set: Vec<String>,
    /// The defender's weights, instead of the built-in ones
    #[arg(long)]
    against: Option<PathBuf>,
    /// Pairs of games, each on a level opening with both colours
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(2..))]
    pairs: u64,
    /// Nodes a move
    #[arg(long, default_value_t = 10_000)]
    nodes: u64,
    /// The percentage of those nodes that the challenger gets, to allow for its speed
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    speed: u64,
    /// The challenger's threads, which share its nodes and take turns on the cores
    #[arg(long, conflicts_with_all = ["clock", "timed"], value_parser = clap::value_parser!(u8).range(1..=64))]
    threads: Option<u8>,
    #[command(flatten)]
    pace: PaceOptions,
    /// Chooses the openings. Confirm a result with another seed than the one that found it
    #[arg(long, default_value_t = 0)]
    seed: u32,
    #[arg(long, value_delimiter = ',', value_enum, default_values_t = League::FOR_TESTS)]
    leagues: Vec<League>,
}

pub fn run(options: &Options) -> Result<()> {
    let nodes = options.nodes.saturating_mul(options.speed).div_ceil(100);
    let challenger =
        EngineConfig::new(options.weights.as_deref(), nodes)?.with_settings(&options.set)?;
    let defender = EngineConfig::new(options.against.as_deref(), options.nodes)?;
    let pace = options.pace.pace();
    let challenger =
        challenger.at(options.threads.map_or(pace, |count| Pace::Threads(count.into())));
    let defender = defender.at(pace);
    let result = play([&challenger, &defender], &options.leagues, options.pairs, options.seed)?;
    println!("{}", describe(result));
    Ok(())
}

/// The first player's result.
pub fn play(
    players: [&EngineConfig; 2],
    leagues: &[League],
    pairs: u64,
    seed: u32,
) -> Result<Pentanomial> {
    let bar = progress::bar("pairs", 0, pairs);
    // The top bit keeps these openings apart from those that were trained on.
    let first = 1 << 63 ^ u64::from(seed) << 32;
    let pair = |number| play_pair(players, leagues, first + number).inspect(|_| bar.inc(1));
    let mut result = Pentanomial::default();
    for half_points in (0..pairs).into_par_iter().map(pair).collect::<Result<Vec<_>>>()? {
        result.0[half_points] += 1;
    }
    Ok(result)
}

pub fn describe(result: Pentanomial) -> String {
    let [low, elo, high] = result.elo().unwrap_or_default();
    format!("{elo:+.0} Elo [{low:+.0}, {high:+.0}] in {} games", 2 * result.count())
}

#[cfg(test)]
mod tests {
    use crate::train;

    #[test]
    fn a_duel_is_played_at_one_pace() {
        let duel =
            |pace| train(&format!("duel --pairs 2 --nodes 600 --leagues renju15 {pace}"), &[]);
        for pace in ["--clock", "--timed", "--threads 3"] {
            duel(pace).unwrap();
        }
        for paces in ["--clock --timed", "--threads 3 --clock", "--threads 3 --timed"] {
            assert!(duel(paces).unwrap_err().to_string().contains("cannot be used with"));
        }
    }
}
