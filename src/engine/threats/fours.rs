//! Victory by continuous fours, in full: given enough nodes it finds one or shows that none exists.
//!
//! Fours that build on each other come first. Each round allows more loose ones.

use super::{StaticTactics, Win, last_stand, shape_probe::Probe, static_tactics::urgent};
use crate::{
    engine::patterns::{Board, Cell, Shape, Threat},
    game::Colour,
};

/// The slack of each round.
const ROUNDS: [u8; 5] = [0, 1, 2, 4, ANY_SLACK];
const ANY_SLACK: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VcfResult {
    Win(Win),
    /// Fours alone cannot win.
    Nothing,
    /// The search was cut short.
    Unsettled,
}

pub struct Fours {
    /// Positions without a win: the key, with the slack that was tried in its low byte.
    dead_ends: Box<[u64]>,
    /// The fours to try on the current path: each with its looseness, and its weakness.
    moves: Vec<(u8, u8, Cell)>,
    plan: Vec<Cell>,
}

impl Fours {
    pub fn new(bytes: usize) -> Self {
        let dead_ends = vec![0; 1 << (bytes / size_of::<u64>()).max(1).ilog2()].into();
        Self { dead_ends, moves: Vec::new(), plan: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.dead_ends.fill(0);
    }

    /// Searches for the side to move, until `pause`, given the board's node count, says so.
    pub fn search(&mut self, board: &mut Board, pause: impl FnMut(u64) -> bool) -> VcfResult {
        let mut search = Search { fours: self, board, pause, paused: false, cuts: 0 };
        for slack in ROUNDS {
            search.cuts = 0;
            search.fours.plan.clear();
            match search.attack(None, slack) {
                Some(plies) => return VcfResult::Win(Win { first: self.plan[0], plies }),
                None if search.cuts == 0 => return VcfResult::Nothing,
                None if search.paused => break,
                None => {}
            }
        }
        VcfResult::Unsettled
    }

    /// The attacker's moves in the win just found, up to one that cannot be stopped. Where Caro
    /// allows two blocks, all that answers the first comes before the answer to the second.
    pub fn plan(&self) -> &[Cell] {
        &self.plan
    }
}

struct Search<'a, Pause> {
    fours: &'a mut Fours,
    board: &'a mut Board,
    pause: Pause,
    paused: bool,
    /// How often something was left out. A failure during which this stood still is final.
    cuts: u64,
}

impl<Pause: FnMut(u64) -> bool> Search<'_, Pause> {
    /// The length of a win for the side to move, whose last four was `previous`.
    fn attack(&mut self, previous: Option<Cell>, slack: u8) -> Option<u16> {
        match urgent(self.board) {
            StaticTactics::Win(win) => {
                self.fours.plan.push(win.first);
                Some(win.plies)
            }
            StaticTactics::Lost => None,
            // The attack goes on only if stopping the opponent's four is a four as well.
            StaticTactics::Block(replies) => replies.iter().find_map(|reply| {
                let threat = self.board.combination(reply, self.board.to_move()).threat();
                (threat >= Threat::Four).then(|| self.try_four(reply, slack))?
            }),
            StaticTactics::Open => self.choose(previous, slack),
        }
    }

    fn choose(&mut self, previous: Option<Cell>, slack: u8) -> Option<u16> {
        self.board.fours(self.board.to_move()).next()?;
        let key = self.board.key();
        if self.is_dead_end(key, slack) {
            return None;
        }

        let (start, cuts) = (self.fours.moves.len(), self.cuts);
        for cell in self.board.fours(self.board.to_move()) {
            match rank(self.board, cell, previous) {
                (looseness, _) if looseness > slack => self.cuts += 1,
                (looseness, weakness) => self.fours.moves.push((looseness, weakness, cell)),
            }
        }
        self.fours.moves[start..].sort_unstable();
        let win = (start..self.fours.moves.len()).find_map(|at| {
            let (looseness, _, cell) = self.fours.moves[at];
            let slack = if slack == ANY_SLACK { slack } else { slack - looseness };
            // Most ways to a position are just other orders, and need not be played to be seen.
            let known = self.key_after_block(cell).is_some_and(|key| self.is_dead_end(key, slack));
            if known { None } else { self.try_four(cell, slack) }
        });
        self.fours.moves.truncate(start);
        if win.is_none() && !self.paused {
            let tried = if self.cuts == cuts { ANY_SLACK } else { slack };
            *self.slot(key) = key & !0xFF | u64::from(tried);
        }
        win
    }

    fn is_dead_end(&mut self, key: u64, slack: u8) -> bool {
        let known = *self.slot(key);
        let is_dead = known >> 8 == key >> 8 && known as u8 >= slack;
        self.cuts += u64::from(is_dead && known as u8 != ANY_SLACK);
        is_dead
    }

    fn slot(&mut self, key: u64) -> &mut u64 {
        &mut self.fours.dead_ends[key as usize & (self.fours.dead_ends.len() - 1)]
    }

    /// The position after `four` and a stone on its five. No trap is open, so that stone is legal.
    fn key_after_block(&self, four: Cell) -> Option<u64> {
        let (board, us) = (&*self.board, self.board.to_move());
        let direction = board.shapes(four, us).directions(|shape| shape == Shape::Four).next()?;
        let (block, _) = Probe::new(board, four, direction, us).follow_ups(Shape::Five).next()?;
        Some(board.key_after_both(four, block))
    }

    fn try_four(&mut self, four: Cell, slack: u8) -> Option<u16> {
        self.paused = self.paused || (self.pause)(self.board.nodes());
        self.cuts += u64::from(self.paused);
        if self.paused || self.board.is_forbidden(four) {
            return None;
        }
        let planned = self.fours.plan.len();
        self.fours.plan.push(four);
        self.board.play(four);
        let plies = match urgent(self.board) {
            StaticTactics::Lost => Some(3),
            StaticTactics::Block(blocks) => blocks.iter().try_fold(0, |longest, block| {
                self.board.play(block);
                let plies = self.attack(Some(four), slack);
                self.board.undo();
                Some(longest.max(2 + plies?))
            }),
            StaticTactics::Win(_) | StaticTactics::Open => None,
        };
        self.board.undo();
        if plies.is_none() {
            self.fours.plan.truncate(planned);
        }
        plies
    }
}

/// A four is loose if it prepares no other, and more so if it owes nothing to the one before.
fn rank(board: &Board, cell: Cell, previous: Option<Cell>) -> (u8, u8) {
    let us = board.to_move();
    if board.combination(cell, us).threat() == Threat::FourThree {
        return (0, 0);
    }
    let shapes = board.shapes(cell, us);
    let follows = previous.is_none_or(|previous| {
        cell.steps_to(previous).is_some_and(|(line, _)| shapes.along(line) >= Shape::BlockedTwo)
    });
    let prepares = shapes.count_at_least(Shape::BlockedThree) > 1;
    let strength: u8 = shapes.to_array().into_iter().map(|shape| shape as u8).sum();
    (u8::from(!follows) + u8::from(!prepares), u8::MAX - strength)
}

/// Both sides' moves when `attacker` follows `plan`, up to the five. The defender may be to move.
pub fn play_out(board: &mut Board, attacker: Colour, plan: &[Cell]) -> Vec<Cell> {
    let (mut line, mut plan) = (Vec::new(), plan.iter().copied());
    loop {
        let five =
            board.cells(attacker, Threat::Five).first().filter(|_| board.to_move() == attacker);
        let next = match urgent(board) {
            _ if board.to_move() == attacker => five.or_else(|| plan.next()),
            StaticTactics::Block(blocks) => blocks.iter().next(),
            _ => last_stand(board),
        };
        let Some(cell) = next else { break };
        line.push(cell);
        board.play(cell);
        if five.is_some() {
            break;
        }
    }
    line.iter().for_each(|_| board.undo());
    line
}
