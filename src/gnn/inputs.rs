//! What the GNN is told of a position: its graph, and what the NNUE makes of it.

use super::{
    features::{facts, gap},
    graph::Graph,
};
use crate::{
    nnue::{Evaluator, Forecast},
    patterns::{Board, Cell, CellSet},
    platform::Cpu,
    threats,
};

pub struct Inputs {
    pub graph: Graph,
    /// By vertex.
    pub gaps: Vec<u8>,
    pub facts: u64,
    pub forecast: Forecast,
    /// The defences, or else the near cells and the vertices.
    pub rated: CellSet,
    /// Those of other cells are stale.
    pub scores: [i32; Cell::COUNT],
}

impl Inputs {
    pub fn new() -> Box<Self> {
        let (rated, forecast) = (CellSet::default(), Forecast::default());
        Box::new(Self {
            graph: Graph::EMPTY,
            gaps: Vec::new(),
            facts: 0,
            forecast,
            rated,
            scores: [0; _],
        })
    }

    pub fn gather(&mut self, cpu: Cpu, board: &Board, evaluator: &mut Evaluator) {
        let Self { graph, gaps, rated, scores, .. } = self;
        let forced = threats::defences(board);
        let defending = forced.is_some();
        cpu.run(
            #[inline(always)]
            || graph.build(board, &threats::legal_defences(board)),
        );
        *rated = forced.map_or_else(|| board.near_cells(), |forced| forced.cells);
        if !defending {
            graph.vertices.iter().for_each(|vertex| rated.insert(vertex.cell));
        }
        evaluator.rate_moves(board, rated, defending, |cell, score| scores[cell] = score);

        let is_move = |cell| rated.contains(cell) && !board.is_forbidden(cell);
        let scores = graph.vertices.iter().map(|it| is_move(it.cell).then(|| scores[it.cell]));
        let best = scores.clone().flatten().max().unwrap_or(0);
        gaps.clear();
        gaps.extend(scores.map(|score| gap(score.map(|score| best - score)) as u8));
        self.forecast = evaluator.forecast(board);
        self.facts = facts(board, defending, self.forecast);
    }
}
