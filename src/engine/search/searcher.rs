//! One thread's state.

use super::{
    Handicap, RootOptions, Score, Tables, Tuning,
    control::{Control, StopCheck},
    histories::{Exchange, Histories},
    labels::TreeSample,
    moves::Ranked,
    shared_prover::{ProverNodes, SharedProver},
};
use crate::{
    engine::{
        nnue::{Evaluation, Evaluator, Network},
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
pub struct SharedSearch<'a> {
    pub position: &'a Position,
    pub network: &'a Network,
    pub tuning: &'a Tuning,
    pub tables: &'a Tables,
    pub handicap: Handicap,
    pub options: &'a RootOptions,
}

/// What is expected of a position before any move is tried.
#[derive(Clone, Copy)]
pub struct StaticEval {
    /// The network's, with what this thread's searches have shown of the network's errors.
    pub value: Score,
    pub evaluation: Evaluation,
}

/// What a thread keeps from one move to the next. The pool holds these side by side, and the
/// alignment keeps one thread's writes out of another's cache lines.
#[repr(align(128))]
pub struct ThreadData {
    pub histories: Box<Histories>,
    /// A thread that works alone has none.
    exchange: Option<Exchange>,
    pub scratch: Scratch,
    /// The moves of every position on the current path, each list after its parent's.
    pub moves: Vec<Ranked>,
}

impl ThreadData {
    pub fn new(exchange: Option<Exchange>) -> Self {
        Self {
            histories: Box::new(Histories::EMPTY),
            exchange,
            scratch: Scratch::new(DEAD_END_BYTES),
            moves: Vec::with_capacity(MAX_PLY * Cell::COUNT / 2),
        }
    }

    pub fn clear(&mut self) {
        *self.histories = Histories::EMPTY;
        self.exchange.iter_mut().for_each(Exchange::clear);
        self.scratch.clear();
    }

    pub fn exchange_histories(&mut self) {
        if let Some(exchange) = &mut self.exchange {
            exchange.exchange(&mut self.histories);
        }
    }
}

/// One thread's search of one position.
pub struct Searcher<'a> {
    /// Thread 0 leads: it reports, and decides when to stop.
    pub thread_id: usize,
    /// The root.
    pub position: &'a Position,
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub tuning: Tuning,
    pub handicap: Handicap,
    pub options: &'a RootOptions,
    pub tables: &'a Tables,
    pub data: &'a mut ThreadData,
    pub stop_check: StopCheck<'a>,
    pub shared_prover: &'a SharedProver<'a>,
    pub prover_nodes: ProverNodes,
    /// By ply: the principal variation from there, last move first.
    pub pv: Vec<Vec<Cell>>,
    pub deepest_ply: usize,
    pub sample: TreeSample,
}

impl<'a> Searcher<'a> {
    pub fn new(
        task: SharedSearch<'a>,
        thread_id: usize,
        data: &'a mut ThreadData,
        control: &'a Control<'a>,
        shared_prover: &'a SharedProver<'a>,
    ) -> Self {
        let board = Board::new(task.position);
        data.moves.clear();
        Self {
            thread_id,
            position: task.position,
            evaluator: Evaluator::new(task.network, &board),
            board,
            tuning: task.tuning.clone(),
            handicap: task.handicap,
            options: task.options,
            tables: task.tables,
            data,
            stop_check: StopCheck::new(control),
            shared_prover,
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
        self.tables.evaluations.prefetch(self.board.key_after(cell));
        self.evaluator.update(&self.board);
        self.board.play(cell);
    }

    #[inline]
    pub fn evaluation(&mut self) -> Evaluation {
        let Self { board, evaluator, tables, .. } = self;
        tables.evaluations.get_or_insert(board.key(), || evaluator.evaluate(board))
    }

    #[inline]
    pub fn raw_eval(&mut self) -> Score {
        let evaluation = self.evaluation();
        self.with_noise(evaluation)
    }

    #[inline]
    pub fn static_eval(&mut self) -> StaticEval {
        let (evaluation, learnt) =
            (self.evaluation(), self.data.histories.corrections.get(&self.board));
        let value = self.with_noise(evaluation) + self.tuning.correction(learnt, evaluation);
        StaticEval { value, evaluation }
    }

    #[inline]
    fn with_noise(&self, evaluation: Evaluation) -> Score {
        Score::estimate(evaluation.value() + self.handicap.error(self.board.key()))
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
