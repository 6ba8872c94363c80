//! What Yixin-Board shows of a search while it runs.

use super::output;
use crate::{
    engine::api::{Analysis, Assessment, Report},
    game::Point,
};

/// From this `show_detail` on, the GUI knows `INFO` lines. An older one would take them for moves.
pub const WIN_RATES: u64 = 2;

/// Yixin-Board sends the row first, and numbers the rows from the bottom.
pub fn name(point: Point, size: u8) -> String {
    Point::new(point.y, size - 1 - point.x).to_string()
}

pub fn show(analysis: &Analysis, detail: u64, size: u8) {
    let realtime = |text: String| output::line(format_args!("MESSAGE REALTIME {text}"));
    let mark = |word: &str, point| realtime(format!("{word} {}", output::coordinates(&[point])));
    realtime("REFRESH".into());
    analysis.lost.iter().for_each(|&point| mark("LOSE", point));
    for (index, report) in analysis.lines.iter().enumerate() {
        mark("POS", report.best);
        mark("DONE", report.best);
        if detail >= WIN_RATES {
            show_line(report, index, analysis.lines.len());
        }
    }
    let best = &analysis.lines[0];
    mark("BEST", best.best);
    realtime(format!("VAL {}", value(best.assessment)));
    let line = best.line.iter().take(output::MAX_LINE_MOVES).map(|&point| name(point, size));
    realtime(format!("PV {}", Vec::from_iter(line).join(" ")));
}

fn show_line(report: &Report, index: usize, count: usize) {
    let line = &report.line[..report.line.len().min(output::MAX_LINE_MOVES)];
    for text in [
        format!("PV {index}"),
        format!("NUMPV {count}"),
        format!("DEPTH {}", report.depth),
        format!("EVAL {}", output::score(report.assessment)),
        format!("WINRATE {:.3}", report.assessment.win_rate()),
        format!("BESTLINE {}", output::coordinates(line)),
        "PV DONE".into(),
    ] {
        output::line(format_args!("INFO {text}"));
    }
}

/// `VAL` takes only numbers, and the GUI's own engine counts a five as 10,000.
fn value(assessment: Assessment) -> i32 {
    match assessment {
        Assessment::Estimate(score) => score,
        Assessment::Win(_) => 10_000,
        Assessment::Loss(_) => -10_000,
    }
}
