//! One position as the network sees it, with its targets.

use shisan::{
    Colour, Point,
    internals::{
        Board, Cell, CellSet, HotCells, Pattern, Pivots, Tiling, defences, features,
        legal_defences, vcf, views,
    },
};

/// Moves that see no stone are many and alike, so one stands for this many.
const BARE_MOVE_THINNING: usize = 7;
/// The search finds a win by fours within this many nodes by itself.
const VCF_NODES: u64 = 24;

/// An empty cell.
pub struct CellFeatures {
    pub patterns: [Pattern; 4],
    pub lines: [u8; 4],
    pub tile: u8,
    /// Only such cells add to their lines' sums.
    pub is_hot: bool,
    pub is_defence: bool,
}

/// A move that the policy chooses from.
pub struct PolicyMove {
    /// Where it lies from the last two moves.
    pub proximity: [usize; 2],
    /// The logarithm of how many moves it stands for.
    pub multiplicity: f32,
    /// Its share of the policy's target.
    pub target: f32,
}

/// For the side to move.
#[derive(Clone, Copy)]
pub struct ValueTarget {
    pub win_rate: f32,
    /// What the search itself scored, as a logit. The uncertainties are fitted to this.
    pub searched: f32,
}

pub struct Sample {
    pub mover: Colour,
    pub threats: usize,
    pub defending: bool,
    pub tiling: Tiling,
    /// The cells of [`Self::moves`] in their order, then the others that see a stone or are near one.
    pub cells: Vec<CellFeatures>,
    /// Each row that a pivot adds up, after that pivot's number.
    pub pivot_rows: Vec<(usize, usize)>,
    /// Empty if no move is worth imitating.
    pub moves: Vec<PolicyMove>,
    pub policy_weight: f32,
    /// None if the search would find the win without an evaluation.
    pub value: Option<ValueTarget>,
    pub value_weight: f32,
}

impl Sample {
    /// `good_moves` have their shares of the target, the best first.
    pub fn new(
        board: &mut Board,
        is_won: bool,
        value: ValueTarget,
        good_moves: &[(Point, f32)],
    ) -> Self {
        let value = (!is_won || vcf(board, VCF_NODES).is_none()).then_some(value);
        let (defences, views, near) = (defences(board), views(board.rule()), board.near_cells());
        let defending = defences.is_some();
        let mut hot_cells = HotCells::EMPTY;
        let hot = if good_moves.is_empty() { &[] } else { hot_cells.select(board) };
        let hot = CellSet::from_iter(hot.iter().copied());
        let mut legal =
            defences.map_or_else(|| board.empty_cells().clone(), |defences| defences.cells);
        for cell in board.suspects() {
            if legal.contains(cell) && board.is_forbidden(cell) {
                legal.toggle(cell);
            }
        }
        if good_moves.first().is_none_or(|&(best, _)| !legal.contains(best.into())) {
            legal = Default::default();
        }

        let share = |cell: Cell| {
            good_moves.iter().find(|good| good.0 == cell.point()).map_or(0.0, |good| good.1)
        };
        let defences = legal_defences(board);
        let matters = |cell| {
            near.contains(cell)
                || defences.contains(cell)
                || board.patterns(cell).iter().any(|p| !views[p.number()][0].bare)
        };
        let tiling = Tiling::of(board);
        let features_of = |cell| CellFeatures {
            patterns: board.patterns(cell),
            lines: features::lines(cell),
            tile: tiling.tile(cell) as u8,
            is_hot: hot.contains(cell),
            is_defence: defences.contains(cell),
        };
        let (mut cells, mut moves) = (Vec::with_capacity(256), Vec::with_capacity(256));
        let (proximity, mut bare) = (features::proximity(board), board.key() as u16 as usize);
        for cell in &legal {
            let (target, mut multiplicity) = (share(cell), 0.0);
            if target == 0.0 && !matters(cell) {
                (bare, multiplicity) = (bare + 1, (BARE_MOVE_THINNING as f32).ln());
                if !bare.is_multiple_of(BARE_MOVE_THINNING) {
                    continue;
                }
            }
            cells.push(features_of(cell));
            moves.push(PolicyMove { proximity: proximity(cell), multiplicity, target });
        }
        cells.extend(
            board
                .empty_cells()
                .without(&legal)
                .iter()
                .filter(|&cell| matters(cell))
                .map(features_of),
        );
        let total: f32 = moves.iter().map(|policy_move| policy_move.target).sum();
        moves.iter_mut().for_each(|policy_move| policy_move.target /= total);
        let (mover, threats) = (board.to_move(), features::threats_in_hand(board));
        Self {
            mover,
            threats,
            defending,
            tiling,
            cells,
            pivot_rows: pivot_rows(board, &defences),
            moves,
            policy_weight: 1.0,
            value,
            value_weight: 1.0,
        }
    }

    /// The mover with 0, and the other colour with 1.
    #[inline(always)]
    pub fn sides(&self) -> [(Colour, usize); 2] {
        [(self.mover, 0), (!self.mover, 1)]
    }
}

fn pivot_rows(board: &Board, defences: &CellSet) -> Vec<(usize, usize)> {
    let (mut pivots, mut rows, mut number) = (Pivots::EMPTY, Vec::with_capacity(128), 0);
    pivots.for_each(board, defences, |pivot| {
        pivot.for_rows(|row| rows.push((number, row)));
        number += 1;
    });
    rows
}
