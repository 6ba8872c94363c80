//! Plays the games that the weights are fitted to.

use std::{path::PathBuf, str::FromStr};

use anyhow::{Context, Result};
use fastrand::Rng;
use rayon::prelude::*;
use shisan::{Assessment, Point, Position, Verdict};

use crate::{
    game::{League, Player, goes_on},
    progress,
    record::{Game, Turn, WIN, Writer},
};

/// One move in this many is a slip.
const SLIP_ODDS: u32 = 14;
/// An opening may favour a side by this much, since many that tournaments call level do.
const MOST_LEAD: i32 = 300;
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
    /// Nodes a move
    #[arg(long, default_value_t = 2500)]
    pub nodes: u64,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    pub weights: Option<PathBuf>,
    /// Played in turn [default: every rule, with a few games on small boards]
    #[arg(long, value_delimiter = ',', value_enum)]
    #[arg(default_values_t = League::for_data(), hide_default_value = true)]
    pub leagues: Vec<League>,
}

/// Every `count`th game, from number `first` on.
#[derive(Clone, Copy)]
pub struct Shard {
    first: u64,
    count: u64,
}

impl Shard {
    pub const ALL: Self = Self { first: 0, count: 1 };
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let valid = numbers.filter(|&(index, count)| (1..=count).contains(&index));
        let (index, count) = valid.context("expected I/N, with I from 1 to N")?;
        Ok(Self { first: index - 1, count })
    }
}

pub fn run(options: &Options) -> Result<()> {
    let player = Player::new(options.weights.as_deref(), options.nodes)?;
    let mut writer = Writer::open(&options.out)?;
    let Shard { first, count } = options.shard;
    let wanted = options.games.saturating_sub(first).div_ceil(count);
    let bar = progress::bar("games", writer.games, wanted);
    while writer.games < wanted {
        let batch = BATCH * rayon::current_num_threads() as u64;
        let games = (writer.games..wanted.min(writer.games + batch)).into_par_iter().map(|index| {
            let number = first + index * count;
            let league = options.leagues[number as usize % options.leagues.len()];
            let mut rng = Rng::with_seed(u64::from(options.seed) << 32 | number);
            play(&player, league, &mut rng).inspect(|_| bar.inc(1))
        });
        for game in games.collect::<Result<Vec<_>>>()? {
            writer.append(&game)?;
        }
    }
    Ok(())
}

pub fn play(player: &Player, league: League, rng: &mut Rng) -> Result<Game> {
    let mut game = player.opening(league, MOST_LEAD, rng)?;
    let mut position = game.start()?;
    let mut search = player.sit_down();
    while goes_on(&position, game.size, game.turns.len()) {
        let report = search(&position)?;
        let (score, played) = match report.assessment {
            Assessment::Win(_) => (WIN, report.best),
            Assessment::Estimate(score) if rng.u32(..SLIP_ODDS) == 0 => {
                (score as i16, slip(&position, &report.line, rng).unwrap_or(report.best))
            }
            Assessment::Estimate(score) => (score as i16, report.best),
            _ => (-WIN, report.best),
        };
        game.turns.push(Turn { played, best: report.best, score });
        if matches!(report.assessment, Assessment::Win(..=5) | Assessment::Loss(..=2)) {
            break;
        }
        position.play(played)?;
    }
    Ok(game)
}

/// A plausible other move: one from later in the line. Short lines are mostly forced ones.
fn slip(position: &Position, line: &[Point], rng: &mut Rng) -> Option<Point> {
    let point = *rng.choice(line.get(2..)?)?;
    (position.judge(point) == Ok(Verdict::Legal)).then_some(point)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_on_a_small_board_may_fill_it() {
        let (player, mut rng) = (Player::new(None, 300).unwrap(), Rng::with_seed(1));
        let mut games = (0..30).map(|_| play(&player, League::StandardSmall, &mut rng).unwrap());
        assert!(games.any(|g| g.opening.len() + g.turns.len() == usize::from(g.size).pow(2)));
    }

    #[test]
    fn the_shards_of_a_run_hold_its_games_between_them() {
        let games = |shard: &str| {
            let file = tempfile::NamedTempFile::new().unwrap();
            let (out, shard, leagues) =
                (file.path().into(), shard.parse().unwrap(), League::for_data());
            run(&Options { out, games: 5, seed: 1, shard, nodes: 100, weights: None, leagues })
                .unwrap();
            crate::record::read(file.path()).unwrap().0
        };
        let [all, odd, even] = ["1/1", "1/2", "2/2"].map(games);
        assert_eq!(odd, [0, 2, 4].map(|number| all[number].clone()));
        assert_eq!(even, [1, 3].map(|number| all[number].clone()));
        assert!(["0/2", "3/2", "2"].iter().all(|bad| bad.parse::<Shard>().is_err()));
    }
}
