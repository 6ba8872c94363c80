//! A position as the network sees it, with its targets.

use anyhow::Result;
use shisan::{
    Colour,
    internals::{
        Board, Cell, CellSet, HotCells, Pattern, Pivots, Tiling, View, defences, features,
        legal_defences, views,
    },
};

use super::targets::{self, Aim, Origin, Targets};
use crate::games::record::Record;

/// Moves that see no stone are many and alike, so one stands for this many.
const BARE_MOVE_THINNING: usize = 7;

/// An empty cell.
pub struct Spot {
    pub patterns: [Pattern; 4],
    pub lines: [u8; 4],
    pub tile: u8,
    /// Only such cells add to their lines' sums.
    pub is_hot: bool,
    pub is_defence: bool,
}

pub struct Choice {
    /// To the last two moves.
    pub proximity: [usize; 2],
    /// The logarithm of how many moves it stands for.
    pub multiplicity: f32,
    /// Its share of the policy's target.
    pub target: f32,
}

pub struct Sample {
    pub mover: Colour,
    pub threats: usize,
    pub defending: bool,
    pub tiling: Tiling,
    /// Those of the moves to choose from, then the others that see a stone or are near one.
    pub spots: Vec<Spot>,
    pub pivot_rows: Vec<(usize, usize)>,
    /// Empty if no move is worth imitating.
    pub moves: Vec<Choice>,
    pub policy_weight: f32,
    pub aim: Aim,
}

/// The parts that a position's empty cells play in the network.
pub struct Roles {
    /// Whether the mover must stop a threat.
    pub defending: bool,
    /// The moves that the policy rates.
    pub choices: CellSet,
    pub defences: CellSet,
    pub hot: CellSet,
    near: CellSet,
    views: &'static [[View; 2]],
}

impl Roles {
    pub fn of(board: &Board) -> Self {
        let (forced, mut sieve) = (defences(board), HotCells::EMPTY);
        let defending = forced.is_some();
        let mut choices = forced.map_or_else(|| board.empty_cells().clone(), |forced| forced.cells);
        for cell in board.suspects() {
            if choices.contains(cell) && board.is_forbidden(cell) {
                choices.toggle(cell);
            }
        }
        Self {
            defending,
            choices,
            defences: legal_defences(board),
            hot: CellSet::from_iter(sieve.select(board).iter().copied()),
            near: board.near_cells(),
            views: views(board.rule()),
        }
    }

    /// Any other empty cell has no channel on, and adds to no sum.
    pub fn matters(&self, board: &Board, cell: Cell) -> bool {
        self.near.contains(cell)
            || self.defences.contains(cell)
            || board.patterns(cell).iter().any(|pattern| !self.views[pattern.number()][0].bare)
    }
}

/// Passes the samples of a game that `wanted` accepts to `visit`.
pub fn for_each(
    record: &Record,
    wanted: impl FnMut(Origin) -> bool,
    mut visit: impl FnMut(Sample),
) -> Result<()> {
    targets::for_each(record, wanted, |board, targets| visit(Sample::new(board, targets)))
}

impl Sample {
    pub fn new(board: &Board, targets: &Targets) -> Self {
        let (roles, good_moves) = (Roles::of(board), &targets.moves);
        let mut legal = roles.choices.clone();
        if good_moves.first().is_none_or(|&(best, _)| !legal.contains(best.into())) {
            legal = Default::default();
        }

        let share = |cell: Cell| {
            good_moves.iter().find(|good| good.0 == cell.point()).map_or(0.0, |good| good.1)
        };
        let matters = |cell| roles.matters(board, cell);
        let tiling = Tiling::of(board);
        let spot = |cell| Spot {
            patterns: board.patterns(cell),
            lines: features::lines(cell),
            tile: tiling.tile(cell) as u8,
            is_hot: roles.hot.contains(cell),
            is_defence: roles.defences.contains(cell),
        };
        let (mut spots, mut moves) = (Vec::with_capacity(256), Vec::with_capacity(256));
        let (proximity, mut bare) = (features::proximity(board), board.key() as u16 as usize);
        for cell in &legal {
            let (target, mut multiplicity) = (share(cell), 0.0);
            if target == 0.0 && !matters(cell) {
                (bare, multiplicity) = (bare + 1, (BARE_MOVE_THINNING as f32).ln());
                if !bare.is_multiple_of(BARE_MOVE_THINNING) {
                    continue;
                }
            }
            spots.push(spot(cell));
            moves.push(Choice { proximity: proximity(cell), multiplicity, target });
        }
        spots.extend(
            board.empty_cells().without(&legal).iter().filter(|&cell| matters(cell)).map(spot),
        );
        let total: f32 = moves.iter().map(|choice| choice.target).sum();
        moves.iter_mut().for_each(|choice| choice.target /= total);
        let (mover, threats) = (board.to_move(), features::threats_in_hand(board));
        Self {
            mover,
            threats,
            defending: roles.defending,
            tiling,
            spots,
            pivot_rows: pivot_rows(board, &roles.defences),
            moves,
            aim: targets.aim.clone(),
            policy_weight: targets.policy_weight,
        }
    }

    /// The mover with 0, and the other colour with 1.
    #[inline(always)]
    pub fn sides(&self) -> [(Colour, usize); 2] {
        [(self.mover, 0), (!self.mover, 1)]
    }
}

/// Each row that a pivot adds up, after that pivot's number.
pub fn pivot_rows(board: &Board, defences: &CellSet) -> Vec<(usize, usize)> {
    let (mut pivots, mut rows, mut number) = (Pivots::EMPTY, Vec::with_capacity(128), 0);
    pivots.for_each(board, defences, |pivot| {
        pivot.for_rows(|row| rows.push((number, row)));
        number += 1;
    });
    rows
}
