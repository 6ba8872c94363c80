//! One thread's state.

use super::{
    Focus, Handicap, Score, Table, Tuning,
    control::{Control, Meter},
    correction::Corrections,
    forecasts::Forecasts,
    harvest::TreeSample,
    history::History,
    picker::Ranked,
    proofs::{Proofs, ProverNodes},
    ratings::Ratings,
};
use crate::{
    engine::{
        nnue::{Evaluator, Forecast, Network},
        patterns::{Board, Cell},
        prover::Scratch,
    },
    game::Position,
};

/// The deepest that the main search goes. Threat searches go on from there.
pub const MAX_PLY: usize = 128;
const DEAD_END_BYTES: usize = 1 << 15;

/// What all threads are asked, and what they share to answer it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub position: &'a Position,
    pub network: &'a Network,
    pub tuning: &'a Tuning,
    pub table: &'a Table,
    pub handicap: Handicap,
    pub focus: &'a Focus,
}

/// What is expected of a position before any move is tried.
#[derive(Clone, Copy)]
pub struct Appraisal {
    /// The forecast's, with what this thread's searches have shown of the network's errors.
    pub value: Score,
    pub forecast: Forecast,
}

/// What a thread keeps from one move to the next. The team holds these side by side, and the
/// alignment keeps one thread's writes out of another's cache lines.
#[repr(align(128))]
pub struct ThreadData {
    pub history: Box<History>,
    pub corrections: Box<Corrections>,
    forecasts: Forecasts,
    pub ratings: Ratings,
    pub scratch: Scratch,
    /// The moves of every position on the current path, each list after its parent's.
    pub moves: Vec<Ranked>,
}

impl ThreadData {
    pub fn new() -> Self {
        Self {
            history: Box::new(History::EMPTY),
            corrections: Box::new(Corrections::EMPTY),
            forecasts: Forecasts::new(),
            ratings: Ratings::new(),
            scratch: Scratch::new(DEAD_END_BYTES),
            moves: Vec::with_capacity(MAX_PLY * Cell::COUNT / 2),
        }
    }

    pub fn clear(&mut self) {
        *self.history = History::EMPTY;
        *self.corrections = Corrections::EMPTY;
        self.ratings.clear();
        self.scratch.clear();
    }
}

/// One thread's search of one position.
pub struct Searcher<'a> {
    /// Its place in the team. The first thread leads: it reports, and decides when to stop.
    pub seat: usize,
    /// The root.
    pub position: &'a Position,
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub tuning: Tuning,
    pub handicap: Handicap,
    pub focus: &'a Focus,
    pub table: &'a Table,
    pub data: &'a mut ThreadData,
    pub meter: Meter<'a>,
    pub proofs: &'a Proofs<'a>,
    pub prover_nodes: ProverNodes,
    /// By ply: the principal variation from there, last move first.
    pub pv: Vec<Vec<Cell>>,
    pub deepest_ply: usize,
    pub sample: TreeSample,
}

impl<'a> Searcher<'a> {
    pub fn new(
        task: Task<'a>,
        seat: usize,
        data: &'a mut ThreadData,
        control: &'a Control<'a>,
        proofs: &'a Proofs<'a>,
    ) -> Self {
        let board = Board::new(task.position);
        data.moves.clear();
        Self {
            seat,
            position: task.position,
            evaluator: Evaluator::new(task.network, &board),
            board,
            tuning: task.tuning.clone(),
            handicap: task.handicap,
            focus: task.focus,
            table: task.table,
            data,
            meter: Meter::new(control),
            proofs,
            prover_nodes: ProverNodes::default(),
            pv: (0..=MAX_PLY).map(|ply| Vec::with_capacity(MAX_PLY + 1 - ply)).collect(),
            deepest_ply: 0,
            sample: TreeSample::default(),
        }
    }

    /// Moves from the root to the current position.
    #[inline]
    pub fn ply(&self) -> usize {
        self.board.height()
    }

    #[inline]
    pub fn play(&mut self, cell: Cell) {
        self.data.forecasts.prefetch(self.board.key_after(cell));
        self.evaluator.update(&self.board);
        self.board.play(cell);
    }

    #[inline]
    pub fn forecast(&mut self) -> Forecast {
        let Self { board, evaluator, data, .. } = self;
        data.forecasts.get_or_insert(board.key(), || evaluator.forecast(board))
    }

    #[inline]
    pub fn evaluate(&mut self) -> Score {
        let forecast = self.forecast();
        self.believed(forecast)
    }

    #[inline]
    pub fn appraise(&mut self) -> Appraisal {
        let (forecast, learnt) = (self.forecast(), self.data.corrections.get(&self.board));
        let value = self.believed(forecast) + self.tuning.correction(learnt, forecast);
        Appraisal { value, forecast }
    }

    #[inline]
    fn believed(&self, forecast: Forecast) -> Score {
        Score::estimate(forecast.value() + self.handicap.error(self.board.key()))
    }

    /// Makes `cell`, then the line just found after it, the best line from here.
    pub fn extend_pv(&mut self, cell: Cell) {
        let ply = self.ply();
        let [line, rest] = self.pv.get_disjoint_mut([ply, ply + 1]).expect("below MAX_PLY");
        line.clear();
        line.extend_from_slice(rest);
        line.push(cell);
    }
}
