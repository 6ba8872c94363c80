//! `shisan book grow`, with a line for each position, so that a log shows its progress too.

use std::io::{self, Write};

use anyhow::Result;
use shisan::{
    Point, Report, Stop,
    internals::written,
    toolkit::{analysis::standing, book::Growth},
};

use super::{BookFile, open_or_create};
use crate::{limits::LimitOptions, print_error::print_error, source::Source};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    book: BookFile,
    /// How many positions to search [default: until Ctrl-C]
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// How many best moves of each position to follow
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitOptions,
    /// The last iteration; positions that the book has less deep are searched again
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: Option<u32>,
}

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    let Options { book, positions, lines, source, limits, depth } = options;
    let start = source.position_or_empty()?;
    let book = open_or_create(&book.path)?.seen(source.options().rows.symmetry());
    let growth = Growth {
        lines: *lines,
        positions: positions.unwrap_or(u64::MAX),
        limits: limits.search(*depth, true),
    };
    let (mut count, total) = (0, positions.map_or(String::new(), |total| format!("/{total}")));
    let progress = |moves: &[Point], Report { best, assessment, depth, .. }: &Report| {
        count += 1;
        let (moves, standing) =
            (written(&[start.occupied(), moves].concat()), standing(*assessment));
        Ok(writeln!(io::stdout(), "{count}{total}\t{moves}\t{best}\t{standing}\tdepth {depth}")?)
    };
    if !book.grow(&start, &growth, &mut limits.engine(limits.memory()), stop, progress)? {
        print_error("No line is left that is undecided.");
    }
    Ok(())
}
