//! A position and its targets in a fixed number of little-endian 16-bit words.
//!
//! Frames go out in chunks, each after three words: its frames' side, their count and their length. A frame has
//! the [`FIELDS`], then a cell and a share for each good move, the tile of each column, the pivots'
//! rows, and [`CELL_WORDS`] for each cell of a square that holds the board, row by row. It may
//! end with its [`graphs`].

use std::io::Write;

use anyhow::Result;
use shisan::{
    Point,
    internals::{Board, RULES, Tiling, features, gnn::graph::Graph},
};

use super::graphs;
use crate::fit::{
    losses::MAX_SEARCHED,
    samples::{Roles, pivot_rows},
    targets::{Origin, Targets},
};

/// Most games fit the smaller square, which halves the teacher's work.
pub const SIDES: [u8; 2] = [15, 20];
/// The last four are in parts of [`UNIT`], and a weight is zero where there is no target.
pub const FIELDS: [&str; 12] = [
    "RULE",
    "MOVER",
    "MODEL",
    "SIZE",
    "THREATS",
    "DEFENDING",
    "IS_PLAYED",
    "PIVOT_WORDS",
    "VALUE",
    "SEARCHED",
    "VALUE_WEIGHT",
    "POLICY_WEIGHT",
];
pub const UNIT: f32 = 2048.0;
pub const GOOD_MOVES: usize = 8;
pub const GOOD_MOVES_AT: usize = FIELDS.len();
pub const TILES_AT: usize = GOOD_MOVES_AT + 2 * GOOD_MOVES;
pub const PIVOTS_AT: usize = TILES_AT + SIDES[1] as usize;
/// That leaves room for about 40 pivots. The few positions with more are left out.
pub const CELLS_AT: usize = PIVOTS_AT + 288;
/// Marks the first row of each pivot.
pub const NEW_PIVOT: i16 = 1 << 14;
/// Its four patterns, then its [`FLAGS`] and above them its two proximities.
pub const CELL_WORDS: usize = 5;
/// From the lowest bit. A stone has no other flag than its own, or none if it is the opponent's.
pub const FLAGS: [&str; 6] = ["EMPTY", "OWN", "CHOICE", "MATTERS", "HOT", "DEFENCE"];
pub const PROXIMITY_BITS: usize = features::WIDTH.ilog2() as usize;
const CHUNK: usize = 512;

pub struct Frames<Out> {
    out: Out,
    /// Only if graphs are wanted.
    graph: Option<Box<Graph>>,
    /// By side.
    chunks: [Vec<[u8; 2]>; 2],
}

impl<Out: Write> Frames<Out> {
    pub fn new(out: Out, with_graphs: bool) -> Self {
        Self { out, graph: with_graphs.then(|| Box::new(Graph::EMPTY)), chunks: Default::default() }
    }

    pub fn add(&mut self, board: &Board, targets: &Targets) {
        let larger = usize::from(board.dimensions().0 > SIDES[0]);
        let (roles, side) = (Roles::of(board), SIDES[larger]);
        if let Some(mut frame) = frame(board, &roles, targets, side) {
            if let Some(graph) = &mut self.graph {
                graph.build(board, &roles.defences);
                frame.extend(graphs::words(graph, |point| place(point, side)));
            }
            self.chunks[larger].extend(frame.into_iter().map(i16::to_le_bytes));
        }
    }

    pub fn send_full(&mut self) -> Result<()> {
        self.send(CHUNK)
    }

    pub fn finish(mut self) -> Result<()> {
        self.send(1)
    }

    fn send(&mut self, least: usize) -> Result<()> {
        for (side, chunk) in SIDES.into_iter().zip(&mut self.chunks) {
            let words = length(side) + self.graph.as_ref().map_or(0, |_| graphs::GRAPH_WORDS);
            let count = chunk.len() / words;
            if count >= least {
                let head = [side.into(), u16::try_from(count)?, u16::try_from(words)?]
                    .map(u16::to_le_bytes);
                self.out.write_all(head.as_flattened())?;
                self.out.write_all(chunk.as_flattened())?;
                self.out.flush()?;
                chunk.clear();
            }
        }
        Ok(())
    }
}

fn length(side: u8) -> usize {
    CELLS_AT + CELL_WORDS * usize::from(side).pow(2)
}

fn place(point: Point, side: u8) -> usize {
    usize::from(point.y) * usize::from(side) + usize::from(point.x)
}

fn frame(board: &Board, roles: &Roles, targets: &Targets, side: u8) -> Option<Vec<i16>> {
    let (size, mover) = (board.dimensions().0, board.to_move());
    let (pivots, mut frame) = (pivot_rows(board, &roles.defences), vec![0; length(side)]);
    let room = frame[PIVOTS_AT..CELLS_AT].get_mut(..pivots.len())?;
    for (at, (word, &(pivot, row))) in room.iter_mut().zip(&pivots).enumerate() {
        *word = row as i16 + NEW_PIVOT * i16::from(at == 0 || pivots[at - 1].0 != pivot);
    }

    let place = |point| place(point, side);
    let fixed = |real: f32| (real * UNIT).round() as i16;
    let is_choice = |&&(point, _): &&(Point, f32)| roles.choices.contains(point.into());
    let good = Vec::from_iter(targets.moves.iter().filter(is_choice).take(GOOD_MOVES));
    let total: f32 = good.iter().map(|good| good.1).sum();
    for (words, &&(point, odds)) in frame[GOOD_MOVES_AT..].as_chunks_mut().0.iter_mut().zip(&good) {
        *words = [place(point) as i16, fixed(odds / total)];
    }
    let has_policy = targets.moves.first().is_none_or(|best| is_choice(&best));
    let fields: [_; FIELDS.len()] = [
        RULES.iter().position(|&rule| rule == board.rule())? as i16,
        mover as i16,
        (features::model(board.rule(), mover) / features::MODEL_ROWS) as i16,
        size.into(),
        features::threats_in_hand(board) as i16,
        roles.defending.into(),
        (targets.origin == Origin::Played).into(),
        pivots.len() as i16,
        fixed(targets.aim.value.as_ref().map_or(0.0, |value| *value.start())),
        fixed(targets.aim.searched.unwrap_or(0.0).clamp(-MAX_SEARCHED, MAX_SEARCHED)),
        fixed(targets.aim.value.as_ref().map_or(0.0, |_| targets.aim.weight)),
        fixed(if has_policy { targets.policy_weight } else { 0.0 }),
    ];
    frame[..fields.len()].copy_from_slice(&fields);

    let (tiling, proximity) = (Tiling::of(board), features::proximity(board));
    for x in 0..size {
        frame[TILES_AT + usize::from(x)] = tiling.tile(Point::new(x, 0).into()) as i16;
    }
    let cells = frame[CELLS_AT..].as_chunks_mut::<CELL_WORDS>().0;
    for cell in board.stones(mover) {
        cells[place(cell.point())][4] = 0b10;
    }
    for cell in board.empty_cells() {
        let [choice, hot, defence] =
            [&roles.choices, &roles.hot, &roles.defences].map(|cells| cells.contains(cell));
        let flags = [true, false, choice, roles.matters(board, cell), hot, defence];
        let [last, before] = proximity(cell);
        let word = flags
            .iter()
            .rfold(before << PROXIMITY_BITS | last, |word, &flag| word << 1 | usize::from(flag));
        let [a, b, c, d] = board.patterns(cell).map(|pattern| pattern.number() as i16);
        cells[place(cell.point())] = [a, b, c, d, word as i16];
    }
    Some(frame)
}
