//! Plays the games of a match, several at a time, and files each as it ends.

mod brain;
mod clock;
mod command_line;
mod dialogue;
mod game;
mod messages;
mod package;
mod process;
mod reply;
mod requests;

use std::{
    fs,
    path::{self, Path, PathBuf},
    sync::Mutex,
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
pub use command_line::CommandLine;
use dialogue::Dialogue;
use tempfile::TempDir;

use super::{Fixture, Folder, Header, Plan, PlayedGame, Shard, Tally};
use crate::engine::search::Stop;

/// What all games of a match have in common.
pub struct Arena<'a> {
    pub header: &'a Header,
    /// For the plan's brains, in their order.
    pub commands: Vec<CommandLine>,
    /// How long a brain is left alone after its reply.
    pub rest: Duration,
    /// Whether each game's dialogue is saved with it.
    pub log: bool,
    /// Set by the caller or by an error. Games under way are dropped, and played again on resuming.
    pub halt: Stop,
}

/// What there is to tell while a match runs.
pub enum Event<'a> {
    /// With the games that the folder already had.
    Started(&'a Tally<'a>),
    /// From the game of this number on.
    OpeningsMayRepeat(u64),
    Finished(&'a PlayedGame, &'a Tally<'a>),
}

/// What the threads that play games take turns at.
struct Schedule<'a, 'o> {
    tally: Tally<'a>,
    folder: Option<Folder>,
    shard: Shard,
    last_handed_out: u64,
    observe: &'o (dyn Fn(Event) + Sync),
}

impl<'a> Arena<'a> {
    /// Plays the games that `folder` lacks, `jobs` at a time, and gives the totals of all.
    pub fn run(
        &self,
        folder: Option<&Path>,
        jobs: u16,
        observe: &(dyn Fn(Event) + Sync),
    ) -> Result<Tally<'a>> {
        for index in 0..self.plan().brains.len() {
            brain::check_that_it_starts(self, index)?;
        }
        let mut tally = Tally::new(self.plan());
        let scratch;
        let (folder, root) = match folder {
            Some(path) => (Some(Folder::open(path, self.header, &mut tally)?), path),
            None => {
                scratch = TempDir::with_prefix("shisan-match-")?;
                (None, scratch.path())
            }
        };
        let homes = self.make_homes(root)?;
        observe(Event::Started(&tally));

        let shard = self.header.shard;
        let schedule = Mutex::new(Schedule { tally, folder, shard, last_handed_out: 0, observe });
        thread::scope(|scope| {
            let work = || self.work(&schedule, &homes).inspect_err(|_| self.halt.stop());
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("a game thread panicked"))
        })?;
        Ok(schedule.into_inner().expect("a game thread panicked").tally)
    }

    /// The folders that `INFO folder` names.
    fn make_homes(&self, root: &Path) -> Result<Vec<PathBuf>> {
        let make = |number: usize| {
            let home = path::absolute(root.join("brains").join(number.to_string()))?;
            fs::create_dir_all(&home)
                .with_context(|| format!("cannot create {}", home.display()))?;
            Ok(home)
        };
        (1..=self.commands.len()).map(make).collect()
    }

    fn work(&self, schedule: &Mutex<Schedule>, homes: &[PathBuf]) -> Result<()> {
        let schedule = || schedule.lock().expect("a game thread panicked");
        while !self.halted() {
            let Some(fixture) = schedule().next_fixture()? else { break };
            while !self.halted() {
                let dialogue = self.log.then(Dialogue::begin);
                if let Some(played) = game::play(self, &fixture, homes, dialogue.as_ref())? {
                    schedule().file(&played, dialogue.map(|it| it.lines.to_string()).as_deref())?;
                    break;
                }
            }
        }
        Ok(())
    }

    fn plan(&self) -> &'a Plan {
        &self.header.plan
    }

    fn halted(&self) -> bool {
        self.halt.is_set()
    }
}

impl Schedule<'_, '_> {
    fn next_fixture(&mut self) -> Result<Option<Fixture>> {
        let plan = self.tally.plan;
        let last = if self.tally.is_decided() { 0 } else { plan.total_games() };
        let is_due = |&game: &u64| self.shard.has(plan, game) && self.tally.lacks(game);
        let Some(game) = (self.last_handed_out + 1..=last).find(is_due) else { return Ok(None) };
        if plan
            .first_repeat()
            .is_some_and(|first| (self.last_handed_out + 1..=game).contains(&first))
        {
            (self.observe)(Event::OpeningsMayRepeat(game));
        }
        self.last_handed_out = game;
        plan.fixture(game).map(Some)
    }

    fn file(&mut self, played: &PlayedGame, dialogue: Option<&str>) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            folder.save(played, dialogue)?;
        }
        self.tally.add(played)?;
        (self.observe)(Event::Finished(played, &self.tally));
        Ok(())
    }
}
