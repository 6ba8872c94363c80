//! The review of a game, with a progress bar, and as text.

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use shisan::{
    Colour, Solver, Stop,
    internals::{
        analysis::{Judgement, Review},
        formats::{Record, RecordedMove},
        plain,
    },
};

use super::{engine, search_limits, standing};
use crate::limits::LimitOptions;

pub fn run(record: Record, limits: &LimitOptions, stop: &Stop) -> Result<Review> {
    let memory = limits.memory() / 2;
    let mut solver = Solver::new(limits.threads, Some(memory))
        .context("a review gives each of its two searches half of the memory")?;
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len} moves, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let progress = |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    };
    let searchers = (&mut engine(limits, memory), &mut solver);
    let review = Review::new(record, searchers, &search_limits(limits, true), stop, progress);
    bar.finish_and_clear();
    review
}

pub fn text(review: &Review) -> String {
    let (record, variant) = (&review.record, review.record.variant);
    let player = |key, colour: Colour| match record.fact(key) {
        Some(player) => format!("{} ({colour})", plain(player)),
        None => colour.to_string(),
    };
    let (black, white) = (player("PB", Colour::Black), player("PW", Colour::White));
    let mut text = format!("{black} against {white}, {} {1}x{1}\n", variant.rule, variant.size);
    text += "Each figure is for the side that moved.\n\n";
    for (number, (RecordedMove { played, .. }, judgement)) in
        (1..).zip(record.moves.iter().zip(&review.judgements))
    {
        let point = played.point.map_or("pass".into(), |point| point.to_string());
        let figure = judgement.as_ref().map_or("not reviewed".into(), |it| standing(it.played));
        text += &format!("{number:>3}. {} {point:<4} {figure:>11}", played.colour);
        if let Some(Judgement { best, remark: Some(remark), .. }) = judgement {
            text += &format!(
                "  {}; {} was better ({})",
                remark.names().1,
                best.best,
                standing(best.assessment)
            );
        }
        text.push('\n');
    }
    text + &review.ending.as_ref().map_or(String::new(), |ending| format!("{ending}\n"))
}
