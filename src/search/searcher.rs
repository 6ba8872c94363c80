//! One thread's state.

use std::sync::Mutex;

use super::{
    Handicap, Score, Table, Tuning,
    control::{Control, Meter},
    history::History,
    picker::Ranked,
    proofs::{Findings, ProofEffort},
};
use crate::{
    evaluation::{Evaluator, Weights},
    game::Position,
    patterns::{Board, Cell},
    threats::Prover,
};

/// The deepest that the main search goes. Threat searches go on from there.
pub const MAX_PLY: usize = 128;

/// What all threads are asked, and what they share to answer it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub position: &'a Position,
    pub weights: &'a Weights,
    pub tuning: &'a Tuning,
    pub table: &'a Table,
    pub handicap: Handicap,
}

/// What a thread keeps from one move to the next. The team holds these side by side, and the
/// alignment keeps one thread's writes out of another's cache lines.
#[repr(align(128))]
pub struct Memory {
    pub history: Box<History>,
    pub prover: Prover,
    /// The moves of every position on the current path, each list after its parent's.
    pub moves: Vec<Ranked>,
}

impl Memory {
    pub fn new(prover_bytes: usize) -> Self {
        Self {
            history: Box::new(History::EMPTY),
            prover: Prover::new(prover_bytes),
            moves: Vec::with_capacity(MAX_PLY * Cell::COUNT / 2),
        }
    }

    pub fn clear(&mut self) {
        *self.history = History::EMPTY;
        self.prover.clear();
    }
}

/// A thread's place in its team. The first one leads: it reports, and decides when to stop.
#[derive(Clone, Copy)]
pub struct Seat {
    pub index: usize,
    pub count: usize,
}

/// One thread's search of one position.
pub struct Searcher<'a> {
    pub seat: Seat,
    pub board: Board,
    pub evaluator: Evaluator<'a>,
    pub tuning: Tuning,
    pub handicap: Handicap,
    pub table: &'a Table,
    pub memory: &'a mut Memory,
    pub meter: Meter<'a>,
    pub findings: &'a Mutex<Findings>,
    pub proof_effort: ProofEffort,
    /// By ply: the best line from there, last move first.
    pub lines: Vec<Vec<Cell>>,
    pub deepest_ply: usize,
}

impl<'a> Searcher<'a> {
    pub fn new(
        task: Task<'a>,
        seat: Seat,
        memory: &'a mut Memory,
        control: &'a Control<'a>,
        findings: &'a Mutex<Findings>,
    ) -> Self {
        let board = Board::new(task.position);
        memory.moves.clear();
        Self {
            seat,
            evaluator: Evaluator::new(task.weights, &board),
            board,
            tuning: task.tuning.clone(),
            handicap: task.handicap,
            table: task.table,
            memory,
            meter: Meter::new(control),
            findings,
            proof_effort: ProofEffort::default(),
            lines: (0..=MAX_PLY).map(|ply| Vec::with_capacity(MAX_PLY + 1 - ply)).collect(),
            deepest_ply: 0,
        }
    }

    /// Moves from the root to the current position.
    #[inline]
    pub fn ply(&self) -> usize {
        self.board.height()
    }

    #[inline]
    pub fn play(&mut self, cell: Cell) {
        self.board.play(cell);
        self.evaluator.follow(&self.board);
    }

    #[inline]
    pub fn evaluate(&self) -> Score {
        Score::estimate(self.evaluator.value(&self.board) + self.handicap.error(self.board.key()))
    }

    /// Makes `cell`, then the line just found after it, the best line from here.
    pub fn extend_line(&mut self, cell: Cell) {
        let ply = self.ply();
        let [line, rest] = self.lines.get_disjoint_mut([ply, ply + 1]).expect("below MAX_PLY");
        line.clear();
        line.extend_from_slice(rest);
        line.push(cell);
    }
}
