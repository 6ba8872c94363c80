//! `shisan book grow`, with a line for each position, so that a log shows its progress too.

use std::io::{self, Write};

use anyhow::Result;
use shisan::{
    Colour, Position, Report, Stop,
    internals::{MAX_OFFERS, written},
    toolkit::{
        analysis::standing,
        book::{Book, Grown, Growth},
    },
};

use super::{BookFile, open_or_create, show::shown_line};
use crate::{
    analyze::opening::implying_renju, arguments::within, limits::LimitOptions,
    print_error::print_error, source::Source,
};

#[derive(clap::Args)]
#[command(mut_arg("rule", implying_renju))]
pub struct Options {
    #[command(flatten)]
    book: BookFile,
    /// How many searches to make [default: until Ctrl-C]
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// How many best moves a search is for
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Grow the best N fifth moves, judged by the worst of them
    #[arg(long, value_name = "N", value_parser = within(1..=MAX_OFFERS))]
    offers: Option<u8>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitOptions,
    /// The last iteration; positions that the book has less deep are searched again
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: Option<u32>,
}

pub fn run(options: &Options, stop: &Stop) -> Result<()> {
    let Options { book, positions, lines, offers, source, limits, depth } = options;
    let start = source.position_or_empty()?;
    let growth = Growth {
        lines: *lines,
        offers: *offers,
        positions: positions.unwrap_or(u64::MAX),
        limits: limits.search(*depth, true),
    };
    growth.check(&start)?;
    let book = open_or_create(&book.path)?.seen(source.options().rows.symmetry());
    let (mut count, total) = (0, positions.map_or(String::new(), |total| format!("/{total}")));
    let progress = |grown: Grown| {
        count += 1;
        let Report { best, assessment, depth, .. } = grown.best;
        let moves = written(&[start.occupied(), grown.moves].concat());
        let also = if grown.is_widening { "also " } else { "" };
        let mut line = format!(
            "{count}{total}\t{moves}\t{also}{best}\t{}\tdepth {depth}",
            standing(*assessment)
        );
        line.extend(grown.start.map(|it| format!("\tstart {} {}", it.value, shown_line(&it.line))));
        Ok(writeln!(io::stdout(), "{}", line.trim_end())?)
    };
    if !book.grow(&start, &growth, limits.engines(), stop, progress)? {
        print_error("No line is left that is undecided.");
    }
    offers.map_or(Ok(()), |count| tell_offers(&book, &start, count))
}

/// After the best fourth move, if that is yet to be played.
fn tell_offers(book: &Book, start: &Position, count: u8) -> Result<()> {
    let mut four = start.clone();
    if start.to_move() == Colour::White {
        let Some(best) = book.value_with_offers(start, count)? else { return Ok(()) };
        four.play(best.line[0])?;
    }
    writeln!(io::stdout(), "Offers after {}:", written(four.occupied()))?;
    for (rank, offer) in (1..).zip(book.offers(&four, count)?) {
        writeln!(io::stdout(), "{rank:>2}. {:>11}  {}", offer.value, shown_line(&offer.line))?;
    }
    Ok(())
}
