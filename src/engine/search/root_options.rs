//! What the root is asked.

use super::{Choice, DatagenOptions, Mirrors, known::KnownMoves};
use crate::{
    engine::patterns::{Cell, CellSet, scramble},
    game::{Point, Position},
};

/// In varied play, a move that trails the best by less than this may be chosen. At a level score it
/// is 2.5 points of win rate.
const MAX_ROOT_NOISE: u64 = 20;

/// What a search is for.
#[derive(Clone, Copy, Debug)]
pub enum Job {
    /// A move to play. With a seed, it is drawn from those that are about as good.
    Play { noise_seed: Option<u64> },
    /// MultiPV: this many lines. The search goes on even where the move is plain.
    Analyse { lines: usize },
    /// A verdict on every move, also on those that ignore a threat or mirror another.
    EveryMove,
    /// A move to play, and labels for training.
    Datagen(DatagenOptions),
}

impl Job {
    /// The best move, without variety.
    pub const PLAY: Self = Self::Play { noise_seed: None };

    pub fn is_playing(self) -> bool {
        matches!(self, Self::Play { .. } | Self::Datagen(_))
    }

    /// How many lines to search in each iteration.
    pub(super) fn multi_pv(self) -> usize {
        match self {
            Self::Play { .. } | Self::Datagen(_) => 1,
            Self::Analyse { lines } => lines,
            Self::EveryMove => usize::MAX,
        }
    }
}

/// A win that the side to move is known to have, since an earlier search has announced it.
#[derive(Clone, Debug)]
pub struct AnnouncedWin {
    pub plies: u32,
    pub source: ProofSource,
}

/// Where the first move of an announced win is to come from.
#[derive(Clone, Debug)]
pub enum ProofSource {
    /// It was announced in this very position, or is known there, with this line.
    Line(Vec<Cell>),
    /// What the tables still hold of its proof. `hints` are the winner's moves in the expected line.
    Memory { hints: Vec<Cell> },
    /// It is known to be a win by threats, and nothing of its proof is at hand.
    Prover,
}

pub struct RootOptions {
    pub job: Job,
    /// Not to be chosen.
    pub blocked: CellSet,
    pub mirrors: Mirrors,
    pub announced: Option<AnnouncedWin>,
    /// What an interrupted search of this position has found. This one goes on from there.
    pub head_start: Option<Choice>,
    pub(super) known: KnownMoves,
}

impl RootOptions {
    pub fn new(
        position: &Position,
        job: Job,
        blocked: &[Point],
        announced: Option<AnnouncedWin>,
    ) -> Self {
        let mirrors = match job {
            // The trainer wants a label for every move.
            Job::Datagen(_) => Mirrors::default(),
            _ => Mirrors::new(position, blocked),
        };
        let blocked = blocked.iter().map(|&point| point.into()).collect();
        Self { job, blocked, mirrors, announced, head_start: None, known: KnownMoves::default() }
    }

    /// Whether the move is to carry an announced win out, and has yet to find how.
    pub fn is_delivering(&self) -> bool {
        let is_unknown = |it: &AnnouncedWin| !matches!(it.source, ProofSource::Line(_));
        self.announced.as_ref().is_some_and(is_unknown) && self.job.is_playing()
    }

    /// What is added to a root move's estimate when it is compared with the others.
    pub(super) fn noise(&self, cell: Cell) -> i32 {
        self.random_key(cell).map_or(0, root_noise)
    }

    /// The one of a move's mirror images that is searched for all of them.
    pub(super) fn representative(&self, cell: Cell) -> Cell {
        let rank = |&twin: &Cell| (self.random_key(twin), twin);
        self.mirrors.images(cell).min_by_key(rank).unwrap_or(cell)
    }

    fn random_key(&self, cell: Cell) -> Option<u64> {
        let Job::Play { noise_seed } = self.job else { return None };
        noise_seed.map(|seed| scramble(seed >> 1 ^ cell.index() as u64))
    }
}

/// A small random amount of score, by which one of several equal candidates gets ahead.
pub fn root_noise(random_key: u64) -> i32 {
    (random_key % MAX_ROOT_NOISE) as i32
}
