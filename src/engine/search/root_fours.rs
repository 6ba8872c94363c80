//! Wins by fours at the root, where a miss throws a game away.
//!
//! These searches run on a board of their own, so that they take no nodes from a small limit.

use super::{Score, control::Control, searcher::Searcher};
use crate::engine::{
    patterns::{Board, Cell},
    threats::{self, VcfResult},
};

/// The search through all fours gets this part of a move's limits, within these nodes.
const SHARE: u32 = 32;
const MIN_NODES: u64 = 2000;
const MAX_NODES: u64 = 100_000;
/// If that is cut short, wins of up to this many plies are still looked for in full. Only a
/// position that is built of fours reaches the bound on nodes.
const SHORT_PLIES: u32 = 11;
const SHORT_NODES: u64 = 200_000;

impl Searcher<'_> {
    /// Adds a win by fours to the root's proofs, if there is one.
    pub(super) fn look_for_fours(&mut self) {
        let (us, control) = (self.board.to_move(), self.stop_check.control);
        if self.board.fours(us).next().is_none() {
            return;
        }
        let mut board = Board::new(self.position);
        let most = (control.budget.nodes / u64::from(SHARE)).clamp(MIN_NODES, MAX_NODES);
        let mut is_late = watch(control, SHARE);
        let pause = |nodes| nodes >= most || is_late(nodes);
        let fours = &mut self.data.scratch.fours;
        match fours.search(&mut board, pause) {
            VcfResult::Win(win) => {
                let line = threats::play_out(&mut board, us, fours.plan());
                self.found_win(Score::win_in(win.plies.into()), line);
            }
            VcfResult::Unsettled => self.look_for_fours_within(SHORT_PLIES, &[], SHORT_NODES),
            VcfResult::Nothing => {}
        }
    }

    /// The same for a win within `plies`. `hints` come first.
    pub(super) fn look_for_fours_within(&mut self, plies: u32, hints: &[Cell], nodes: u64) {
        let mut is_late = watch(self.stop_check.control, 2);
        let pause = &mut |so_far| so_far >= nodes || is_late(so_far);
        let board = Board::new(self.position);
        if let Some((plies, line)) = threats::bounded_vcf(board, plies, hints, pause) {
            self.found_win(Score::win_in(plies as usize), line);
        }
    }
}

/// Says, given a node count, whether a stop has come or a `share`th of the move's time is over.
fn watch<'a>(control: &'a Control, share: u32) -> impl FnMut(u64) -> bool + 'a {
    let budget = control.budget;
    let time = budget.usual_time.or(budget.max_time).map(|time| time / share);
    let (mut next_look, mut is_late) = (super::StopCheck::INTERVAL, false);
    move |nodes| {
        if nodes >= next_look {
            next_look = nodes + super::StopCheck::INTERVAL;
            is_late |=
                control.stop.is_set() || time.is_some_and(|it| budget.started.elapsed() >= it);
        }
        is_late
    }
}
