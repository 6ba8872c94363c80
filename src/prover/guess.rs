//! First guesses of how hard a move is to prove or refute. They only steer the search.
//!
//! The numbers are tuned on puzzles. Most are in eighths of a doubling of the effort, for each
//! logit of the network's value or of a move's gap to the best.

use super::{
    Attempt,
    edge::{Edge, Status, doubled},
};
use crate::{
    nnue::features::{POLICY_PER_LOGIT, SCORE_PER_LOGIT},
    patterns::{Board, Cell, CellSet, Shape, Threat},
};

const PER_VALUE: i32 = 6;
/// Beyond this many logits the network knows little.
const MAX_VALUE: i32 = 6;

const PER_ATTACK_GAP: i32 = 2;
/// Added for a four, which uses something up, and for a move that is not even a three.
const FOUR: i32 = 8;
const QUIET: i32 = 12;
/// Taken off for the attack that last won against the same defence.
const KILLER: i32 = 16;
/// The attacks that are not listed at first count as this much harder.
const UNLISTED: i32 = 64;
/// How many times harder a move gets each time that no threat is found behind it.
const PUT_OFF: f32 = 28.0;

/// An unlikely defence is quick to beat, and unlikely to escape.
const PER_DEFENCE_GAP: [i32; 2] = [-3, 6];
/// A counter-four mostly just delays.
const COUNTER_FOUR: i32 = -8;

/// The last two attacks that won, by the defence that they answered. A counter-four changes little,
/// so what won without it mostly wins again.
pub struct Killers(Box<[[Cell; 2]; Cell::COUNT]>);

impl Killers {
    pub fn new() -> Self {
        Self(Box::new([[Cell::NOWHERE; 2]; Cell::COUNT]))
    }

    pub fn learn(&mut self, board: &Board, win: Cell) {
        let known = &mut self.0[board.last_moves()[0]];
        if known[0] != win {
            *known = [win, known[0]];
        }
    }
}

fn edge(cell: Cell, eighths: [i32; 2], doubt: i32) -> Edge {
    let doubt = doubt.min(u8::MAX.into()) as u8;
    Edge { cell, status: Status::Open(eighths.map(doubled)), doubt, tries: 0, visitors: 0 }
}

/// A move that looks free, so that it is played at once.
pub fn forced(cell: Cell) -> Edge {
    edge(cell, [-56; 2], 0)
}

/// No threat was found behind the move yet. It gets a longer look when the others are as hard.
pub fn put_off(edge: &mut Edge) {
    if let Status::Open([proof_number, _]) = &mut edge.status {
        *proof_number *= PUT_OFF;
    }
    edge.tries = (edge.tries + 1).min(Edge::MAX_TRIES);
}

impl Attempt<'_, '_> {
    /// Lists `cells` as attacks. The `first` list ends with an edge for all the others.
    pub(super) fn guess_attacks(&mut self, cells: &CellSet, defending: bool, first: bool) {
        let ease = self.rate(cells, defending);
        let (board, scratch) = (&*self.board, &mut *self.scratch);
        let killers = scratch.killers.0[board.last_moves()[0]];
        scratch.edges.extend(scratch.gaps.iter().map(|&(cell, gap)| {
            let kind = match board.combination(cell, board.to_move()).threat() {
                Threat::None => QUIET,
                Threat::Three | Threat::DoubleThree => 0,
                _ => FOUR,
            };
            let cost = per_logit(gap, PER_ATTACK_GAP) + kind + if first { 0 } else { UNLISTED };
            match killers.contains(&cell) {
                true => edge(cell, [-ease - KILLER, ease], 0),
                false => edge(cell, [cost - ease, ease - kind], per_logit(gap, 1) / 2),
            }
        }));
        if first {
            scratch.edges.push(edge(Cell::NOWHERE, [UNLISTED - ease, ease - QUIET], 0));
        }
    }

    pub(super) fn guess_defences(&mut self, cells: &CellSet, defending: bool) {
        let hardness = self.rate(cells, defending);
        let (board, scratch) = (&*self.board, &mut *self.scratch);
        scratch.edges.extend(scratch.gaps.iter().map(|&(cell, gap)| {
            let is_four = board.shapes(cell, board.to_move()).count_at_least(Shape::Four) > 0;
            let kind = if is_four { COUNTER_FOUR } else { 0 };
            let [proof_number, disproof_number] = PER_DEFENCE_GAP.map(|rate| per_logit(gap, rate));
            let doubt = per_logit(gap, 2) - kind / 2;
            edge(cell, [hardness + proof_number + kind, disproof_number - hardness], doubt)
        }));
    }

    /// Notes how far each cell's score trails the best, and gives what the mover's value is worth.
    fn rate(&mut self, cells: &CellSet, defending: bool) -> i32 {
        let gaps = &mut self.scratch.gaps;
        gaps.clear();
        self.evaluator
            .rate_moves(self.board, cells, defending, |cell, score| gaps.push((cell, score)));
        let best = gaps.iter().map(|&(_, score)| score).max().unwrap_or(0);
        gaps.iter_mut().for_each(|(_, score)| *score = best - *score);
        let most = MAX_VALUE * SCORE_PER_LOGIT;
        self.evaluator.forecast(self.board).value().clamp(-most, most) * PER_VALUE / SCORE_PER_LOGIT
    }
}

fn per_logit(gap: i32, rate: i32) -> i32 {
    gap * rate / POLICY_PER_LOGIT
}
