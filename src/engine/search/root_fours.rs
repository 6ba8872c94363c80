//! Wins by fours at the root, where a miss throws a game away.
//!
//! These searches run on a board of their own, so that they take no nodes from a small limit.

use std::cmp::Reverse;

use super::{Score, control::Control, searcher::Searcher};
use crate::engine::{
    patterns::{Board, Cell, Threat},
    threats,
    threats::{Finding, Outlook},
};

/// The search through all fours gets this part of a move's limits, within these nodes.
const SHARE: u32 = 32;
const MIN_NODES: u64 = 2000;
const MAX_NODES: u64 = 100_000;
/// If that is cut short, wins of up to this many plies are still looked for in full. Only a
/// position that is built of fours reaches the bound on nodes.
const SHORT_PLIES: u32 = 11;
const SHORT_NODES: u64 = 200_000;
const DEAD_ENDS: usize = 1 << 14;

impl Searcher<'_> {
    /// Adds a win by fours to the findings, if there is one.
    pub(super) fn look_for_fours(&mut self) {
        let (us, control) = (self.board.to_move(), self.meter.control);
        if self.board.fours(us).next().is_none() {
            return;
        }
        let mut board = Board::new(self.position);
        let most = (control.budget.nodes / u64::from(SHARE)).clamp(MIN_NODES, MAX_NODES);
        let mut is_late = watch(control, SHARE);
        let pause = |nodes| nodes >= most || is_late(nodes);
        let fours = &mut self.data.scratch.fours;
        match fours.search(&mut board, pause) {
            Finding::Win(win) => {
                let line = threats::play_out(&mut board, us, fours.plan());
                self.found_win(Score::win_in(win.plies.into()), line);
            }
            Finding::Unsettled => self.look_for_fours_within(SHORT_PLIES, &[], SHORT_NODES),
            Finding::Nothing => {}
        }
    }

    /// The same for a win within `plies`, which may end in any static win. `hints` come first.
    pub(super) fn look_for_fours_within(&mut self, plies: u32, hints: &[Cell], nodes: u64) {
        let mut is_late = watch(self.meter.control, 2);
        let mut search = Bounded {
            board: Board::new(self.position),
            hints,
            dead_ends: vec![0; DEAD_ENDS],
            pause: &mut |so_far| so_far >= nodes || is_late(so_far),
        };
        if let Some((plies, mut line)) = search.attack(plies) {
            line.reverse();
            self.found_win(Score::win_in(plies as usize), line);
        }
    }
}

/// Says, given a node count, whether a stop has come or a `share`th of the move's time is over.
fn watch<'a>(control: &'a Control, share: u32) -> impl FnMut(u64) -> bool + 'a {
    let budget = control.budget;
    let time = budget.usual_time.or(budget.max_time).map(|time| time / share);
    let (mut next_look, mut is_late) = (super::Meter::INTERVAL, false);
    move |nodes| {
        if nodes >= next_look {
            next_look = nodes + super::Meter::INTERVAL;
            is_late |=
                control.stop.is_set() || time.is_some_and(|it| budget.started.elapsed() >= it);
        }
        is_late
    }
}

/// Every order of fours, up to a length.
struct Bounded<'a> {
    board: Board,
    hints: &'a [Cell],
    /// A position's stones tell how many plies are left, so its key is all that is needed.
    dead_ends: Vec<u64>,
    /// Once it holds, it goes on holding.
    pause: &'a mut dyn FnMut(u64) -> bool,
}

/// The length of a win, and its longest line, last move first.
type Found = Option<(u32, Vec<Cell>)>;

impl Bounded<'_> {
    fn attack(&mut self, plies: u32) -> Found {
        let (board, us, key) = (&self.board, self.board.to_move(), self.board.key());
        let slot = key as usize % DEAD_ENDS;
        let mut fours: Vec<Cell> = match threats::outlook(board) {
            Outlook::Win(win) if u32::from(win.plies) <= plies => {
                return Some((win.plies.into(), vec![win.first]));
            }
            _ if self.dead_ends[slot] == key => return None,
            Outlook::Block(blocks) if plies >= 3 => {
                let is_four = |&cell: &Cell| board.combination(cell, us).threat() >= Threat::Four;
                blocks.iter().filter(is_four).collect()
            }
            // The outlook knows every win in three plies.
            Outlook::Open if plies >= 5 => board.fours(us).collect(),
            _ => return None,
        };
        fours.sort_by_key(|&cell| {
            let strength: u8 = board.shapes(cell, us).to_array().map(|it| it as u8).iter().sum();
            let hinted = self.hints.iter().position(|&hint| hint == cell);
            (hinted.unwrap_or(usize::MAX), Reverse(strength))
        });
        let found = fours.into_iter().find_map(|four| self.try_four(four, plies));
        if found.is_none() {
            self.dead_ends[slot] = key;
        }
        found
    }

    fn try_four(&mut self, four: Cell, plies: u32) -> Found {
        if (self.pause)(self.board.nodes()) || self.board.is_forbidden(four) {
            return None;
        }
        self.board.play(four);
        let found = match threats::outlook(&self.board) {
            Outlook::Lost => Some((1, Vec::new())),
            Outlook::Block(blocks) => blocks.iter().try_fold((0, Vec::new()), |longest, block| {
                self.board.play(block);
                let found = self.attack(plies - 2);
                self.board.undo();
                found.map(|(plies, line)| longest.max((plies, [line, vec![block]].concat())))
            }),
            Outlook::Win(_) | Outlook::Open => None,
        };
        self.board.undo();
        found.map(|(plies, line)| (plies + 2, [line, vec![four]].concat()))
    }
}
