//! When to stop searching.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use super::iteration_race::DeepestIteration;
use crate::platform::Instant;

/// Ends a search from another thread. Clones share one flag, which stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    is_asked_for: Option<fn() -> bool>,
}

impl Stop {
    /// A flag that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search that has no other thread to stop it, as in a browser: the flag also counts as
    /// set while `is_asked_for` says so. That is called very often, and must keep to a yes.
    #[doc(hidden)]
    pub fn polling(is_asked_for: fn() -> bool) -> Self {
        Self { is_asked_for: Some(is_asked_for), ..Self::default() }
    }

    /// Makes every search that was given this flag return its best move so far.
    pub fn stop(&self) {
        self.flag.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] was called.
    pub fn is_set(&self) -> bool {
        self.flag.load(Relaxed) || self.is_asked_for.is_some_and(|ask| ask())
    }
}

/// What one search may spend.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub started: Instant,
    /// The search is cut off here.
    pub max_time: Option<Duration>,
    /// Delivering an announced win may take this long, even if that is past `max_time`.
    pub time_to_deliver: Option<Duration>,
    /// What a move of ordinary difficulty should take, where saved time can be used later.
    pub usual_time: Option<Duration>,
    /// The same on a clock that counts nodes, by which the trainer tunes time management.
    pub usual_nodes: Option<u64>,
    pub nodes: u64,
    pub depth: u32,
}

/// What the threads of one search share in order to stop together.
pub struct Control<'a> {
    pub budget: Budget,
    pub stop: &'a Stop,
    pub(super) deepest: DeepestIteration,
    finished: AtomicBool,
    nodes: AtomicU64,
}

impl<'a> Control<'a> {
    pub fn new(budget: Budget, stop: &'a Stop) -> Self {
        let (deepest, finished, nodes) = Default::default();
        Self { budget, stop, deepest, finished, nodes }
    }

    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    /// The nodes that the threads have reported so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

/// One thread's view of the [`Control`]. It looks at the clock only now and then.
pub struct StopCheck<'a> {
    pub control: &'a Control<'a>,
    reported: u64,
    next_look: u64,
    /// The depth of the iteration that this thread is to give up once another has finished it.
    race: Option<u32>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Searching,
    /// Stopped until the thread leaves the race.
    Overtaken,
    Stopped,
}

impl<'a> StopCheck<'a> {
    /// About a quarter of a millisecond. It also lets a search with no time at all finish a ply.
    pub(super) const INTERVAL: u64 = 512;

    pub fn new(control: &'a Control<'a>) -> Self {
        let next_look = Self::INTERVAL.min(control.budget.nodes);
        Self { control, reported: 0, next_look, race: None, state: State::Searching }
    }

    /// Whether to stop, given this thread's node count.
    #[inline]
    pub fn check(&mut self, nodes: u64) -> bool {
        if self.is_due(nodes) {
            self.look(nodes);
        }
        self.stopped()
    }

    #[inline]
    pub fn is_due(&self, nodes: u64) -> bool {
        nodes >= self.next_look
    }

    /// Once this holds, scores coming up from the search mean nothing.
    #[inline]
    pub fn stopped(&self) -> bool {
        self.state != State::Searching
    }

    /// From now on, this thread also stops once any has finished the iteration of this depth.
    pub(super) fn enter_race(&mut self, depth: u32) {
        self.race = Some(depth);
    }

    /// Returns whether the thread was stopped only by the race. It may then search on.
    pub(super) fn leave_race(&mut self) -> bool {
        let was_overtaken = self.state == State::Overtaken;
        if was_overtaken {
            self.state = State::Searching;
        }
        self.race = None;
        was_overtaken
    }

    /// Adds this thread's new nodes to the total, and returns that.
    pub fn report(&mut self, nodes: u64) -> u64 {
        let new = nodes - std::mem::replace(&mut self.reported, nodes);
        self.control.nodes.fetch_add(new, Relaxed) + new
    }

    /// Like [`Self::check`], but looks at the clock now.
    #[cold]
    pub fn look(&mut self, nodes: u64) -> bool {
        let Control { budget, stop, deepest, finished, .. } = self.control;
        let nodes_left = budget.nodes.saturating_sub(self.report(nodes));
        self.next_look = nodes + Self::INTERVAL.min(nodes_left);
        if nodes_left == 0
            || stop.is_set()
            || finished.load(Relaxed)
            || budget.max_time.is_some_and(|most| budget.started.elapsed() >= most)
        {
            self.state = State::Stopped;
        } else if !self.stopped() && self.race.is_some_and(|depth| deepest.depth() >= depth) {
            self.state = State::Overtaken;
        }
        self.stopped()
    }
}
