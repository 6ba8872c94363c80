//! The result of a match, for people and for scripts. The JSON field names are promised.

use std::{
    collections::BTreeMap,
    fmt,
    io::{self, Write},
};

use anyhow::Result;
use serde::Serialize;

use super::{
    Ending, Sprt, Tally,
    ratings::ratings,
    statistics::{Hypothesis, Pairs},
    tally::Pairing,
};

#[derive(Serialize)]
pub struct Summary {
    games: u64,
    planned_games: u64,
    /// Of the first brain.
    #[serde(flatten)]
    first: Standing,
    forfeits: u64,
    sprt: Option<Test>,
    brains: Vec<Brain>,
    pairings: Vec<Meeting>,
}

/// One brain's results against one or more others.
#[derive(Clone, Serialize)]
struct Standing {
    wins: u64,
    draws: u64,
    losses: u64,
    score: Option<f64>,
    pairs: Pairs,
    elo: Option<f64>,
    elo_interval: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct Brain {
    name: String,
    #[serde(flatten)]
    standing: Standing,
    rating: f64,
    rating_interval: [f64; 2],
    forfeits: u64,
    forfeit_reasons: BTreeMap<Ending, u64>,
    slowest_ms: u64,
    memory_bytes: Option<u64>,
}

#[derive(Serialize)]
struct Meeting {
    brain: String,
    opponent: String,
    #[serde(flatten)]
    standing: Standing,
}

#[derive(Serialize)]
struct Test {
    #[serde(flatten)]
    bounds: Sprt,
    llr: f64,
    accepted: Option<Hypothesis>,
}

impl Standing {
    fn of<'a>(brain: usize, pairings: impl IntoIterator<Item = &'a Pairing>) -> Self {
        let (mut wins, mut draws, mut losses, mut pairs) = (0, 0, 0, Pairs::default());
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

impl Summary {
    pub fn new(tally: &Tally, planned_games: u64) -> Self {
        let name = |brain: usize| tally.plan.brains[brain].name.clone();
        let results: Vec<_> =
            tally.pairings.iter().map(|pairing| (pairing.brains, pairing.pairs)).collect();
        let rated = tally.brains.iter().zip(ratings(tally.brains.len(), &results)).enumerate();
        let brains: Vec<_> = rated
            .map(|(brain, (conduct, [low, rating, high]))| Brain {
                name: name(brain),
                standing: Standing::of(brain, &tally.pairings),
                rating,
                rating_interval: [low, high],
                forfeits: conduct.forfeits.values().sum(),
                forfeit_reasons: conduct.forfeits.clone(),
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
            }
        };
        let test = |bounds: Sprt| Test {
            bounds,
            llr: bounds.ratio(tally.pairings[0].pairs),
            accepted: tally.verdict,
        };
        Self {
            games: tally.games(),
            planned_games,
            first: brains[0].standing.clone(),
            forfeits: brains[0].forfeits,
            sprt: tally.plan.sprt.map(test),
            pairings: tally.pairings.iter().map(meeting).collect(),
            brains,
        }
    }

    /// The first brain's score so far, for the progress bar.
    pub fn running(tally: &Tally) -> String {
        let ratio =
            tally.plan.sprt.map(|sprt| format!(", LLR {:.2}", sprt.ratio(tally.pairings[0].pairs)));
        format!("{}{}", Standing::of(0, &tally.pairings), ratio.unwrap_or_default())
    }

    pub fn print(&self, json: bool) -> Result<()> {
        if json {
            write!(io::stderr(), "{self}")?;
            writeln!(io::stdout(), "{}", serde_json::to_string(self)?)?;
        } else {
            write!(io::stdout(), "{self}")?;
        }
        Ok(())
    }

    /// Best rated first, with each brain's wins, draws and losses against each other.
    fn crosstable(&self) -> Vec<Vec<String>> {
        let mut ranked: Vec<_> = self.brains.iter().collect();
        ranked.sort_by(|a, b| b.rating.total_cmp(&a.rating));
        let cell = |row: &Brain, column: &Brain| {
            let results = self.pairings.iter().find_map(|Meeting { brain, opponent, standing }| {
                let Standing { wins, draws, losses, .. } = standing;
                match [&row.name, &column.name] {
                    names if names == [brain, opponent] => {
                        Some(format!("+{wins} ={draws} -{losses}"))
                    }
                    names if names == [opponent, brain] => {
                        Some(format!("+{losses} ={draws} -{wins}"))
                    }
                    _ => None,
                }
            });
            results.unwrap_or_else(|| "-".into())
        };
        let titles = ["Brain".into(), "Rating".into()]
            .into_iter()
            .chain(ranked.iter().map(|b| b.name.clone()));
        let rows = ranked.iter().map(|row| {
            let rating = with_interval(row.rating, row.rating_interval);
            [row.name.clone(), rating]
                .into_iter()
                .chain(ranked.iter().map(|column| cell(row, column)))
                .collect()
        });
        [titles.collect()].into_iter().chain(rows).collect()
    }

    fn conduct_table(&self) -> Vec<Vec<String>> {
        let rows = self.brains.iter().map(|brain| {
            let reasons: Vec<_> = brain
                .forfeit_reasons
                .iter()
                .map(|(why, n)| format!("{n} {}", why.name()))
                .collect();
            vec![
                brain.name.clone(),
                format!("{} ms", brain.slowest_ms),
                brain
                    .memory_bytes
                    .map_or("-".into(), |bytes| format!("{} MB", bytes.div_ceil(1 << 20))),
                if reasons.is_empty() { "none".into() } else { reasons.join(", ") },
            ]
        });
        [["Brain", "Slowest move", "Memory", "Forfeits"].map(String::from).to_vec()]
            .into_iter()
            .chain(rows)
            .collect()
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)?;
        if let (Some(score), Some(elo), Some(interval)) = (self.score, self.elo, self.elo_interval)
        {
            write!(f, ", {:.1}%, Elo {}", 100.0 * score, with_interval(elo, interval))?;
        }
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {} games; intervals are 95%", self.games, self.planned_games)?;
        for Meeting { brain, opponent, standing } in &self.pairings {
            writeln!(f, "{brain} against {opponent}: {standing}")?;
        }
        if let Some(Test { bounds: Sprt { elo0, elo1 }, llr, accepted }) = &self.sprt {
            let verdict = match accepted {
                Some(Hypothesis::H0) => {
                    format!("H0 accepted: the lead is {elo0} Elo rather than {elo1}")
                }
                Some(Hypothesis::H1) => {
                    format!("H1 accepted: the lead is {elo1} Elo rather than {elo0}")
                }
                None => "undecided".into(),
            };
            writeln!(f, "SPRT: {verdict} (LLR {llr:.2}, bounds +-{:.2})", Sprt::bound())?;
        }
        if self.brains.len() > 2 {
            write_table(f, &self.crosstable())?;
        }
        write_table(f, &self.conduct_table())
    }
}

fn with_interval(elo: f64, [low, high]: [f64; 2]) -> String {
    let [elo, low, high] = [elo, low, high].map(|elo| elo.round() as i64);
    format!("{elo:+} [{low:+}, {high:+}]")
}

fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    writeln!(f)?;
    rows.iter().try_for_each(|row| {
        let cells: Vec<_> =
            row.iter().enumerate().map(|(at, cell)| format!("{cell:0$}", width(at))).collect();
        writeln!(f, "{}", cells.join("   ").trim_end())
    })
}
