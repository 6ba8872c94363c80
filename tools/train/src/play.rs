//! `train play`, which fills a file with games of self-play.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use shisan::toolkit::arena::Shard;

use crate::{
    games::{
        EngineConfig, League,
        selfplay::{self, NODES, TREE_NODES},
        store::GameWriter,
    },
    progress,
};

/// Games that each thread plays between two writes.
const BATCH: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// The file to append to. Run again, the same command goes on where it was cut off
    pub out: PathBuf,
    /// How many games the file, or the files of all shards together, should hold
    #[arg(long)]
    pub games: u64,
    /// Give each run its own, and all shards of a run the same
    #[arg(long)]
    pub seed: u32,
    /// Play only share I of N, as in 2/8. Each share needs its own file
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    pub shard: Shard,
    /// Nodes a move, after which no new iteration starts
    #[arg(long, default_value_t = NODES)]
    pub nodes: u64,
    /// The same for a tree position
    #[arg(long, default_value_t = TREE_NODES)]
    pub tree_nodes: u64,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    pub weights: Option<PathBuf>,
    /// Played in turn [default: every rule, with a few games on small boards]
    #[arg(long, value_delimiter = ',', value_enum)]
    #[arg(default_values_t = League::for_data(), hide_default_value = true)]
    pub leagues: Vec<League>,
}

pub fn run(options: &Options) -> Result<()> {
    let player = EngineConfig::new(options.weights.as_deref(), options.nodes)?;
    let mut writer = GameWriter::open(&options.out)?;
    let (first, count) = (options.shard.index - 1, options.shard.count);
    let wanted = options.games.saturating_sub(first).div_ceil(count);
    let bar = progress::bar("games", writer.games, wanted);
    while writer.games < wanted {
        let batch = BATCH * rayon::current_num_threads() as u64;
        let games = (writer.games..wanted.min(writer.games + batch)).into_par_iter().map(|index| {
            let number = first + index * count;
            let league = options.leagues[number as usize % options.leagues.len()];
            let mut rng = Rng::with_seed(u64::from(options.seed) << 32 | number);
            selfplay::play(&player, options.tree_nodes, league, &mut rng).inspect(|_| bar.inc(1))
        });
        for game in games.collect::<Result<Vec<_>>>()? {
            writer.append(&game)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_of_a_run_hold_its_games_between_them() {
        let games = |shard: &str| {
            let file = tempfile::NamedTempFile::new().unwrap();
            let (out, shard, leagues) =
                (file.path().into(), shard.parse().unwrap(), League::for_data());
            run(&Options {
                out,
                games: 5,
                seed: 1,
                shard,
                nodes: 100,
                tree_nodes: 50,
                weights: None,
                leagues,
            })
            .unwrap();
            crate::games::store::tests::read(file.path())
        };
        let [all, odd, even] = ["1/1", "1/2", "2/2"].map(games);
        assert_eq!(odd, [0, 2, 4].map(|number| all[number].clone()));
        assert_eq!(even, [1, 3].map(|number| all[number].clone()));
        assert!(["0/2", "3/2", "2"].iter().all(|bad| bad.parse::<Shard>().is_err()));
    }
}
