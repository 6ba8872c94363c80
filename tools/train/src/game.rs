//! Players, openings and games at fixed nodes, for all the subcommands.

use std::{ops::RangeInclusive, path::Path, sync::Arc};

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;
use shisan::{
    Assessment, Limits, Point, Position, Report, Rule, Verdict,
    internals::{Tuning, Weights, custom_engine, scatter},
};

use crate::{files, record::Game};

/// A game this long is all but drawn, and teaches little.
const MOST_TURNS: usize = 120;
/// A test's openings are level: a short search scores them within this.
const LEVEL: i32 = 120;
/// From 13 up a board plays much like size 15, and below 7 every game is drawn.
const SMALL_SIZES: RangeInclusive<u8> = 7..=12;
/// Odds of about 150 to 1.
const DECISIVE: i32 = 1000;

#[derive(Clone, Copy, ValueEnum)]
pub enum League {
    Freestyle15,
    Freestyle20,
    Standard15,
    Renju15,
    Caro15,
    Standard20,
    Renju20,
    Caro20,
    /// Caro in which six win too
    LongCaro15,
    /// Sizes 7 to 12
    FreestyleSmall,
    StandardSmall,
    RenjuSmall,
    CaroSmall,
}

impl League {
    pub const FOR_TESTS: [Self; 4] =
        [Self::Freestyle15, Self::Freestyle20, Self::Standard15, Self::Renju15];

    /// Renju has two models to feed. Small boards get few games, since theirs are long and drawn.
    pub fn for_data() -> Vec<Self> {
        let large = [&Self::FOR_TESTS[..], &[Self::Renju15, Self::Caro15]].concat();
        let small = [Self::FreestyleSmall, Self::StandardSmall, Self::RenjuSmall, Self::CaroSmall];
        [&large.repeat(8), &small[..]].concat()
    }

    fn rule_and_size(self, rng: &mut Rng) -> (Rule, u8) {
        match self {
            Self::Freestyle15 => (Rule::Freestyle, 15),
            Self::Freestyle20 => (Rule::Freestyle, 20),
            Self::Standard15 => (Rule::ExactFive, 15),
            Self::Renju15 => (Rule::Renju, 15),
            Self::Caro15 => (Rule::CaroExact, 15),
            Self::Standard20 => (Rule::ExactFive, 20),
            Self::Renju20 => (Rule::Renju, 20),
            Self::Caro20 => (Rule::CaroExact, 20),
            Self::LongCaro15 => (Rule::Caro, 15),
            Self::FreestyleSmall => (Rule::Freestyle, rng.u8(SMALL_SIZES)),
            Self::StandardSmall => (Rule::ExactFive, rng.u8(SMALL_SIZES)),
            Self::RenjuSmall => (Rule::Renju, rng.u8(SMALL_SIZES)),
            Self::CaroSmall => (Rule::CaroExact, rng.u8(SMALL_SIZES)),
        }
    }
}

#[derive(Clone)]
pub struct Player {
    pub weights: Arc<Weights>,
    pub tuning: Tuning,
    pub nodes: u64,
}

impl Player {
    /// With the built-in weights unless `weights` names a file.
    pub fn new(weights: Option<&Path>, nodes: u64) -> Result<Self> {
        Ok(Self { weights: files::weights(weights)?, tuning: Tuning::default(), nodes })
    }

    /// A fresh engine, as a function from a position to its search.
    pub fn sit_down(&self) -> impl FnMut(&Position) -> Result<Report> + use<> {
        let mut engine = custom_engine(self.weights.clone(), self.tuning.clone());
        // The least memory that holds a short search, since each game pays for setting it up.
        engine.set_memory_limit(Some((17 << 20) + 32 * self.nodes));
        let mut limits = Limits::default();
        limits.nodes = Some(self.nodes);
        move |position: &Position| Ok(engine.search(position, &limits)?)
    }

    /// A random opening, redrawn until a short search scores it `within` so much of level.
    pub fn opening(&self, league: League, within: i32, rng: &mut Rng) -> Result<Game> {
        let (rule, size) = league.rule_and_size(rng);
        let mut search = Self { nodes: 800, ..self.clone() }.sit_down();
        loop {
            let opening = scatter(&Position::new(rule, size.into())?, size, rng);
            let game = Game { rule, size, opening, turns: Vec::new() };
            if matches!(search(&game.start()?)?.assessment, Assessment::Estimate(score) if score.abs() <= within)
            {
                return Ok(game);
            }
        }
    }
}

/// False once the game is too long, or a small board has no point left to play.
pub fn goes_on(position: &Position, size: u8, turns: usize) -> bool {
    let is_playable = |point| matches!(position.judge(point), Ok(Verdict::Legal | Verdict::Wins));
    turns < MOST_TURNS && (0..size).any(|y| (0..size).any(|x| is_playable(Point::new(x, y))))
}

/// Both colours of one opening, numbered by `seed`: the first player's points, from 0 to 4.
pub fn play_pair(players: [&Player; 2], leagues: &[League], seed: u64) -> Result<usize> {
    let league = leagues[seed as usize % leagues.len()];
    let opening = players[1].opening(league, LEVEL, &mut Rng::with_seed(seed))?;
    Ok(play_game(players, &opening)? + 2 - play_game([players[1], players[0]], &opening)?)
}

/// The points of the player who moves first: 2 for a win and 1 for a draw. Proofs are believed,
/// and so are both players when they agree that the game is all but over.
fn play_game(players: [&Player; 2], opening: &Game) -> Result<usize> {
    let mut position = opening.start()?;
    let mut searches = players.map(Player::sit_down);
    let mut hopeless = false;
    let mut turns = 0;
    while goes_on(&position, opening.size, turns) {
        let mover = turns % 2;
        let report = searches[mover](&position)?;
        match report.assessment {
            Assessment::Win(_) => return Ok(2 * (1 - mover)),
            Assessment::Loss(_) => return Ok(2 * mover),
            Assessment::Estimate(DECISIVE..) if hopeless => return Ok(2 * (1 - mover)),
            other => hopeless = matches!(other, Assessment::Estimate(score) if score <= -DECISIVE),
        }
        position.play(report.best)?;
        turns += 1;
    }
    Ok(1)
}
