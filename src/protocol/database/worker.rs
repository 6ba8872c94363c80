//! The thread that has the book. While another process writes, it answers queries and keeps all
//! else in a backlog, in order.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{
        atomic::Ordering::SeqCst,
        mpsc::{Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};

use super::{
    Edit,
    actions::{self, open},
    memory,
    replies::{self, message},
    task::{Load, Task, Work},
};
use crate::{platform::text::sanitise, protocol::output, toolkit::book::Book};

pub const WITHOUT_BOOK: &str = "the brain plays without the book";
const RETRY: Duration = Duration::from_millis(20);
/// How long the backlog may still wait when the book is to be closed.
const LAST_WAIT: Duration = Duration::from_millis(400);

struct Worker<'a> {
    book: Option<Book>,
    backlog: VecDeque<Task>,
    load: &'a Load,
}

/// Ends when the session has.
pub fn run(tasks: &Receiver<Task>, load: &Load) {
    let mut worker = Worker { book: None, backlog: VecDeque::new(), load };
    loop {
        let patience = if worker.backlog.is_empty() { Duration::MAX } else { RETRY };
        match tasks.recv_timeout(patience) {
            Ok(task) => worker.accept(task),
            Err(RecvTimeoutError::Timeout) => worker.work_off(),
            Err(RecvTimeoutError::Disconnected) => return worker.close(),
        }
    }
}

impl Worker<'_> {
    fn accept(&mut self, mut task: Task) {
        // It goes last, so that the session finds the task's memory and its ticket returned.
        let _awaited = task.awaited.take();
        self.work_off();
        let done = match &task.work {
            Work::Open { path, may_create } => self.open(path, *may_create, &task),
            Work::OpenToPlay(path) => open(path, false).map(|book| self.replace(book)),
            Work::Close => {
                self.close();
                self.load.is_open.store(false, SeqCst);
                Ok(())
            }
            Work::Query(..) | Work::Consult(..) if self.book.is_none() => Ok(()),
            Work::Query(..) | Work::Consult(..) => self.attempt(&task).map(drop),
            _ if !self.backlog.is_empty() => return self.backlog.push_back(task),
            _ => match self.attempt(&task) {
                Ok(false) => {
                    message("another process is writing to the book, so changes wait for it");
                    return self.backlog.push_back(task);
                }
                done => done.map(drop),
            },
        };
        match done {
            Err(error)
                if matches!(
                    task.work,
                    Work::Search { .. } | Work::OpenToPlay(_) | Work::Consult(..)
                ) =>
            {
                mention(&task, &error)
            }
            // Errors quote paths, and other people's files.
            Err(error) => output::error(&anyhow!(sanitise(&format!("{error:#}")))),
            Ok(()) => {}
        }
        drop(task);
    }

    /// As far as other processes allow.
    fn work_off(&mut self) {
        while let Some(task) = self.backlog.pop_front() {
            match self.attempt(&task) {
                Ok(false) => return self.backlog.push_front(task),
                Ok(true) => {}
                Err(error) => mention(&task, &error),
            }
            if self.backlog.is_empty() {
                message("the book is free again, and no change waits any more");
            }
        }
    }

    /// Returns false if another process is writing.
    fn attempt(&mut self, task: &Task) -> Result<bool> {
        let book = self.book.as_mut().context("no book is open")?;
        if book.is_outdated() {
            *book = open(book.path(), false)?;
        }
        let done = actions::carry_out(book, task);
        if task.work.is_transfer() && !matches!(done, Ok(false)) {
            memory::return_freed();
        }
        done
    }

    /// If it fails, the old book stays open.
    fn open(&mut self, path: &Path, may_create: bool, task: &Task) -> Result<()> {
        memory::return_freed();
        self.replace(open(path, may_create)?);
        replies::file("LOAD", path, task.gui);
        let spare = spare_book(path);
        if spare.exists() {
            message(&format!(
                "{} has changes that this book may lack: merge it, and delete it",
                spare.display()
            ));
        }
        Ok(())
    }

    fn replace(&mut self, book: Book) {
        self.close();
        self.book = Some(book);
        self.load.is_open.store(true, SeqCst);
    }

    fn close(&mut self) {
        let started = Instant::now();
        self.work_off();
        while !self.backlog.is_empty() && started.elapsed() < LAST_WAIT {
            thread::sleep(RETRY);
            self.work_off();
        }
        if let Some(book) = self.book.take().filter(|_| !self.backlog.is_empty()) {
            let (spare, count) = (spare_book(book.path()), self.backlog.len());
            match self.save_backlog(&spare) {
                Ok(0) => {}
                Ok(saved) => message(&format!(
                    "the book is still in use, so changes are kept in {} instead: {saved}",
                    spare.display()
                )),
                Err(error) => message(&format!("changes that were not kept: {count}: {error:#}")),
            }
            self.backlog.clear();
        }
    }

    /// Returns how many tasks it has carried out. A merge only ever adds, so it can bring back
    /// nothing but additions.
    fn save_backlog(&self, path: &Path) -> Result<usize> {
        let (additions, others): (Vec<_>, Vec<_>) =
            self.backlog.iter().partition(|task| match &task.work {
                Work::Edit(_, Edit::Label(_, label)) => !label.is_empty(),
                Work::Edit(_, edit) => !matches!(edit, Edit::Forget | Edit::Prune(..)),
                work => matches!(work, Work::Search { .. }),
            });
        others.iter().for_each(|task| mention(task, &anyhow!("the book is still in use")));
        if additions.is_empty() {
            return Ok(0);
        }
        let book = open(path, true)?;
        let is_kept = |task: &&&Task| {
            actions::change(&book, task).inspect_err(|it| mention(task, it)).is_ok()
        };
        let saved = book.try_write(|| Ok(additions.iter().filter(is_kept).count()))?;
        saved.with_context(|| format!("{} is in use too", path.display()))
    }
}

/// Where the backlog goes if the book has to be closed before it is free.
fn spare_book(path: &Path) -> PathBuf {
    path.with_extension("unsaved.db")
}

/// For a failure that is no reply to the latest command.
fn mention(task: &Task, error: &anyhow::Error) {
    let what = match task.work {
        Work::Search { .. } => "the search was not kept",
        Work::Edit(_, Edit::Forget | Edit::Prune(..)) => "a deletion was not carried out",
        Work::Edit(..) => "an edit was not kept",
        Work::OpenToPlay(_) | Work::Consult(..) => WITHOUT_BOOK,
        Work::Export(..) => "an export was not carried out",
        _ => "the book was not saved",
    };
    message(&format!("{what}: {error:#}"));
}
