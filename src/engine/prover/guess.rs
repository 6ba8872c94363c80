//! First guesses of how hard a move is to prove or refute. They only steer the search.
//!
//! A new move starts with a proof number and a disproof number of `2^(n / 8)`, where `n` is a sum of
//! the constants below. So a term of 8 makes a move look twice as hard. A constant named `PER_` is a
//! rate in tenths: `PER_PLY = 20` adds 2 to `n` for each ply, and the others do the same for each
//! logit of the network's output. All are tuned on puzzles.

use super::{
    Attempt,
    edge::{Edge, Status, doubled},
};
use crate::engine::{
    nnue::{
        Evaluation,
        features::{POLICY_PER_LOGIT, SCORE_PER_LOGIT},
    },
    patterns::{Board, Cell, CellSet, Shape, Threat},
};

/// A position is easier to win by the mover's value, and by the uncertainty that favours the attacker.
const PER_VALUE: i32 = 92;
const PER_UPSIDE: i32 = 3;
const PER_DOWNSIDE: i32 = 18;
/// The uncertainty that changes nothing, in score points.
const NEUTRAL_UNCERTAINTY: i32 = 500;
/// Beyond this many logits the network knows little.
const MAX_VALUE: i32 = 9;
/// Each ply from the start makes it harder. Where a quiet move would win, the value stays high down
/// every line of threats, and the search would follow each to its end.
const PER_PLY: i32 = 20;

const PER_ATTACK_GAP: i32 = 24;
const DISCOUNT_PER_ATTACK_GAP: i32 = 7;
/// Added for a four, which uses something up: more if it builds on no other line.
const FOUR: i32 = 5;
const BARE_FOUR: i32 = 9;
/// Added for a move that is not even a three.
const QUIET: i32 = 16;
/// The tenths of those three by which the move is also quicker to refute.
const REFUTED_SOONER: i32 = 6;
/// Taken off for an attack that also meets a threat.
const CONFINED: i32 = 3;
/// Taken off for the attack that last won against the same defence.
const KILLER: i32 = 15;
/// The attacks that are not listed at first count as this much harder.
const UNLISTED: i32 = 66;
/// How many times harder a move gets each time that no threat is found behind it.
const PUT_OFF: f32 = 23.0;

/// An unlikely defence is quick to beat, and unlikely to escape.
const PER_DEFENCE_GAP: [i32; 2] = [-29, 88];
const DISCOUNT_PER_DEFENCE_GAP: i32 = 21;
/// A counter-four mostly just delays.
const COUNTER_FOUR: [i32; 2] = [-6, -2];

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

fn edge(cell: Cell, eighths: [i32; 2], discount: i32) -> Edge {
    let discount = discount.min(u8::MAX.into()) as u8;
    Edge { cell, status: Status::Open(eighths.map(doubled)), discount, tries: 0, visitors: 0 }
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
        let evaluation = self.rate(cells, defending);
        let (board, scratch) = (&*self.board, &mut *self.scratch);
        let ease = worth(evaluation, (evaluation.upside() - NEUTRAL_UNCERTAINTY) * PER_UPSIDE)
            - distance(board);
        let killers = scratch.killers.0[board.last_moves()[0]];
        let base = if first { 0 } else { UNLISTED } - if defending { CONFINED } else { 0 };
        scratch.edges.extend(scratch.gaps.iter().map(|&(cell, gap)| {
            if killers.contains(&cell) {
                return edge(cell, [-ease - KILLER, ease], 0);
            }
            let kind = attack_cost(board, cell);
            let cost = base + kind + per_logit(gap, PER_ATTACK_GAP);
            let discount = per_logit(gap, DISCOUNT_PER_ATTACK_GAP);
            edge(cell, [cost - ease, ease - kind * REFUTED_SOONER / 10], discount)
        }));
        if first {
            scratch.edges.push(edge(Cell::NOWHERE, [UNLISTED - ease, ease - QUIET], 0));
        }
    }

    pub(super) fn guess_defences(&mut self, cells: &CellSet, defending: bool) {
        let evaluation = self.rate(cells, defending);
        let (board, scratch) = (&*self.board, &mut *self.scratch);
        let hardness =
            worth(evaluation, (NEUTRAL_UNCERTAINTY - evaluation.downside()) * PER_DOWNSIDE)
                + distance(board);
        scratch.edges.extend(scratch.gaps.iter().map(|&(cell, gap)| {
            let is_four = board.shapes(cell, board.to_move()).count_at_least(Shape::Four) > 0;
            let kind = if is_four { COUNTER_FOUR } else { [0; 2] };
            let [proof_number, disproof_number] =
                [0, 1].map(|side| kind[side] + per_logit(gap, PER_DEFENCE_GAP[side]));
            let discount = per_logit(gap, DISCOUNT_PER_DEFENCE_GAP) - kind[0] / 2;
            edge(cell, [hardness + proof_number, disproof_number - hardness], discount)
        }));
    }

    /// Notes how far each cell's score trails the best.
    fn rate(&mut self, cells: &CellSet, defending: bool) -> Evaluation {
        let gaps = &mut self.scratch.gaps;
        gaps.clear();
        self.evaluator
            .rate_moves(self.board, cells, defending, |cell, score| gaps.push((cell, score)));
        let best = gaps.iter().map(|&(_, score)| score).max().unwrap_or(0);
        gaps.iter_mut().for_each(|(_, score)| *score = best - *score);
        self.evaluator.evaluate(self.board)
    }
}

fn attack_cost(board: &Board, cell: Cell) -> i32 {
    let us = board.to_move();
    match board.combination(cell, us).threat() {
        Threat::None => QUIET,
        Threat::Three | Threat::DoubleThree => 0,
        _ if board.shapes(cell, us).count_at_least(Shape::BlockedTwo) < 2 => BARE_FOUR,
        _ => FOUR,
    }
}

/// What the mover's value is worth, together with an uncertainty that is already times its rate.
fn worth(evaluation: Evaluation, uncertainty: i32) -> i32 {
    let most = MAX_VALUE * SCORE_PER_LOGIT;
    (evaluation.value().clamp(-most, most) * PER_VALUE + uncertainty) / (10 * SCORE_PER_LOGIT)
}

fn distance(board: &Board) -> i32 {
    board.height() as i32 * PER_PLY / 10
}

fn per_logit(gap: i32, rate: i32) -> i32 {
    gap * rate / (10 * POLICY_PER_LOGIT)
}
