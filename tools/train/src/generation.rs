//! One turn of the wheel: play, fit, test, promote. Run again after a kill, it goes on.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use shisan::internals::Weights;

use crate::{
    duel, files,
    fit::{self, Schedule},
    game::{League, Player},
    selfplay::{self, Shard},
};

#[derive(clap::Args)]
pub struct Options {
    /// Holds all generations. Every file there named games-*.bin is learnt from
    folder: PathBuf,
    /// New games to play
    #[arg(long, default_value_t = 50_000)]
    games: u64,
    /// Added to the generation's number for its seed
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Nodes a move, in the new games and in the test
    #[arg(long, default_value_t = 2500)]
    nodes: u64,
    /// Pairs of games in the test
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(2..))]
    pairs: u64,
    /// Where else promoted weights go, such as src/nnue/weights.bin
    #[arg(long)]
    install: Option<PathBuf>,
    #[command(flatten)]
    schedule: Schedule,
}

pub fn run(options: &Options) -> Result<()> {
    let folder = &options.folder;
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let best = folder.join("best.bin");
    if !best.exists() {
        files::replace(&best, Weights::built_in().file())?;
    }
    let file =
        |kind: &str, number: u32, extension| folder.join(format!("{kind}-{number:03}.{extension}"));
    let number = (1..)
        .find(|&number| !file("result", number, "txt").exists())
        .context("no number is free")?;

    let candidate = file("weights", number, "bin");
    if !candidate.exists() {
        selfplay::run(&selfplay::Options {
            out: file("games", number, "bin"),
            games: options.games,
            seed: options.seed.wrapping_add(number),
            shard: Shard::ALL,
            nodes: options.nodes,
            weights: Some(best.clone()),
            leagues: League::for_data(),
        })?;
        let mut games = Vec::new();
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            games.extend(
                (name.starts_with("games-") && name.ends_with(".bin")).then(|| folder.join(name)),
            );
        }
        games.sort();
        let (out, from) = (candidate.clone(), Some(best.clone()));
        fit::run(&fit::Options { games, out, from, schedule: options.schedule.clone() })?;
    }

    let player = |weights| Player::new(Some(weights), options.nodes);
    let result =
        duel::play([&player(&candidate)?, &player(&best)?], &League::FOR_TESTS, options.pairs)?;
    let promoted = result.is_clear_gain();
    if promoted {
        for path in options.install.iter().chain([&best]) {
            files::replace(path, &files::read(&candidate)?)?;
        }
    }
    let verdict = if promoted { "promoted" } else { "not promoted" };
    let summary = format!("generation {number}: {result}, {verdict}\n");
    print!("{summary}");
    files::replace(&file("result", number, "txt"), summary.as_bytes())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn a_generation_starts_from_the_built_in_weights_and_refuses_worse_ones() {
        let folder = tempfile::tempdir().unwrap();
        let (path, installed) = (folder.path().to_str().unwrap(), folder.path().join("installed"));
        let options = "--games 150 --nodes 100 --pairs 10 --steps 3 --rate 9 --install".split(' ');
        let arguments =
            ["train", "generation", path].into_iter().chain(options).chain(installed.to_str());
        crate::Command::parse_from(arguments).run().unwrap();

        let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
        assert!(read("result-001.txt").ends_with(b"in 20 games, not promoted\n"));
        assert!(read("best.bin") == Weights::built_in().file());
        assert!(read("weights-001.bin") != read("best.bin") && !installed.exists());
        assert!(read("weights-001.bin.svg").starts_with(b"<svg"));
    }
}
