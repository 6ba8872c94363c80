//! What a game teaches: its positions as the network sees them, and their targets.

use anyhow::Result;
use shisan::{
    Colour, Point,
    internals::{
        Board, Bound, Cell, CellSet, HotCells, Pattern, Pivots, StaticTactics, Tiling, defences,
        features::{self, SCORE_PER_LOGIT},
        legal_defences, static_tactics, vcf, views,
    },
};

use crate::games::record::{Label, Record, WIN};

/// TD(λ): how much of a position's target comes from the rest of the game, not its own search.
const LAMBDA: f32 = 0.8;
/// The share of what the rest of the game showed about a position that holds for its side lines.
const SIDE_LINE_HINDSIGHT: f32 = 0.5;
/// A root move that scores this much less than the best is e times less of a target.
const POLICY_TEMPERATURE: f32 = 20.0;
/// What a side line counts for, beside a position that was played. Its score has no game after it to
/// correct it, so it mostly repeats what the network already knows.
const SIDE_LINE_VALUE_WEIGHT: f32 = 0.25;
/// A tree position has no such game either, but there the network is far off.
const TREE_VALUE_WEIGHT: f32 = 0.8;
const SIDE_LINE_POLICY_WEIGHT: f32 = 0.5;
/// Moves that see no stone are many and alike, so one stands for this many.
const BARE_MOVE_THINNING: usize = 7;
/// The search finds a win by fours within this many nodes by itself.
const VCF_NODES: u64 = 24;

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
    /// Those of the moves to choose from, then the others that see a stone or are near one.
    pub spots: Vec<Spot>,
    /// Each row that a pivot adds up, after that pivot's number.
    pub pivot_rows: Vec<(usize, usize)>,
    /// Empty if no move is worth imitating.
    pub moves: Vec<Choice>,
    pub policy_weight: f32,
    /// None if the search would find the win without an evaluation.
    pub value: Option<ValueTarget>,
    pub value_weight: f32,
}

/// Which of a game's positions is offered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Played,
    RootMove,
    Tree,
}

impl Origin {
    fn of(label: &Label) -> Self {
        if label.is_tree_position() { Self::Tree } else { Self::RootMove }
    }
}

/// Passes the samples of a game that `wanted` accepts to `visit`.
pub fn for_each(
    record: &Record,
    mut wanted: impl FnMut(Origin) -> bool,
    mut visit: impl FnMut(Sample),
) -> Result<()> {
    let mut board = Board::new(&record.start()?);
    for ((number, turn), target) in record.turns.iter().enumerate().zip(targets(record)) {
        let labels = record.labels_of(number);
        // The search settles the other positions by itself.
        if wanted(Origin::Played) && static_tactics(&board) == StaticTactics::Open {
            let mut moves = Vec::from_iter((turn.score != -WIN).then_some((turn.best, 1.0)));
            let rated = labels.iter().filter_map(Label::rated_move);
            moves.extend(
                rated.filter(|&(point, _)| point != turn.best && turn.score.abs() != WIN).map(
                    |(point, score)| {
                        let lead = (f32::from(score) - f32::from(turn.score)).min(0.0);
                        (point, (lead / POLICY_TEMPERATURE).exp())
                    },
                ),
            );
            let value = ValueTarget { win_rate: target, searched: logit(turn.score) };
            visit(Sample::new(&mut board, turn.score == WIN, value, &moves));
        }
        let surprise = match turn.score.abs() {
            WIN => 0.0,
            _ => ((target / (1.0 - target)).ln() - logit(turn.score)).clamp(-2.0, 2.0),
        };
        for label in labels.iter().filter(|label| label.path[..] != [turn.played]) {
            if label.bound == Bound::Exact && wanted(Origin::of(label)) {
                let height = board.height();
                side_line(&mut board, label, SIDE_LINE_HINDSIGHT * surprise).map(&mut visit);
                (height..board.height()).for_each(|_| board.undo());
            }
        }
        board.play(turn.played.into());
    }
    Ok(())
}

/// Plays a label's path and the forced blocks after it. `surprise` is for the root's side.
fn side_line(board: &mut Board, label: &Label, surprise: f32) -> Option<Sample> {
    let root_side = board.to_move();
    label.path.iter().for_each(|&point| board.play(point.into()));
    let (labelled_side, height) = (board.to_move(), board.height());
    loop {
        match static_tactics(board) {
            StaticTactics::Open => break,
            StaticTactics::Block(blocks) if blocks.iter().count() == 1 => {
                board.play(blocks.iter().next()?)
            }
            _ => return None,
        }
    }
    let sign = |side| if board.to_move() == side { 1.0 } else { -1.0 };
    let own = sign(labelled_side) * logit(label.score);
    let value = ValueTarget { win_rate: sigmoid(own + sign(root_side) * surprise), searched: own };
    let stands_out = board.height() == height && label.score != -WIN;
    let moves = Vec::from_iter(label.best.filter(|_| stands_out).map(|best| (best, 1.0)));
    let sample = Sample::new(board, own == logit(WIN), value, &moves);
    Some(Sample {
        value_weight: match Origin::of(label) {
            Origin::Tree => TREE_VALUE_WEIGHT,
            _ => SIDE_LINE_VALUE_WEIGHT,
        },
        policy_weight: SIDE_LINE_POLICY_WEIGHT,
        ..sample
    })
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
        let mut sieve = HotCells::EMPTY;
        let hot = if good_moves.is_empty() { &[] } else { sieve.select(board) };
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
        let spot = |cell| Spot {
            patterns: board.patterns(cell),
            lines: features::lines(cell),
            tile: tiling.tile(cell) as u8,
            is_hot: hot.contains(cell),
            is_defence: defences.contains(cell),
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
            defending,
            tiling,
            spots,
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

/// Each turn's chance of winning for the side to move: its score, corrected by how the move that
/// was played turned out. A slip has no score to compare that with.
fn targets(record: &Record) -> Vec<f32> {
    let mut targets = vec![0.0; record.turns.len()];
    let mut next = record.drawn.then_some(0.5);
    for (number, turn) in record.turns.iter().enumerate().rev() {
        let rated = record.labels_of(number).iter().filter_map(Label::rated_move);
        let played =
            [(turn.best, turn.score)].into_iter().chain(rated).find(|m| m.0 == turn.played);
        let error = next.zip(played).filter(|_| turn.score.abs() != WIN);
        let error = error.map_or(0.0, |(next, (_, score))| 1.0 - next - sigmoid(logit(score)));
        targets[number] = (sigmoid(logit(turn.score)) + LAMBDA * error).clamp(0.0, 1.0);
        next = Some(targets[number]);
    }
    targets
}

fn logit(score: i16) -> f32 {
    f32::from(score) / SCORE_PER_LOGIT as f32
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[cfg(test)]
mod tests {
    use shisan::{Rule, parse_points};

    use super::*;
    use crate::games::record::Turn;

    fn record(opening: &str, turns: &str, score: i16) -> Record {
        let turn = |point| Turn { played: point, best: point, score };
        let turns = parse_points(turns).unwrap().into_iter().map(turn).collect();
        Record { turns, ..Record::new(Rule::Freestyle, 15, parse_points(opening).unwrap()) }
    }

    fn samples(record: &Record) -> Vec<Sample> {
        let mut all = Vec::new();
        for_each(record, |_| true, |sample| all.push(sample)).unwrap();
        all
    }

    #[test]
    fn a_draw_pulls_the_last_scores_towards_level() {
        let unfinished = record("h8", "h9", 200);
        assert_eq!(targets(&unfinished), [sigmoid(1.0)]);
        let drawn = targets(&Record { drawn: true, ..unfinished })[0];
        assert!((drawn - (0.8 * 0.5 + 0.2 * sigmoid(1.0))).abs() < 1e-6);
    }

    #[test]
    fn a_close_second_move_shares_the_target_and_is_a_sample_too() {
        let path = parse_points("i9").unwrap().into();
        let label = Label { turn: 0, path, score: 20, bound: Bound::Exact, depth: 3, best: None };
        let samples = samples(&Record { labels: vec![label], ..record("h8", "h9", 0) });
        let shares = Vec::from_iter(samples[0].moves.iter().map(|m| m.target).filter(|&t| t > 0.0));
        assert!((shares[0] - sigmoid(1.0)).abs() < 1e-6 && shares.len() == 2, "{shares:?}");
        assert_eq!(samples[1].value.unwrap().win_rate, sigmoid(0.1));
        assert!(samples[1].moves.is_empty());
    }

    #[test]
    fn a_tree_position_teaches_its_own_value_and_move_and_leaves_the_turn_alone() {
        let [path, best] = ["i9j10", "g7"].map(|points| parse_points(points).unwrap());
        let (path, best) = (path.into(), Some(best[0]));
        let label = Label { turn: 0, path, score: 400, bound: Bound::Exact, depth: 3, best };
        let samples = samples(&Record { labels: vec![label], ..record("h8", "h9", 0) });
        let targets = |sample: &Sample| sample.moves.iter().filter(|m| m.target > 0.0).count();
        assert_eq!((targets(&samples[0]), targets(&samples[1])), (1, 1));
        assert_eq!(samples[1].value.unwrap().win_rate, sigmoid(2.0));
        assert_eq!((samples[1].mover, samples[1].value_weight), (Colour::White, TREE_VALUE_WEIGHT));
    }

    #[test]
    fn a_score_turns_over_with_a_forced_block_and_a_bound_teaches_nothing() {
        let samples = |bound| {
            let path = parse_points("k8").unwrap().into();
            let label = Label { turn: 0, path, score: 200, bound, depth: 3, best: None };
            samples(&Record { labels: vec![label], ..record("h8g8i8a1j8o1", "h9", 0) })
        };
        let blocked = &samples(Bound::Exact)[1];
        assert_eq!(
            (blocked.mover, blocked.value.unwrap().win_rate),
            (Colour::Black, sigmoid(-1.0))
        );
        assert_eq!(samples(Bound::Lower).len(), 1);
    }
}
