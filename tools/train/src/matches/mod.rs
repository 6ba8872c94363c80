//! Games between two players at equal nodes or time, in colour-swapped pairs.

pub mod duel;
pub mod tune;

use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use shisan::{
    Assessment, Game, Limits,
    internals::{search_for, search_on_node_clock, search_on_simulated_threads},
    toolkit::arena::DeadDraw,
};

use crate::games::{EngineConfig, League, Pace, openings};

/// A search of the players' own size scores an opening within this.
const LEVEL: u32 = 70;
/// Odds of about 15 to 1.
const DECISIVE: i32 = 550;
/// A game this long is all but drawn.
const MAX_TURNS: usize = 90;
/// So is one that has passed this many turns, and has become dead level.
const DEAD_AFTER: usize = 36;
const DEAD: DeadDraw = DeadDraw { moves: 8, score: 50 };

#[derive(clap::Args)]
struct PaceOptions {
    /// Give each side 20 times those nodes for the whole game instead, as a match clock
    #[arg(long)]
    clock: bool,
    /// Give each move as many microseconds instead, so that what a node costs counts too
    #[arg(long, conflicts_with = "clock")]
    timed: bool,
}

impl PaceOptions {
    fn pace(&self) -> Pace {
        match self {
            Self { clock: true, .. } => Pace::Clock,
            Self { timed: true, .. } => Pace::Timed,
            _ => Pace::Nodes,
        }
    }
}

/// Both colours of one opening, numbered by `seed`: the first player's half points, from 0 to 4.
pub fn play_pair(players: [&EngineConfig; 2], leagues: &[League], seed: u64) -> Result<usize> {
    let (league, mut rng) = (leagues[seed as usize % leagues.len()], Rng::with_seed(seed));
    let opening = openings::level(players[1], league, LEVEL, players[1].nodes, &mut rng)?;
    let game = Game::starting_at(opening.start()?);
    Ok(play(players, game.clone())? + 2 - play([players[1], players[0]], game)?)
}

/// The half points of the player who moves first. Proofs are believed, and so are both players
/// when they agree that the game is all but over.
fn play(players: [&EngineConfig; 2], mut game: Game) -> Result<usize> {
    let mut engines = players.map(EngineConfig::engine);
    let mut clocks = players.map(|player| player.nodes.saturating_mul(EngineConfig::CLOCK_MOVES));
    let mut scores = Vec::new();
    for turn in 0..MAX_TURNS {
        if game.outcome().is_some()
            || turn >= DEAD_AFTER && DEAD.holds_after(scores.iter().copied())
        {
            break;
        }
        let mover = turn % 2;
        let (player, engine) = (players[mover], &mut engines[mover]);
        let mut limits = Limits::default();
        limits.nodes = Some(player.nodes);
        let (position, nodes) = (game.position(), player.nodes);
        let report = match player.pace {
            Pace::Nodes => engine.search(position, &limits)?,
            Pace::Threads(count) => search_on_simulated_threads(engine, position, nodes, count)?,
            Pace::Clock => search_on_node_clock(engine, position, clocks[mover])?,
            Pace::Timed => search_for(engine, position, Duration::from_micros(nodes))?,
        };
        clocks[mover] = clocks[mover].saturating_sub(report.nodes);
        let other_gave_up = scores.last().is_some_and(|&score| score <= -DECISIVE);
        let score = match report.assessment {
            Assessment::Win(_) => return Ok(2 * (1 - mover)),
            Assessment::Estimate(DECISIVE..) if other_gave_up => return Ok(2 * (1 - mover)),
            Assessment::Estimate(score) => score,
            _ => return Ok(2 * mover),
        };
        scores.push(score);
        game.play(report.best)?;
    }
    Ok(1)
}
