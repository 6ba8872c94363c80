//! A match at equal nodes between two sets of weights or search numbers.

use std::{fmt, path::PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::{
    game::{League, Player, play_pair},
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
    #[arg(long, value_delimiter = ',', value_enum, default_values_t = League::FOR_TESTS)]
    leagues: Vec<League>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut challenger = Player::new(options.weights.as_deref(), options.nodes)?;
    let defender = Player::new(options.against.as_deref(), options.nodes)?;
    for setting in &options.set {
        let (name, value) =
            setting.split_once('=').with_context(|| format!("{setting} is not NAME=VALUE"))?;
        let entry = challenger.tuning.entries().into_iter().find(|entry| entry.0 == name);
        *entry.with_context(|| format!("no search number is called {name}"))?.1 =
            value.parse().with_context(|| format!("bad value in {setting}"))?;
    }
    println!("{}", play([&challenger, &defender], &options.leagues, options.pairs)?);
    Ok(())
}

/// The first player's points in each pair, out of 4.
pub struct Outcome(Vec<usize>);

pub fn play(players: [&Player; 2], leagues: &[League], pairs: u64) -> Result<Outcome> {
    let bar = progress::bar("pairs", 0, pairs);
    let pair = |seed| play_pair(players, leagues, seed).inspect(|_| bar.inc(1));
    (0..pairs).into_par_iter().map(pair).collect::<Result<_>>().map(Outcome)
}

impl Outcome {
    pub fn is_clear_gain(&self) -> bool {
        elo_interval(&self.0)[0] > 0.0
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, elo, high] = elo_interval(&self.0);
        write!(f, "{elo:+.0} Elo [{low:+.0}, {high:+.0}] in {} games", 2 * self.0.len())
    }
}

/// The Elo difference between the ends of its 95% interval, from each pair's points out of 4.
fn elo_interval(points: &[usize]) -> [f64; 3] {
    let count = points.len() as f64;
    let scores = points.iter().map(|&points| points as f64 / 4.0);
    let mean = scores.clone().sum::<f64>() / count;
    let variance = scores.map(|score| (score - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let margin = 1.96 * (variance / count).sqrt();
    [mean - margin, mean, mean + margin]
        .map(|score| -400.0 * (1.0 / score.clamp(0.0, 1.0) - 1.0).log10())
}

#[cfg(test)]
mod tests {
    #[test]
    fn three_quarters_of_the_points_are_191_elo() {
        let interval = super::elo_interval(&[2, 4].repeat(50)).map(f64::round);
        assert_eq!(interval, [148.0, 191.0, 240.0]);
    }
}
