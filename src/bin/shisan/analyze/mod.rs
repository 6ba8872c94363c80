//! `shisan analyze`: the best lines of a position, or the review of a game.

mod position;
mod review;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use shisan::{
    Assessment, Engine, Limits, Stop,
    internals::analysis::{REVIEW_PAGE, review_json, review_page},
};

use crate::{arguments::ForceOption, limits::LimitOptions, source::Source};

#[derive(clap::Args)]
#[command(after_help = "A game file is reviewed, unless --after picks one position of it.\n\n\
    Examples:\n  shisan analyze h8i9i8 --lines 3\n  shisan analyze game.psq --html review.html")]
pub struct Options {
    /// How many moves of a position to show [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    lines: Option<u16>,
    /// Review the moves as a game, also where they are not from a file
    #[arg(long, requires = "given", conflicts_with_all = ["after", "to_move", "lines"])]
    review: bool,
    /// Write the review as one web page
    #[arg(long, value_name = "FILE", requires = "given", conflicts_with_all = ["after", "to_move", "lines"])]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: ForceOption,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    let Options { source, limits, .. } = options;
    source.file().map(|file| limits.require_room_for(file)).transpose()?;
    let whole_file = source.file().is_some() && source.after.is_none() && source.to_move.is_none();
    if !(whole_file || options.review || options.html.is_some()) {
        return position::run(options, stop);
    }
    ensure!(options.lines.is_none(), "--lines is for one position; choose one with --after");
    let page = options.html.as_ref().map(|it| options.force.target(it, REVIEW_PAGE, source.file()));
    let page = page.transpose()?;
    let review = review::run(source.record()?, limits, stop)?;
    // The page is written even if nobody reads the output to its end.
    let printed = match options.json {
        true => writeln!(io::stdout(), "{}", review_json(&review)),
        false => write!(io::stdout(), "{}", review::text(&review)),
    };
    page.map(|page| page.write(review_page(&review))).transpose()?;
    Ok(printed?)
}

fn engine(limits: &LimitOptions, memory: u64) -> Engine {
    let mut engine = Engine::new();
    engine.set_threads(limits.threads);
    engine.set_memory_limit(Some(memory));
    engine
}

fn search_limits(options: &LimitOptions, many: bool) -> Limits {
    let mut limits = Limits::default();
    (limits.turn_time, limits.nodes) = (options.time(many), options.nodes);
    limits
}

/// A win rate, or the distance of a five in moves of both sides.
fn standing(assessment: Assessment) -> String {
    match assessment {
        Assessment::Win(plies) => format!("win in {plies}"),
        Assessment::Loss(plies) => format!("loss in {plies}"),
        estimate => format!("{:.1}%", 100.0 * estimate.win_rate()),
    }
}
