//! `shisan match`: plays Gomocup brains against each other. See `docs/arena.md`.

mod options;
pub mod report;
mod tables;

use std::{process::ExitCode, time::Duration};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
pub use options::Options;
use shisan::{
    internals::Rows,
    toolkit::arena::{Arena, Event, Header, PlayedGame, Summary},
};

use crate::{interrupt::interruptible, print_error};

/// Of a brain's standard error. The game's record has more.
const SHOWN_LINES: usize = 12;

pub fn run(options: &Options) -> Result<ExitCode> {
    let commands = options.commands()?;
    let header = options.header(&commands)?;
    let Header { plan, shard, .. } = &header;
    let planned = (1..=plan.total_games()).filter(|&game| shard.has(plan, game)).count() as u64;
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len}, {eta} left  {wide_msg}")?;
    let bar = ProgressBar::new(planned).with_style(style);
    interruptible(|stop| {
        let rest = Duration::from_millis(options.rest_ms.into());
        let arena = Arena { header: &header, commands, rest, log: options.log, halt: stop.clone() };
        let observe = |event: Event| show(event, options.rows.get(), &bar);
        let tally = arena.run(options.out.as_deref(), options.jobs, &observe);
        bar.finish_and_clear();
        let tally = tally?;
        if stop.is_set() && options.out.is_some() {
            print_error("Interrupted. Run the same command to go on.");
        }
        tables::print(&Summary::new(&tally, planned), options.json)
    })
}

fn show(event: Event, rows: Rows, bar: &ProgressBar) {
    match event {
        Event::Started(tally) => {
            bar.set_position(tally.games());
            bar.set_message(tables::running(tally));
            bar.reset_eta();
        }
        Event::OpeningsMayRepeat(game) => bar.suspend(|| {
            print_error(format_args!(
                "warning: from game {game} on, openings may repeat. If the brains then repeat \
                their games, the result looks surer than it is"
            ));
        }),
        Event::Finished(played, tally) => {
            if played.reason.is_forfeit() {
                bar.suspend(|| show_forfeit(&played.counted_from(rows, tally.plan.variant.size)));
            }
            bar.set_message(tables::running(tally));
            bar.inc(1);
        }
    }
}

fn show_forfeit(played: &PlayedGame) {
    print_error(format_args!("game {}: {}", played.game, played.detail));
    let lines = Vec::from_iter(played.stderr.iter().flat_map(|text| text.lines()));
    for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
        print_error(format_args!("  | {line}"));
    }
}
