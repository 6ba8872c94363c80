//! The best lines of one position, shown while they are searched.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde_json::json;
use shisan::{Point, Report, Stop, internals::analysis::line_json};

use super::{Options, engine, search_limits, standing};
use crate::diagram::diagram;

/// So many moves of a line fit into 80 columns.
const SHOWN_MOVES: usize = 15;

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    let position = options.source.position()?;
    let (us, rows) = (position.to_move(), options.source.options().rows);
    if !options.json {
        let title =
            format!("{} {1}x{1}, {us} to move. X is Black.", position.rule(), position.size());
        writeln!(io::stdout(), "{title}\n\n{}", diagram(&position, &[], rows))?;
    }
    let bar =
        ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{msg}Ctrl-C stops")?);
    let (mut engine, limits) =
        (engine(&options.limits, options.limits.memory()), search_limits(&options.limits, false));
    let progress = |reports: &[Report]| {
        bar.set_message(table(reports));
        bar.force_draw();
    };
    let reports =
        engine.analyse(&position, options.lines.unwrap_or(3).into(), &limits, stop, progress)?;
    bar.finish_and_clear();
    if !options.json {
        return Ok(write!(io::stdout(), "{}", table(&reports))?);
    }
    let lines = reports.iter().map(|report| {
        let mut json = line_json(report);
        json["depth"] = report.depth.into();
        json
    });
    let json = json!({
        "version": 1,
        "rule": position.rule(),
        "rows": rows,
        "to_move": us,
        "lines": Vec::from_iter(lines),
        "nodes": reports[0].nodes,
        "time_ms": reports[0].elapsed.as_millis() as u64,
    });
    Ok(writeln!(io::stdout(), "{json}")?)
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
