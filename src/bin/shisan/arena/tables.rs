//! The result of a match, told to people.

use std::{
    fmt::Write as _,
    io::{self, Write},
};

use anyhow::Result;
use shisan::{
    internals::sanitise,
    toolkit::arena::{
        BrainSummary, Colours, Hypothesis, Meeting, Seats, Sprt, SprtSummary, Standing, Summary,
        Tally,
    },
};

pub fn print(summary: &Summary, json: bool) -> Result<()> {
    // The names come from a file, which anyone may have written.
    let text = String::from_iter(text(summary)?.lines().map(|line| sanitise(line) + "\n"));
    if json {
        _ = write!(io::stderr(), "{text}");
        writeln!(io::stdout(), "{}", serde_json::to_string(summary)?)?;
    } else {
        write!(io::stdout(), "{text}")?;
    }
    Ok(())
}

/// The first brain's score so far, for the progress bar.
pub fn running(tally: &Tally) -> String {
    let ratios = tally.pairings.iter().filter_map(|it| Some(tally.plan.sprt?.ratio(it.pairs)));
    let ratios = String::from_iter(ratios.map(|ratio| format!(", LLR {ratio:.2}")));
    score(&Standing::of(0, &tally.pairings)) + &ratios
}

fn text(summary: &Summary) -> Result<String> {
    let mut text = String::new();
    writeln!(text, "{} of {} games; intervals are 95%", summary.games, summary.planned_games)?;
    for Meeting { brain, opponent, standing, sprt } in &summary.pairings {
        writeln!(text, "{brain} against {opponent}: {}", score(standing))?;
        if let Some(sprt) = sprt {
            writeln!(text, "{}", verdict(sprt))?;
        }
    }
    let Colours { black_wins, white_wins, black_won_twice, white_won_twice } = summary.colours;
    let pairs: u64 = summary.pairings.iter().map(|meeting| meeting.standing.pairs.count()).sum();
    writeln!(
        text,
        "Colours: Black won {black_wins} games and White {white_wins}; one colour won twice in {} of {pairs} pairs",
        black_won_twice + white_won_twice
    )?;
    if let Some(Seats { opener_wins, responder_wins }) = summary.seats {
        writeln!(
            text,
            "Seats: the opener won {opener_wins} games and the responder {responder_wins}"
        )?;
    }
    if summary.brains.len() > 2 {
        text += &table(crosstable(summary));
    }
    Ok(text + &table(conduct_table(summary)))
}

fn verdict(SprtSummary { bounds: Sprt { elo0, elo1 }, llr, accepted }: &SprtSummary) -> String {
    let verdict = match accepted {
        Some(Hypothesis::H0) => format!("H0 accepted: the lead is {elo0} Elo rather than {elo1}"),
        Some(Hypothesis::H1) => format!("H1 accepted: the lead is {elo1} Elo rather than {elo0}"),
        None => "undecided".into(),
    };
    format!("SPRT: {verdict} (LLR {llr:.2}, bounds +-{:.2})", Sprt::bound())
}

/// Best rated first, with each brain's wins, draws and losses against each other.
fn crosstable(summary: &Summary) -> Vec<Vec<String>> {
    let mut ranked: Vec<_> = summary.brains.iter().collect();
    ranked.sort_by(|a, b| b.rating.total_cmp(&a.rating));
    let cell = |row: &BrainSummary, column: &BrainSummary| {
        let results =
            summary.pairings.iter().find_map(|Meeting { brain, opponent, standing, .. }| {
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
    let titles =
        ["Brain".into(), "Rating".into()].into_iter().chain(ranked.iter().map(|b| b.name.clone()));
    let rows = ranked.iter().map(|row| {
        let rating = with_interval(row.rating, row.rating_interval);
        [row.name.clone(), rating]
            .into_iter()
            .chain(ranked.iter().map(|column| cell(row, column)))
            .collect()
    });
    [titles.collect()].into_iter().chain(rows).collect()
}

fn conduct_table(summary: &Summary) -> Vec<Vec<String>> {
    let rows = summary.brains.iter().map(|brain| {
        let reasons: Vec<_> =
            brain.forfeit_reasons.iter().map(|(why, n)| format!("{n} {}", why.name())).collect();
        let relaunches = match brain.failed_launches {
            0 => String::new(),
            count => format!(" (failed launches that were tried again: {count})"),
        };
        vec![
            brain.name.clone(),
            format!("{} ms", brain.slowest_ms),
            brain
                .memory_bytes
                .map_or("-".into(), |bytes| format!("{} MB", bytes.div_ceil(1 << 20))),
            if reasons.is_empty() { "none".into() } else { reasons.join(", ") } + &relaunches,
        ]
    });
    [["Brain", "Slowest move", "Memory", "Forfeits"].map(String::from).to_vec()]
        .into_iter()
        .chain(rows)
        .collect()
}

fn score(standing: &Standing) -> String {
    let Standing { wins, draws, losses, score, elo, elo_interval, .. } = *standing;
    let mut text = format!("+{wins} ={draws} -{losses}");
    if let (Some(score), Some(elo), Some(interval)) = (score, elo, elo_interval) {
        text += &format!(", {:.1}%, Elo {}", 100.0 * score, with_interval(elo, interval));
    }
    text
}

fn with_interval(elo: f64, [low, high]: [f64; 2]) -> String {
    let [elo, low, high] = [elo, low, high].map(|elo| elo.round() as i64);
    format!("{elo:+} [{low:+}, {high:+}]")
}

fn table(rows: Vec<Vec<String>>) -> String {
    format!("\n{}\n", crate::table::table(rows))
}
