//! What a game teaches: its positions as the network sees them, and their targets.

use anyhow::Result;
use shisan::{
    Colour,
    internals::{
        Board, Cell, Outlook, Pattern, defences,
        features::{self, SCORE_PER_LOGIT},
        outlook, vcf, views,
    },
};

use crate::record::{Game, Turn, WIN};

/// How much of a position's target comes from the rest of the game rather than its own search.
const HINDSIGHT: f32 = 0.8;

pub struct Sample {
    pub mover: Colour,
    pub threats: usize,
    pub defending: bool,
    /// The patterns of the moves to choose from, then of the other cells that see a stone.
    pub cells: Vec<[Pattern; 4]>,
    /// Each move's proximity to the last two.
    pub moves: Vec<[usize; 2]>,
    /// The mover's chance of winning.
    pub value: Option<f32>,
    /// The index of the best move.
    pub best: Option<usize>,
}

/// The samples of those turns that `wanted` accepts, given the turn's number.
pub fn of_game(game: &Game, wanted: impl FnMut(&usize) -> bool) -> Result<Vec<Sample>> {
    let (mut board, targets) = (Board::new(&game.start()?), targets(game));
    let mut samples = Vec::new();
    for number in (0..game.turns.len()).filter(wanted) {
        for turn in &game.turns[board.height()..number] {
            board.play(turn.played.into());
        }
        // The search settles the other positions by itself.
        if outlook(&board) == Outlook::Open {
            samples.push(Sample::new(&mut board, game.turns[number], targets[number]));
        }
    }
    Ok(samples)
}

impl Sample {
    pub fn new(board: &mut Board, turn: Turn, target: f32) -> Self {
        let value = (turn.score != WIN || vcf(board, 24).is_none()).then_some(target);
        let (defences, views) = (defences(board), views(board.rule()));
        let defending = defences.is_some();
        let mut moves = defences.map_or_else(|| board.near_cells(), |defences| defences.cells);
        for cell in board.suspects() {
            if moves.contains(cell) && board.is_forbidden(cell) {
                moves.toggle(cell);
            }
        }
        let others = board.empty_cells().without(&moves);
        let patterns = |cell: Cell| board.patterns(cell);
        let sees_a_stone = |all: &[Pattern; 4]| all.iter().any(|p| !views[p.number()][0].bare);
        let mut cells = Vec::with_capacity(256);
        cells.extend(moves.iter().map(patterns));
        cells.extend(others.iter().map(patterns).filter(sees_a_stone));
        Self {
            mover: board.to_move(),
            threats: features::threats_in_hand(board),
            defending,
            cells,
            moves: moves.iter().map(features::proximity(board)).collect(),
            value,
            // In a lost position, no move is worth imitating.
            best: moves.iter().position(|cell| cell.point() == turn.best && turn.score != -WIN),
        }
    }
}

/// Each turn's chance of winning for the side to move: its score, blended with the later ones up
/// to the next slip.
fn targets(game: &Game) -> Vec<f32> {
    let mut targets = vec![0.0; game.turns.len()];
    let mut next: Option<f32> = None;
    for (turn, target) in game.turns.iter().zip(&mut targets).rev() {
        let own = sigmoid(f32::from(turn.score) / SCORE_PER_LOGIT as f32);
        let later = next.filter(|_| turn.played == turn.best && turn.score.abs() != WIN);
        *target = later.map_or(own, |later| own + HINDSIGHT * (1.0 - later - own));
        next = Some(*target);
    }
    targets
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
