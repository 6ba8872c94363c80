//! The best lines of one position, shown while they are searched.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use shisan::{
    Point, Position, Report, Stop,
    internals::{Rows, StandardOpening},
    toolkit::analysis::{line_json, opening_json, standing},
};

use super::Options;
use crate::{book::show::Known, diagram::diagram};

/// So many moves of a line fit into 80 columns.
const SHOWN_MOVES: usize = 15;

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    let record = options.source.record()?;
    let position = options.source.position_in(&record)?;
    let name = StandardOpening::of(&record.game()?).filter(|_| position.occupied().len() >= 3);
    let (us, rows) = (position.to_move(), options.source.options().rows);
    let book = options.book.open(rows)?;
    let known = || book.as_ref().map(|book| Known::of(book, &position)).transpose();
    let told = |known: &Option<Known>| {
        known.as_ref().map_or(String::new(), |it| format!("\n{}", it.text()))
    };
    let (earlier, limits) = (told(&known()?), &options.limits);
    let is_json = options.json || options.stream;
    if !is_json {
        let title =
            format!("{} {1}x{1}, {us} to move. X is Black.", position.rule(), position.size());
        let name = name.map_or(String::new(), |name| format!("The opening is {name}.\n"));
        writeln!(io::stdout(), "{title}\n{name}\n{}", diagram(&position, &[], rows))?;
    }
    let bar =
        ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{msg}Ctrl-C stops")?);
    let (mut engine, limits) =
        (limits.engine(limits.memory()), limits.search(options.depth, false));
    let print_json = |reports: &[Report], is_final, known: Option<Known>| {
        let mut json = json(&position, rows, reports, is_final);
        json["opening"] = opening_json(name);
        options.opening.add_json(&mut json, reports);
        if let Some(known) = known {
            json["book"] = known.json();
        }
        writeln!(io::stdout(), "{json}")
    };
    let progress = |reports: &[Report]| {
        if !options.stream {
            bar.set_message(table(reports) + &earlier);
            bar.force_draw();
        } else if print_json(reports, false, None).is_err() {
            // The reader has gone, and the search may have no other end. The last line tells why.
            stop.stop();
        }
    };
    let asked = (&position, options.lines.unwrap_or(3).into());
    let facts = book.as_ref().map(|book| book.facts(&position)).transpose()?.unwrap_or_default();
    let reports = engine.knowing(&position, facts, |engine| {
        options.opening.analyse(engine, asked, &limits, stop, progress)
    })?;
    bar.finish_and_clear();
    let kept = book.as_ref().map(|book| match options.opening.moves {
        Some(_) => book.add_moves(&position, &reports, &[]),
        None => book.add_search(&position, &reports),
    });
    // The lines are shown even if the book cannot take them.
    let known = kept.transpose().and_then(|_| known());
    let (known, kept) = known.map_or_else(|error| (None, Err(error)), |known| (known, Ok(())));
    let advice = options.opening.advice(&reports).unwrap_or_default();
    let printed = match is_json {
        true => print_json(&reports, true, known),
        false => write!(io::stdout(), "{}{advice}{}", table(&reports), told(&known)),
    };
    kept.and(printed.map_err(Into::into))
}

fn json(position: &Position, rows: Rows, reports: &[Report], is_final: bool) -> Value {
    let lines = reports.iter().map(|report| {
        let mut json = line_json(report);
        json["depth"] = report.depth.into();
        json["from_book"] = report.is_known.into();
        json
    });
    json!({
        "version": 1,
        "rule": position.rule(),
        "rows": rows,
        "to_move": position.to_move(),
        "lines": Vec::from_iter(lines),
        "nodes": reports[0].nodes,
        "time_ms": reports[0].elapsed.as_millis() as u64,
        "final": is_final,
    })
}

fn table(reports: &[Report]) -> String {
    let Report { depth, nodes, elapsed, .. } = reports[0];
    let mut text =
        format!("Depth {depth}, {} positions, {:.1} s\n", HumanCount(nodes), elapsed.as_secs_f64());
    for (rank, report) in (1..).zip(reports) {
        let line = Vec::from_iter(report.line.iter().take(SHOWN_MOVES).map(Point::to_string));
        text += &format!("{rank:>2}. {:>11}  {}\n", standing(report.assessment), line.join(" "));
    }
    text
}
