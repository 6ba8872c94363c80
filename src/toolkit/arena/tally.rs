//! The running totals of a match. They take a bit a game, and nothing else grows.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{
    Ending, Plan, PlayedGame, Winner,
    statistics::{Hypothesis, Pentanomial},
};

pub struct Tally<'a> {
    pub plan: &'a Plan,
    pub pairings: Vec<Pairing>,
    pub brains: Vec<Conduct>,
    pub colours: Colours,
    /// If the brains open.
    pub seats: Option<Seats>,
    /// One bit for each game number, in words of 64.
    played: HashMap<u64, u64>,
    /// The first brain's half points, and the winning colour, in pairs of which one game is in.
    half_played: HashMap<u64, (usize, Winner)>,
}

/// The results of two brains, seen by the first.
pub struct Pairing {
    pub brains: [usize; 2],
    /// Losses, draws and wins.
    pub games: [u64; 3],
    pub pairs: Pentanomial,
    /// The sequential test's first verdict. Games that were under way do not take it back.
    pub verdict: Option<Hypothesis>,
}

/// How level the openings were. The JSON field names are promised.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Colours {
    pub black_wins: u64,
    pub white_wins: u64,
    /// Pairs in which this colour won both games, and which so tell nothing about the brains.
    pub black_won_twice: u64,
    pub white_won_twice: u64,
}

/// How fair the opening rule was. The JSON field names are promised.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Seats {
    pub opener_wins: u64,
    pub responder_wins: u64,
}

#[derive(Clone, Default)]
pub struct Conduct {
    pub forfeits: BTreeMap<Ending, u64>,
    pub failed_launches: u64,
    pub slowest_ms: u64,
    pub memory_bytes: Option<u64>,
}

impl<'a> Tally<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let pairing = |brains| Pairing {
            brains,
            games: [0; 3],
            pairs: Pentanomial::default(),
            verdict: None,
        };
        Self {
            plan,
            pairings: plan.pairings().into_iter().map(pairing).collect(),
            brains: vec![Conduct::default(); plan.brains.len()],
            colours: Colours::default(),
            seats: plan.opened_by().map(|_| Seats::default()),
            played: HashMap::new(),
            half_played: HashMap::new(),
        }
    }

    fn has(&self, game: u64) -> bool {
        self.played.get(&(game / 64)).is_some_and(|bits| bits >> (game % 64) & 1 == 1)
    }

    /// Whether a game is still to be played.
    pub fn lacks(&self, game: u64) -> bool {
        !self.has(game) && self.pairings[self.plan.place_of(game).1].verdict.is_none()
    }

    /// Whether every sequential test has ended.
    pub fn is_decided(&self) -> bool {
        self.pairings.iter().all(|pairing| pairing.verdict.is_some())
    }

    pub fn games(&self) -> u64 {
        self.pairings.iter().flat_map(|pairing| pairing.games).sum()
    }

    pub fn add(&mut self, played: &PlayedGame) -> Result<()> {
        let game = played.game;
        ensure!((1..=self.plan.total_games()).contains(&game), "this match has no game {game}");
        ensure!(!self.has(game), "game {game} is there twice");
        let pairing = &mut self.pairings[self.plan.place_of(game).1];
        let [first, second] = pairing.brains;
        let named = |seats: &[usize; 2]| {
            seats.map(|at| &self.plan.brains[at].name) == [&played.black, &played.white]
        };
        let colours = [[first, second], [second, first]].into_iter().find(named);
        let [black, white] =
            colours.with_context(|| format!("game {game} names other brains than it should"))?;
        *self.played.entry(game / 64).or_default() |= 1 << (game % 64);

        let loser = match played.winner {
            Winner::Black => Some(white),
            Winner::White => Some(black),
            Winner::Draw => None,
        };
        let halves = loser.map_or(1, |loser| if loser == first { 0 } else { 2 });
        pairing.games[halves] += 1;
        self.colours.black_wins += u64::from(played.winner == Winner::Black);
        self.colours.white_wins += u64::from(played.winner == Winner::White);
        if let Some((seats, loser)) = self.seats.as_mut().zip(loser) {
            let opener = self.plan.seats_of(game)[0];
            seats.opener_wins += u64::from(loser != opener);
            seats.responder_wins += u64::from(loser == opener);
        }
        if let Some((earlier, winner)) = self.half_played.remove(&game.div_ceil(2)) {
            pairing.pairs.0[earlier + halves] += 1;
            pairing.verdict = pairing.verdict.or_else(|| self.plan.sprt?.verdict(pairing.pairs));
            self.colours.black_won_twice +=
                u64::from([winner, played.winner] == [Winner::Black; 2]);
            self.colours.white_won_twice +=
                u64::from([winner, played.winner] == [Winner::White; 2]);
        } else {
            self.half_played.insert(game.div_ceil(2), (halves, played.winner));
        }

        for (colour, brain) in [black, white].into_iter().enumerate() {
            let conduct = &mut self.brains[brain];
            let is_its = |name: &&String| **name == self.plan.brains[brain].name;
            conduct.failed_launches += played.failed_launches.iter().filter(is_its).count() as u64;
            conduct.slowest_ms = conduct.slowest_ms.max(played.slowest_ms[colour]);
            conduct.memory_bytes = conduct.memory_bytes.max(played.memory_bytes[colour]);
            if loser == Some(brain) && played.reason.is_forfeit() {
                *conduct.forfeits.entry(played.reason).or_default() += 1;
            }
        }
        Ok(())
    }
}
