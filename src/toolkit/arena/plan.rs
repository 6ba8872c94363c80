//! Everything that decides a match's games. It is stored with them, so field names are promised.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{DeadDraw, Sprt};
use crate::game::{OpeningRule, Point, Symmetry, Variant, parse_points};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub brains: Vec<Entrant>,
    #[serde(flatten)]
    pub variant: Variant,
    /// For each two brains that meet. Always even. It may grow, since no game depends on it.
    pub games: u64,
    pub gauntlet: bool,
    pub turn_ms: u64,
    pub match_ms: Option<u64>,
    /// Added to the match clock after each move.
    #[serde(default)]
    pub increment_ms: u64,
    pub tolerance_ms: u64,
    pub memory_mb: Option<u64>,
    /// The game is drawn with this many stones on the board.
    pub draw_after: u16,
    #[serde(default)]
    pub adjudicate_wins: bool,
    pub adjudicate_draws: Option<DeadDraw>,
    /// The brains open by Swap2 as in Gomocup: with its command, and without passes.
    pub swap2: bool,
    /// The brains open by this rule, and may pass.
    pub opening_rule: Option<OpeningRule>,
    /// Each pairing has its own test.
    pub sprt: Option<Sprt>,
    /// As `h8i9`. There are none if the brains open.
    pub openings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub command: String,
    /// Its working folder, as it was given.
    pub dir: Option<String>,
    /// Multiplies this brain's clocks.
    pub time_odds: f64,
    /// Its own `INFO` lines, as key and value.
    pub info: Vec<(String, String)>,
}

/// One game to play.
pub struct Fixture {
    /// From 1. Games 1 and 2 are a pair, and so on.
    pub number: u64,
    /// Who has Black, or opens under an opening rule, and the other brain.
    pub seats: [usize; 2],
    pub opening: Vec<Point>,
}

impl Plan {
    /// The brains that meet, by index.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let firsts = 0..if self.gauntlet { 1 } else { self.brains.len() };
        firsts
            .flat_map(|first| (first + 1..self.brains.len()).map(move |second| [first, second]))
            .collect()
    }

    /// The rule by which the brains open, unless they are given their openings.
    pub fn opened_by(&self) -> Option<OpeningRule> {
        self.opening_rule.or(self.swap2.then_some(OpeningRule::Swap2))
    }

    pub fn total_games(&self) -> u64 {
        self.games.saturating_mul(self.pairings().len() as u64)
    }

    /// A round is one opening, played with both colours by every pairing. Gives the round of a
    /// game, and the index of its pairing.
    pub fn place_of(&self, number: u64) -> (u64, usize) {
        let (pair, pairings) = ((number - 1) / 2, self.pairings().len() as u64);
        (pair / pairings, (pair % pairings) as usize)
    }

    /// The index of a game's opening. There is none if the brains open.
    pub fn opening_of(&self, number: u64) -> Option<usize> {
        (self.place_of(number).0 as usize).checked_rem(self.openings.len())
    }

    /// As [`Fixture::seats`].
    pub fn seats_of(&self, number: u64) -> [usize; 2] {
        let mut seats = self.pairings()[self.place_of(number).1];
        seats.rotate_left(usize::from(number.is_multiple_of(2)));
        seats
    }

    pub fn fixture(&self, number: u64) -> Result<Fixture> {
        let (round, seats) = (self.place_of(number).0, self.seats_of(number));
        let mut opening = Vec::new();
        if let Some(index) = self.opening_of(number) {
            // Later passes are turned and mirrored, or brains without chance would repeat games.
            let pass = round as usize / self.openings.len();
            opening = parse_points(&self.openings[index])?;
            let symmetry = Symmetry::ALL[pass % Symmetry::ALL.len()];
            opening.iter_mut().for_each(|point| *point = symmetry.apply(*point, self.variant.size));
        }
        Ok(Fixture { number, seats, opening })
    }

    /// The first game that may start like an earlier one, if any may.
    pub fn first_repeat(&self) -> Option<u64> {
        let is_fixed = |brain: &Entrant| {
            brain.info.iter().any(|(key, _)| key == "max_node" || key == "max_depth")
        };
        let rounds = match self.swap2 {
            true => self.brains.iter().all(is_fixed).then_some(1)?,
            // Each game has a seed of its own.
            false if self.opening_rule.is_some() => return None,
            false => (Symmetry::ALL.len() * self.openings.len()) as u64,
        };
        Some(2 * rounds * self.pairings().len() as u64 + 1)
    }

    /// Names the first setting in which `other` differs, apart from its length.
    pub fn require_same(&self, other: &Self) -> Result<()> {
        fn compare(name: &str, ours: &Value, theirs: &Value) -> Result<()> {
            match (ours, theirs) {
                _ if ours == theirs || name == "games" => Ok(()),
                (Value::Object(ours), Value::Object(theirs)) => {
                    ours.iter().try_for_each(|(key, value)| {
                        compare(key, value, theirs.get(key).unwrap_or(&Value::Null))
                    })
                }
                (Value::Array(ours), Value::Array(theirs))
                    if name == "brains" && ours.len() == theirs.len() =>
                {
                    ours.iter()
                        .zip(theirs)
                        .try_for_each(|(ours, theirs)| compare(name, ours, theirs))
                }
                (Value::Array(_), _) if name != "info" => bail!("the {name} differ"),
                _ => bail!("{name} is {theirs} instead of {ours}"),
            }
        }
        compare("", &serde_json::to_value(self)?, &serde_json::to_value(other)?)
    }
}

/// One of `count` disjoint shares of the rounds, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// Rounds count from 0.
    pub fn has_round(self, round: u64) -> bool {
        round % self.count == self.index - 1
    }

    pub fn has(self, plan: &Plan, number: u64) -> bool {
        self.has_round(plan.place_of(number).0)
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (index, count) = text.split_once('/').context("expected I/N, such as 1/4")?;
        let (index, count) = (index.trim().parse()?, count.trim().parse()?);
        ensure!((1..=count).contains(&index), "shares are numbered from 1 to {count}");
        Ok(Self { index, count })
    }
}
