//! `shisan match`: plays Gomocup brains against each other. See `docs/arena.md`.

mod brain;
mod command_line;
mod game;
mod options;
mod process;

use std::{
    process::ExitCode,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use command_line::CommandLine;
use indicatif::{ProgressBar, ProgressStyle};
pub use options::Options;
pub use process::on_interrupt;

use crate::results::{Fixture, Folder, Header, Plan, Record, Shard, Summary, Tally};

/// What a shell reports for a program ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// What all games of a match have in common.
struct Arena<'a> {
    plan: &'a Plan,
    commands: Vec<CommandLine>,
    rest: Duration,
    /// Set by Ctrl-C or an error. Games under way are dropped, and played again on resuming.
    halt: Arc<AtomicBool>,
}

/// What the threads that play games take turns at.
struct Desk<'a> {
    tally: Tally<'a>,
    folder: Option<Folder>,
    shard: Shard,
    last_handed_out: u64,
    bar: ProgressBar,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let commands = options.commands()?;
    let header = options.header(&commands)?;
    let Header { plan, shard, .. } = &header;
    let rest = Duration::from_millis(options.rest_ms.into());
    let arena = Arena { plan, commands, rest, halt: Arc::default() };
    let halt = arena.halt.clone();
    on_interrupt(move || halt.store(true, Relaxed)).context("cannot watch for Ctrl-C")?;
    for index in 0..plan.brains.len() {
        brain::check_that_it_starts(&arena, index)?;
    }

    let mut tally = Tally::new(plan);
    let folder =
        options.out.as_deref().map(|path| Folder::open(path, &header, &mut tally)).transpose()?;
    let planned = (1..=plan.total_games()).filter(|&game| shard.has(plan, game)).count() as u64;
    let style = ProgressStyle::with_template("{bar:20} {pos}/{len}, {eta} left  {wide_msg}")?;
    let bar = ProgressBar::new(planned).with_style(style).with_position(tally.games());
    bar.set_message(Summary::running(&tally));
    bar.reset_eta();

    let desk = Mutex::new(Desk { tally, folder, shard: *shard, last_handed_out: 0, bar });
    let outcome = thread::scope(|scope| {
        let work = || arena.work(&desk).inspect_err(|_| arena.halt.store(true, Relaxed));
        let workers: Vec<_> = (0..options.jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a game thread panicked"))
    });
    let desk = desk.into_inner().expect("a game thread panicked");
    desk.bar.finish_and_clear();
    outcome?;

    let interrupted = arena.halted();
    if interrupted && desk.folder.is_some() {
        eprintln!("Interrupted. Run the same command to go on.");
    }
    Summary::new(&desk.tally, planned).print(options.json)?;
    Ok(if interrupted { INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

impl Arena<'_> {
    fn work(&self, desk: &Mutex<Desk>) -> Result<()> {
        let desk = || desk.lock().expect("a game thread panicked");
        while !self.halted() {
            let Some(fixture) = desk().next_fixture()? else { break };
            while !self.halted() && !game::play(self, &fixture, |record| desk().file(record))? {}
        }
        Ok(())
    }

    fn halted(&self) -> bool {
        self.halt.load(Relaxed)
    }
}

impl Desk<'_> {
    fn next_fixture(&mut self) -> Result<Option<Fixture>> {
        let plan = self.tally.plan;
        let is_due = |&game: &u64| self.shard.has(plan, game) && !self.tally.has(game);
        let next = (self.last_handed_out + 1..=plan.total_games()).find(is_due);
        let Some(game) = next.filter(|_| self.tally.verdict.is_none()) else { return Ok(None) };
        if plan
            .first_repeat()
            .is_some_and(|first| (self.last_handed_out + 1..=game).contains(&first))
        {
            self.bar.suspend(|| eprintln!("warning: from game {game} on, openings may repeat. If the brains then repeat their games, the result looks surer than it is"));
        }
        self.last_handed_out = game;
        plan.fixture(game).map(Some)
    }

    fn file(&mut self, record: &Record) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            folder.save(record)?;
        }
        self.tally.add(record)?;
        if record.reason.is_forfeit() {
            self.bar.suspend(|| eprintln!("game {}: {}", record.game, record.detail));
        }
        self.bar.set_message(Summary::running(&self.tally));
        self.bar.inc(1);
        Ok(())
    }
}
