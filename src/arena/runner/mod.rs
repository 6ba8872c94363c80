//! Plays the games of a match, several at a time, and files each as it ends.

mod brain;
mod command_line;
mod game;
mod process;

use std::{path::Path, sync::Mutex, thread, time::Duration};

use anyhow::Result;
pub use command_line::CommandLine;

use super::{Fixture, Folder, Header, Plan, PlayedGame, Shard, Tally};
use crate::search::Stop;

/// What all games of a match have in common.
pub struct Arena<'a> {
    pub header: &'a Header,
    /// For the plan's brains, in their order.
    pub commands: Vec<CommandLine>,
    /// How long a brain is left alone after its reply.
    pub rest: Duration,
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
        let folder = folder.map(|path| Folder::open(path, self.header, &mut tally)).transpose()?;
        observe(Event::Started(&tally));

        let shard = self.header.shard;
        let schedule = Mutex::new(Schedule { tally, folder, shard, last_handed_out: 0, observe });
        thread::scope(|scope| {
            let work = || self.work(&schedule).inspect_err(|_| self.halt.stop());
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().expect("a game thread panicked"))
        })?;
        Ok(schedule.into_inner().expect("a game thread panicked").tally)
    }

    fn work(&self, schedule: &Mutex<Schedule>) -> Result<()> {
        let schedule = || schedule.lock().expect("a game thread panicked");
        while !self.halted() {
            let Some(fixture) = schedule().next_fixture()? else { break };
            while !self.halted() && !game::play(self, &fixture, |played| schedule().file(played))? {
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
        let is_due = |&game: &u64| self.shard.has(plan, game) && !self.tally.has(game);
        let next = (self.last_handed_out + 1..=plan.total_games()).find(is_due);
        let Some(game) = next.filter(|_| self.tally.verdict.is_none()) else { return Ok(None) };
        if plan
            .first_repeat()
            .is_some_and(|first| (self.last_handed_out + 1..=game).contains(&first))
        {
            (self.observe)(Event::OpeningsMayRepeat(game));
        }
        self.last_handed_out = game;
        plan.fixture(game).map(Some)
    }

    fn file(&mut self, played: &PlayedGame) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            folder.save(played)?;
        }
        self.tally.add(played)?;
        (self.observe)(Event::Finished(played, &self.tally));
        Ok(())
    }
}
