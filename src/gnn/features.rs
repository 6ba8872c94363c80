//! The layout of the GNN's weights, which are rows like the NNUE's, and which of them apply to a position.

use std::iter;

use super::graph::{Edge, SPANS, Vertex};
use crate::{
    game::Rule,
    nnue::{
        Forecast,
        features::{self, MODEL_ROWS, MODELS, ONE, POLICY_PER_LOGIT, SCORE_PER_LOGIT, WIDTH},
    },
    patterns::Board,
};

/// A layer's inputs are bytes, with this many steps for 1.0.
pub const INPUT_STEPS: i32 = 16;
pub const INPUT_CEILING: i16 = 8 * ONE as i16;
/// So are its weights.
pub const WEIGHT_STEPS: i32 = 64;
pub const MESSAGE_CEILING: i16 = 4 * ONE as i16;
/// The sum of the messages to a vertex is divided by this.
pub const MESSAGE_DIVISOR: i32 = 4;
/// And the sum over all vertices by this.
pub const POOL_DIVISOR: i32 = 16;

/// The rows of [`vertex_rows`].
const VERTEX_SHAPES: usize = 0;
const VERTEX_GAPS: usize = VERTEX_SHAPES + 2 * 16;
pub const GAPS: usize = 16;
const VERTEX_FLAGS: usize = VERTEX_GAPS + GAPS;
/// For each of the [`facts`], a row that every vertex starts with. Then for each a row for the pool.
pub const FACT_ROWS: usize = VERTEX_FLAGS + 4;
pub const FACTS: usize = u64::BITS as usize;
/// The rows of [`edge_rows`].
pub const EDGE_EFFECTS: usize = FACT_ROWS + 2 * FACTS;
const EDGE_SPANS: usize = EDGE_EFFECTS + 2 * 256;
pub const LAST_BIAS: usize = EDGE_SPANS + SPANS;
pub const SECOND_BIAS: usize = LAST_BIAS + 1;
/// For the value, the fall, the rise and a move.
pub const OUTPUTS: usize = SECOND_BIAS + 1;
/// A vertex's last layer. Each layer has a row for each input, in [`WEIGHT_STEPS`].
pub const LAST: usize = OUTPUTS + 4;
/// The pool's first layer takes the mean of those units and the strongest of each.
pub const OF_MEAN: usize = LAST + WIDTH;
pub const OF_STRONGEST: usize = OF_MEAN + WIDTH;
pub const SECOND: usize = OF_STRONGEST + WIDTH;
/// Any number of rounds follow.
pub const ROUNDS: usize = SECOND + WIDTH;

/// Within a round: the layer from a vertex's state to what it offers its neighbours.
pub const OFFER: usize = 0;
/// Those to its hidden units, from its state and from the messages that it hears.
pub const KEEP: usize = OFFER + WIDTH;
pub const HEAR: usize = KEEP + WIDTH;
/// From these to what is added to its state.
pub const OUT: usize = HEAR + WIDTH;
/// From the strongest hidden units of the round before, to all of this round.
pub const POOL: usize = OUT + WIDTH;
pub const ROUND_BIAS: usize = POOL + WIDTH;
pub const ROUND_ROWS: usize = ROUND_BIAS + 1;

/// Their sum is a vertex's first state.
#[inline(always)]
pub fn vertex_rows(vertex: &Vertex, gap: u8) -> [usize; 10] {
    let flags = usize::from(vertex.is_defence) + 2 * usize::from(vertex.is_suspect);
    let mut rows = [VERTEX_GAPS + usize::from(gap) % GAPS; _];
    rows[9] = VERTEX_FLAGS + flags;
    for (rows, shapes) in rows.as_chunks_mut().0.iter_mut().zip(vertex.shapes) {
        *rows = [shapes / 16, 16 + shapes % 16].map(|row| VERTEX_SHAPES + usize::from(row));
    }
    rows
}

/// Their sum is added to the offer that an edge carries.
#[inline(always)]
pub fn edge_rows(edge: &Edge) -> [usize; 3] {
    let [own, other] = edge.effects.map(usize::from);
    [EDGE_EFFECTS + own, EDGE_EFFECTS + 256 + other, EDGE_SPANS + usize::from(edge.span) % SPANS]
}

#[inline(always)]
pub fn fact_rows(first: usize, mut facts: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let row = (facts != 0).then_some(first + facts.trailing_zeros() as usize % FACTS);
        facts &= facts.wrapping_sub(1);
        row
    })
}

/// In half logits, how far the NNUE rates a move below the best vertex. The last is for no move at all.
#[inline]
pub fn gap(behind: Option<i32>) -> usize {
    behind.map_or(GAPS - 1, |behind| ((2 * behind / POLICY_PER_LOGIT) as usize).min(GAPS - 2))
}

/// A bit for each thing that holds for the whole position.
#[inline]
pub fn facts(board: &Board, defending: bool, forecast: Forecast) -> u64 {
    let (rule, (width, height)) = (board.rule(), board.dimensions());
    let kinds = [
        (rule as i32, Rule::ALL.len()),
        ((features::model(rule, board.to_move()) / MODEL_ROWS) as i32, MODELS),
        (1 + width.min(height).cmp(&15) as i32, 3),
        (defending.into(), 2),
        (8 + (2 * forecast.value()).div_euclid(SCORE_PER_LOGIT), 16),
        (3 * forecast.fall() / SCORE_PER_LOGIT, 12),
        (3 * forecast.rise() / SCORE_PER_LOGIT, 12),
    ];
    let (mut facts, mut first) = (features::threats_in_hand(board) as u64, 9);
    for (number, count) in kinds {
        facts |= 1 << (first + number.clamp(0, count as i32 - 1) as usize);
        first += count;
    }
    facts
}
