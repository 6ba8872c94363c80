//! What the session hands to the worker, and what all unfinished tasks add up to.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
        mpsc::{self, Receiver, Sender},
    },
};

use anyhow::{Result, ensure};

use super::{Edit, memory::Shares, replies::Gui, request::Query};
use crate::{
    engine::api::{Fact, Report},
    game::{Point, Position},
};

/// Covers a task's channel and its small allocations, or those of one line of a search.
const OVERHEAD_BYTES: usize = 256;

pub enum Work {
    Open {
        path: PathBuf,
        may_create: bool,
    },
    /// Opens the settings file's book to play from. No manager has asked, so none gets a reply.
    OpenToPlay(PathBuf),
    Close,
    Consult(Position, Sender<Fact>),
    Save,
    Query(Position, Query),
    Export(Position, PathBuf),
    Edit(Position, Edit),
    Search {
        position: Position,
        lines: Vec<Report>,
        lost: Vec<Point>,
        is_whole: bool,
    },
}

pub struct Task {
    /// It is dropped before `work`, whose end a consulting session waits for.
    pub _ticket: Ticket,
    pub work: Work,
    pub gui: Gui,
    pub shares: Shares,
    /// The session waits until this is dropped.
    pub awaited: Option<Sender<()>>,
}

#[derive(Default)]
pub struct Load {
    pub is_open: AtomicBool,
    /// The sum of the tickets.
    counts: [AtomicUsize; 5],
}

/// A task's part of the [`Load`], for as long as the task lives.
pub struct Ticket(Arc<Load>, [usize; 5]);

#[derive(Clone, Copy)]
enum Count {
    Bytes,
    Openings,
    Transfers,
    /// Tasks that may take long, or that have no reply to wait for.
    Slow,
    Consultations,
}

impl Work {
    /// Whether it holds a whole game tree in memory.
    pub fn is_transfer(&self) -> bool {
        matches!(self, Self::Export(..) | Self::Edit(_, Edit::Import(_)))
    }

    fn counts(&self) -> [usize; 5] {
        let extra = match self {
            Self::Edit(_, Edit::Comment(draft)) => draft.bytes(),
            Self::Edit(_, Edit::Label(_, label)) => label.len(),
            Self::Search { lines, .. } => lines.len() * OVERHEAD_BYTES,
            _ => 0,
        };
        let is_slow = self.is_transfer()
            || matches!(
                self,
                Self::Search { .. } | Self::Edit(_, Edit::Prune(..) | Edit::Merge(_))
            );
        let is_opening = matches!(self, Self::Open { .. } | Self::OpenToPlay(_));
        let is_consultation = matches!(self, Self::Consult(..));
        let bytes = size_of::<Task>() + OVERHEAD_BYTES + extra;
        [
            bytes,
            is_opening.into(),
            self.is_transfer().into(),
            is_slow.into(),
            is_consultation.into(),
        ]
    }
}

impl Task {
    /// With what disconnects when the session need wait no longer.
    pub fn new(
        work: Work,
        gui: Gui,
        shares: Shares,
        load: &Arc<Load>,
    ) -> Result<(Self, Receiver<()>)> {
        // What adds nothing to the worker's backlog is never refused for its size.
        let may_wait =
            !matches!(work, Work::Open { .. } | Work::Close | Work::Query(..) | Work::Consult(..));
        let has_room = load.get(Count::Bytes) < shares.for_backlog();
        ensure!(has_room || !may_wait, "too many changes are waiting for the book");
        let ticket = Ticket(Arc::clone(load), work.counts());
        load.counts.iter().zip(ticket.1).for_each(|(sum, own)| _ = sum.fetch_add(own, SeqCst));
        let (awaited, done) = mpsc::channel();
        Ok((Self { work, gui, shares, awaited: Some(awaited), _ticket: ticket }, done))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.counts.iter().zip(self.1).for_each(|(sum, own)| _ = sum.fetch_sub(own, SeqCst));
    }
}

impl Load {
    /// Whether a book is open, or is being opened.
    pub fn has_book(&self) -> bool {
        self.get(Count::Openings) > 0 || self.is_open.load(SeqCst)
    }

    pub fn has_transfer(&self) -> bool {
        self.get(Count::Transfers) > 0
    }

    /// Whether the worker has yet to come to an earlier move's consultation, or to finish it.
    pub fn is_behind(&self) -> bool {
        self.get(Count::Consultations) > 0
    }

    pub fn is_only_quick_replies(&self) -> bool {
        self.get(Count::Slow) == 0
    }

    fn get(&self, count: Count) -> usize {
        self.counts[count as usize].load(SeqCst)
    }
}
