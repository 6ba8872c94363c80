//! The wins that the engine has announced. They are facts about positions, so they are kept by
//! position, and outlast takebacks and changes of the settings.

use std::collections::VecDeque;

use super::limits::MAX_DEPTH;
use crate::{
    engine::{
        patterns::{Cell, zobrist},
        search::{AnnouncedWin, Budget, ProofSource},
    },
    game::{Colour, Point, Position, Verdict},
};

/// The most nodes, beyond the limits on nodes and depth, for rebuilding a proof.
const REBUILDING_NODES: u64 = 10_000_000;
/// The oldest is forgotten beyond this. They take about 100 kB, and one game has at most 242.
const MAX_KEPT: usize = 1024;

#[derive(Default)]
pub struct Announcements(VecDeque<Announcement>);

struct Announcement {
    /// The keys of the position before the winner's move, and after it.
    before: u64,
    after: u64,
    plies: u32,
    /// It starts with the winner's move.
    line: Vec<Cell>,
    /// It is the strategy's or a book's, so the tables hold nothing of its proof.
    is_borrowed: bool,
}

impl Announcements {
    /// The side to move wins within `plies` by `line`.
    pub fn add(&mut self, position: &Position, line: &[Cell], plies: u32, is_borrowed: bool) {
        let (before, mut next) = (key(position), position.clone());
        if next.play(line[0].point()) != Ok(Verdict::Legal) {
            return;
        }
        let after = key(&next);
        let is_same_move = |it: &Announcement| (it.before, it.after) == (before, after);
        if self.0.iter().any(|it| is_same_move(it) && it.plies < plies) {
            return;
        }
        self.0.retain(|it| !is_same_move(it));
        self.0.truncate(MAX_KEPT - 1);
        self.0.push_front(Announcement { before, after, plies, line: line.to_vec(), is_borrowed });
    }

    /// The quickest win that was announced in this very position, by a move that is not `blocked`.
    pub fn made_in(&self, position: &Position, blocked: &[Point]) -> Option<AnnouncedWin> {
        let here = key(position);
        let usable =
            |it: &&Announcement| it.before == here && !blocked.contains(&it.line[0].point());
        let quickest = self.0.iter().filter(usable).min_by_key(|it| it.plies)?;
        Some(AnnouncedWin {
            plies: quickest.plies,
            source: ProofSource::Line(quickest.line.clone()),
        })
    }

    /// The quickest win that is due, since one legal reply to an announced move has led to
    /// `position`, in whatever order its stones came.
    pub fn due_in(&self, position: &Position) -> Option<AnnouncedWin> {
        let defender = !position.to_move();
        let passed = key(position) ^ zobrist::WHITE_TO_MOVE;
        let was_legal = |reply| {
            let mut earlier = position.clone();
            earlier.set_to_move(defender);
            earlier.remove(reply).and_then(|()| earlier.judge(reply)) == Ok(Verdict::Legal)
        };
        let replies =
            position.occupied().iter().filter(|&&it| position.colour_at(it) == Some(defender));
        let answered = replies.flat_map(|&reply| {
            let earlier = passed ^ zobrist::stone(reply.into(), defender);
            self.0.iter().filter(move |it| it.after == earlier && was_legal(reply))
        });
        let quickest = answered.min_by_key(|it| it.plies)?;
        let source = match quickest.is_borrowed {
            true => ProofSource::Prover,
            false => ProofSource::Memory {
                hints: quickest.line.iter().copied().step_by(2).skip(1).collect(),
            },
        };
        Some(AnnouncedWin { plies: quickest.plies.checked_sub(2)?, source })
    }

    /// The rest of a borrowed win's line, if the game has followed it to `position`.
    pub fn expected_in(&self, position: &Position) -> Option<&[Cell]> {
        let (here, winner) = (key(position), position.to_move());
        self.0.iter().filter(|it| it.is_borrowed).find_map(|it| {
            let (mut key, mut rest) = (it.before, &it.line[..]);
            while let [ours, theirs, later @ ..] = rest {
                key ^= zobrist::stone(*ours, winner) ^ zobrist::stone(*theirs, !winner);
                if key == here && !later.is_empty() {
                    return Some(later);
                }
                rest = later;
            }
            None
        })
    }
}

/// The Zobrist key, without building a board.
pub fn key(position: &Position) -> u64 {
    let turn = if position.to_move() == Colour::White { zobrist::WHITE_TO_MOVE } else { 0 };
    let stone = |&point: &Point| match position.colour_at(point) {
        Some(colour) => zobrist::stone(point.into(), colour),
        None => zobrist::dead_stone(point.into()),
    };
    position.occupied().iter().map(stone).fold(zobrist::empty_board(position) ^ turn, |a, b| a ^ b)
}

/// For a move that delivers an announced win. Only the clock's hard limit and a stop come before that.
pub fn to_deliver(budget: Budget) -> Budget {
    let nodes = match budget.nodes {
        u64::MAX if budget.depth < MAX_DEPTH => REBUILDING_NODES,
        nodes => nodes.saturating_add(REBUILDING_NODES),
    };
    let max_time = budget.max_time.max(budget.time_to_deliver);
    Budget { nodes, depth: MAX_DEPTH, max_time, usual_time: None, usual_nodes: None, ..budget }
}
