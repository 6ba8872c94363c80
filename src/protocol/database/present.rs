//! The session's side of the database. The book itself is with a [worker](super::worker), so that
//! no move has to wait for the disk, for another process or for a long command.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::Ordering::SeqCst,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use super::{
    DatabaseRequest, consultation,
    memory::Shares,
    replies::{Gui, message},
    task::{Load, Task, Work},
    worker::{self, WITHOUT_BOOK},
};
use crate::{
    engine::{
        api::{Analysis, Engine, Fact},
        search::{Budget, Stop},
    },
    game::Position,
    protocol::settings::Settings,
};

/// How long replies that are about to come may keep their place before a move request. It is for
/// all commands between two moves together, and well within the reserve of every move.
const GRACE: Duration = Duration::from_millis(10);
const POLL: Duration = Duration::from_millis(1);

pub struct Database {
    /// The settings file's book. Until the first database command, and so in a match, it is only read.
    configured: Option<PathBuf>,
    worker: Option<(Sender<Task>, JoinHandle<()>)>,
    load: Arc<Load>,
    /// Disconnects when the worker has finished the last task, or has put it off.
    last_task: Option<Receiver<()>>,
    grace_used: Duration,
}

impl Database {
    pub const REFUSAL: &str = "does nothing until a book is open: use dbset";

    /// The settings file's book is opened right away, so that it is ready for the first move.
    pub fn new(settings: &Settings) -> Self {
        let (worker, load, last_task, grace_used) = Default::default();
        let mut database =
            Self { configured: settings.book.clone(), worker, load, last_task, grace_used };
        if let Some(path) = settings.book.clone() {
            let room = Shares::of(settings.process_limit()).require_room();
            if let Err(error) = room.and_then(|()| database.send(Work::OpenToPlay(path), settings))
            {
                message(&format!("{WITHOUT_BOOK}: {error:#}"));
            }
        }
        database
    }

    /// Returns false if it declines an edit for want of a book.
    pub fn serve(
        &mut self,
        request: DatabaseRequest,
        position: Result<Position>,
        settings: &Settings,
        engine: &mut Engine,
    ) -> Result<bool> {
        let (shares, is_read_only) = (self.shares(settings), settings.database.is_read_only);
        let configured = self.configured.take();
        let path = if let DatabaseRequest::Open(path) = &request { Some(path) } else { None };
        if let Some(path) = path.cloned().or(configured) {
            shares.require_room()?;
            shares.for_engine(false).into_iter().for_each(|limit| engine.shrink_to(limit));
            self.submit(Work::Open { path, may_create: !is_read_only }, settings)?;
        }
        if !self.load.has_book() {
            return Ok(!matches!(request, DatabaseRequest::Edit(_) | DatabaseRequest::Export(_)));
        }
        let work = match request {
            DatabaseRequest::Open(_) => return Ok(true),
            DatabaseRequest::Save => Work::Save,
            DatabaseRequest::Query(query) => Work::Query(position?, query),
            DatabaseRequest::Export(path) => Work::Export(position?, path),
            DatabaseRequest::Edit(edit) => {
                ensure!(!is_read_only, "the database is set to read-only");
                Work::Edit(position?, edit)
            }
        };
        if work.is_transfer() {
            shares.for_engine(true).into_iter().for_each(|limit| engine.shrink_to(limit));
        }
        self.submit(work, settings).map(|()| true)
    }

    /// What the book knows of `position`, as far as it can tell in a small part of the move's time.
    /// A worker that is still busy with something long is not waited for at all.
    pub fn consult(
        &mut self,
        position: &Position,
        settings: &Settings,
        budget: &Budget,
        stop: &Stop,
    ) -> Vec<Fact> {
        let is_free = self.load.has_book() && !self.load.has_transfer() && !self.load.is_behind();
        let (worker, facts) = mpsc::channel();
        if !settings.uses_book()
            || !is_free
            || self.send(Work::Consult(position.clone(), worker), settings).is_err()
        {
            return Vec::new();
        }
        consultation::collect(&facts, &settings.limits(), budget, stop)
    }

    /// `is_whole` says that no move was blocked. A failure is only mentioned, since the move is out.
    pub fn remember(
        &mut self,
        position: Position,
        Analysis { lines, lost, .. }: Analysis,
        is_whole: bool,
        settings: &Settings,
    ) {
        let is_wanted =
            settings.uses_book() && !settings.database.is_read_only && self.configured.is_none();
        if is_wanted && self.load.has_book() && position.five().is_none() {
            let work = Work::Search { position, lines, lost, is_whole };
            if let Err(error) = self.submit(work, settings) {
                message(&format!("the search was not kept: {error:#}"));
            }
        }
    }

    /// Waits for the worker, so that replies come in the order of their commands, but only until
    /// `move_requested`.
    pub fn catch_up(&mut self, move_requested: &Stop) {
        while let Some(last_task) = &self.last_task {
            let (started, is_urgent) = (Instant::now(), move_requested.is_set());
            if is_urgent && (self.grace_used >= GRACE || !self.load.is_only_quick_replies()) {
                return;
            }
            if last_task.recv_timeout(POLL) != Err(RecvTimeoutError::Timeout) {
                self.last_task = None;
            }
            self.grace_used += if is_urgent { started.elapsed() } else { Duration::ZERO };
        }
    }

    /// What the book leaves of the memory, for the move that is about to be searched.
    pub fn engine_limit(&mut self, settings: &Settings) -> Option<u64> {
        self.grace_used = Duration::ZERO;
        let shares = self.shares(settings);
        let is_sharing = self.load.has_book() || self.load.has_transfer();
        let left = shares.for_engine(self.load.has_transfer()).filter(|_| is_sharing);
        settings.memory_limit().into_iter().chain(left).min()
    }

    /// Closes the book if the limit has been set too low for it.
    fn shares(&mut self, settings: &Settings) -> Shares {
        let shares = Shares::of(settings.process_limit());
        if let Err(error) = shares.require_room()
            && self.load.has_book()
            && self.submit(Work::Close, settings).is_ok()
        {
            message(&format!("the book is closed: {error}"));
        }
        shares
    }

    /// Later commands wait for it.
    fn submit(&mut self, work: Work, settings: &Settings) -> Result<()> {
        self.last_task = Some(self.send(work, settings)?);
        Ok(())
    }

    fn send(&mut self, work: Work, settings: &Settings) -> Result<Receiver<()>> {
        let (shares, gui) = (Shares::of(settings.process_limit()), Gui::of(settings.detail));
        let (task, done) = Task::new(work, gui, shares, &self.load)?;
        let (tasks, _) = match &mut self.worker {
            Some(worker) => worker,
            none => {
                let ((tasks, queue), load) = (mpsc::channel(), Arc::clone(&self.load));
                let thread = thread::Builder::new().name("database".into());
                let thread = thread.spawn(move || worker::run(&queue, &load));
                none.insert((tasks, thread.context("cannot start a thread")?))
            }
        };
        if matches!(task.work, Work::Close) {
            self.load.is_open.store(false, SeqCst);
        }
        tasks.send(task).ok().context("the database has stopped after a fault")?;
        Ok(done)
    }
}

/// The worker finishes or saves all that it has been given.
impl Drop for Database {
    fn drop(&mut self) {
        if let Some((tasks, thread)) = self.worker.take() {
            drop(tasks);
            // The panic hook has told of a panic already.
            _ = thread.join();
        }
    }
}
