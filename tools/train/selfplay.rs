//! Plays the games that the weights are fitted to.

use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use rayon::prelude::*;
use shisan::{Assessment, Point, Position, Verdict};

use crate::{
    game::{League, MOST_TURNS, Player},
    record::{Game, Turn, WIN, Writer},
};

/// One move in this many is a slip.
const SLIP_ODDS: u32 = 14;
/// Games played between two writes.
const BATCH: u64 = 200;

#[derive(clap::Args)]
pub struct Options {
    /// The file to append to. Run again, the same command goes on where it was cut off
    out: PathBuf,
    /// How many games the file should hold
    #[arg(long)]
    games: u64,
    /// Give each file its own
    #[arg(long)]
    seed: u32,
    /// Nodes a move
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    /// Weights to play with, instead of the built-in ones
    #[arg(long)]
    weights: Option<PathBuf>,
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "freestyle15,freestyle20,standard15,renju15,renju15,caro15"
    )]
    leagues: Vec<League>,
}

pub fn run(options: &Options) -> Result<()> {
    let player = Player::new(options.weights.as_deref(), options.nodes)?;
    let mut writer = Writer::open(&options.out)?;
    while writer.games < options.games {
        let numbers = writer.games..options.games.min(writer.games + BATCH);
        let games = numbers.into_par_iter().map(|number| {
            let league = options.leagues[number as usize % options.leagues.len()];
            play(&player, league, &mut Rng::with_seed(u64::from(options.seed) << 32 | number))
        });
        for game in games.collect::<Result<Vec<_>>>()? {
            writer.append(&game)?;
        }
        eprint!("\r{} of {} games", writer.games, options.games);
    }
    eprintln!();
    Ok(())
}

pub fn play(player: &Player, league: League, rng: &mut Rng) -> Result<Game> {
    let mut game = player.level_opening(league, rng)?;
    let mut position = game.start()?;
    let mut search = player.sit_down()?;
    while game.turns.len() < MOST_TURNS {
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
