//! The result of a match. The JSON field names are promised.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Colours, Ending, Hypothesis, Pentanomial, Seats, Sprt, Tally, ratings::ratings, tally::Pairing,
};

#[derive(Serialize)]
pub struct Summary {
    pub games: u64,
    pub planned_games: u64,
    /// Of the first brain.
    #[serde(flatten)]
    pub first: Standing,
    pub forfeits: u64,
    /// Of a match between two brains.
    pub sprt: Option<SprtSummary>,
    pub colours: Colours,
    /// If the brains open.
    pub seats: Option<Seats>,
    pub brains: Vec<BrainSummary>,
    pub pairings: Vec<Meeting>,
}

/// One brain's results against one or more others.
#[derive(Clone, Serialize)]
pub struct Standing {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: Option<f64>,
    pub pairs: Pentanomial,
    pub elo: Option<f64>,
    pub elo_interval: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub struct BrainSummary {
    pub name: String,
    #[serde(flatten)]
    pub standing: Standing,
    pub rating: f64,
    pub rating_interval: [f64; 2],
    pub forfeits: u64,
    pub forfeit_reasons: BTreeMap<Ending, u64>,
    /// Those after which the game was begun again. They are no forfeits.
    pub failed_launches: u64,
    pub slowest_ms: u64,
    pub memory_bytes: Option<u64>,
}

#[derive(Serialize)]
pub struct Meeting {
    pub brain: String,
    pub opponent: String,
    #[serde(flatten)]
    pub standing: Standing,
    pub sprt: Option<SprtSummary>,
}

#[derive(Serialize)]
pub struct SprtSummary {
    #[serde(flatten)]
    pub bounds: Sprt,
    pub llr: f64,
    pub accepted: Option<Hypothesis>,
}

impl Standing {
    pub fn of<'a>(brain: usize, pairings: impl IntoIterator<Item = &'a Pairing>) -> Self {
        let (mut wins, mut draws, mut losses, mut pairs) = (0, 0, 0, Pentanomial::default());
        for pairing in pairings.into_iter().filter(|pairing| pairing.brains.contains(&brain)) {
            let [lost, drawn, won] = pairing.games;
            let (won, lost, theirs) = match pairing.brains[0] == brain {
                true => (won, lost, pairing.pairs),
                false => (lost, won, pairing.pairs.reversed()),
            };
            (wins, draws, losses, pairs) =
                (wins + won, draws + drawn, losses + lost, pairs.merged(theirs));
        }
        let games = wins + draws + losses;
        Self {
            wins,
            draws,
            losses,
            score: (games > 0).then(|| (2 * wins + draws) as f64 / (2 * games) as f64),
            pairs,
            elo: pairs.elo().map(|[_, elo, _]| elo),
            elo_interval: pairs.elo().map(|[low, _, high]| [low, high]),
        }
    }
}

impl SprtSummary {
    fn of(pairing: &Pairing, bounds: Option<Sprt>) -> Option<Self> {
        let bounds = bounds?;
        Some(Self { bounds, llr: bounds.ratio(pairing.pairs), accepted: pairing.verdict })
    }
}

impl Summary {
    pub fn new(tally: &Tally, planned_games: u64) -> Self {
        let name = |brain: usize| tally.plan.brains[brain].name.clone();
        let results: Vec<_> =
            tally.pairings.iter().map(|pairing| (pairing.brains, pairing.pairs)).collect();
        let rated = tally.brains.iter().zip(ratings(tally.brains.len(), &results)).enumerate();
        let brains: Vec<_> = rated
            .map(|(brain, (conduct, [low, rating, high]))| BrainSummary {
                name: name(brain),
                standing: Standing::of(brain, &tally.pairings),
                rating,
                rating_interval: [low, high],
                forfeits: conduct.forfeits.values().sum(),
                forfeit_reasons: conduct.forfeits.clone(),
                failed_launches: conduct.failed_launches,
                slowest_ms: conduct.slowest_ms,
                memory_bytes: conduct.memory_bytes,
            })
            .collect();
        let meeting = |pairing: &Pairing| {
            let [brain, opponent] = pairing.brains;
            Meeting {
                brain: name(brain),
                opponent: name(opponent),
                standing: Standing::of(brain, [pairing]),
                sprt: SprtSummary::of(pairing, tally.plan.sprt),
            }
        };
        Self {
            games: tally.games(),
            planned_games,
            first: brains[0].standing.clone(),
            forfeits: brains[0].forfeits,
            sprt: SprtSummary::of(
                &tally.pairings[0],
                tally.plan.sprt.filter(|_| brains.len() == 2),
            ),
            colours: tally.colours,
            seats: tally.seats,
            pairings: tally.pairings.iter().map(meeting).collect(),
            brains,
        }
    }
}
