//! Everything that the brain writes.
//!
//! Piskvork reads standard error as if it were standard output and forfeits a line that it does not
//! know, and qpiskvork does not rejoin a line that arrives in pieces. So every line has a known
//! prefix and leaves in one write.

use std::{
    fmt::Display,
    io::{self, Write},
};

use crate::{
    engine::api::{Assessment, Report},
    game::{Error, Point, Position, Verdict},
};

/// Keeps a search line short enough for any manager's buffer.
pub const MAX_LINE_MOVES: usize = 30;

pub fn line(text: impl Display) {
    let mut stdout = io::stdout().lock();
    // If the manager is gone there is nobody to tell, and the end of input will follow.
    let _ = stdout.write_all(format!("{text}\n").as_bytes()).and_then(|()| stdout.flush());
}

pub fn points(points: &[Point]) {
    line(coordinates(points));
}

pub fn coordinates(points: &[Point]) -> String {
    Vec::from_iter(points.iter().map(|point| format!("{},{}", point.x, point.y))).join(" ")
}

pub fn score(assessment: Assessment) -> String {
    match assessment {
        Assessment::Estimate(score) => score.to_string(),
        Assessment::Win(plies) => format!("+M{plies}"),
        Assessment::Loss(plies) => format!("-M{plies}"),
    }
}

/// The points forbidden to the side to move, as Yixin-Board wants them.
pub fn forbidden(position: &Position) {
    let is_forbidden = |&point: &Point| matches!(position.judge(point), Ok(Verdict::Forbidden(_)));
    let digits = |point: Point| format!("{:02}{:02}", point.x, point.y);
    let points: String = position.empty_points().filter(is_forbidden).map(digits).collect();
    line(format_args!("FORBID {points}."));
}

/// A search's progress, in the form that pygomo reads. Among several lines, the best has `rank` 1.
pub fn report(report: &Report, rank: Option<usize>, name: impl Fn(Point) -> String) {
    let Report { depth, selective_depth, nodes, elapsed, .. } = report;
    let score = score(report.assessment);
    let rank = rank.map_or(String::new(), |rank| format!(" multipv {rank}"));
    let speed = u128::from(*nodes) * 1000 / elapsed.as_micros().max(1);
    let moves: Vec<_> = report.line.iter().take(MAX_LINE_MOVES).copied().map(name).collect();
    line(format_args!(
        "MESSAGE depth {depth}-{selective_depth}{rank} ev {score} n {nodes} n/ms {speed} tm {} pv {}",
        elapsed.as_millis(),
        moves.join(" ")
    ));
}

/// Makes logs and panic messages leave as `DEBUG` lines.
pub fn capture_diagnostics() {
    std::panic::set_hook(Box::new(|panic| debug(panic)));
    let mut logger = env_logger::Builder::new();
    logger.format(|_, record| {
        debug(format_args!("{} {}", record.level(), record.args()));
        Ok(())
    });
    logger.filter_level(log::LevelFilter::Off);
    // env_logger would complain of a bad filter on standard error, so its parser is asked first.
    let filters = std::env::var("RUST_LOG").unwrap_or_default();
    match env_filter::Builder::new().try_parse(&filters) {
        Ok(_) => _ = logger.parse_filters(&filters),
        Err(error) => debug(format_args!("RUST_LOG: {error}")),
    }
    // An embedder's own logger, if there is one, stays.
    let _ = logger.try_init();
}

fn debug(text: impl Display) {
    debug_lines(&text.to_string()).for_each(line);
}

fn debug_lines(text: &str) -> impl Iterator<Item = String> {
    text.split(['\r', '\n']).filter(|part| !part.is_empty()).map(|part| format!("DEBUG {part}"))
}

/// Managers know points as `x,y`, and not by the names that the library's errors give them.
pub fn error(error: &anyhow::Error) {
    let mut text = format!("{error:#}");
    if let Some(cause @ (Error::OffBoard(it) | Error::Occupied(it) | Error::Vacant(it))) =
        error.downcast_ref()
    {
        let (named, numbered) = (cause.to_string(), format!("point {},{}", it.x, it.y));
        text = text.replace(&named, &named.replacen(&it.to_string(), &numbered, 1));
    }
    line(format_args!("ERROR {text}"));
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_line_of_a_panic_message_gets_the_prefix() {
        let lines: Vec<_> =
            super::debug_lines("panicked at a.rs:1:\r\n7,7\n\nleft\rright").collect();
        assert_eq!(lines, ["DEBUG panicked at a.rs:1:", "DEBUG 7,7", "DEBUG left", "DEBUG right"]);
    }
}
