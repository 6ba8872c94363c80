//! What a game teaches about each of its positions.

use std::ops::RangeInclusive;

use anyhow::Result;
use shisan::{
    Point,
    internals::{Board, Bound, Outlook, features::SCORE_PER_LOGIT, outlook, vcf},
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
const VCF_NODES: u64 = 24;

/// The targets of a forecast.
#[derive(Clone)]
pub struct Aim {
    /// What is known of the mover's chance of winning. Only a value outside it has a loss.
    pub value: Option<RangeInclusive<f32>>,
    /// What the search itself scored, as a logit, if that is exact.
    pub searched: Option<f32>,
    pub weight: f32,
}

pub struct Targets {
    pub origin: Origin,
    pub aim: Aim,
    /// The good moves and their odds, the best first. Empty if no move is worth imitating.
    pub moves: Vec<(Point, f32)>,
    pub policy_weight: f32,
}

impl Targets {
    /// Of a played position.
    pub fn new(
        value: Option<RangeInclusive<f32>>,
        searched: Option<f32>,
        moves: Vec<(Point, f32)>,
    ) -> Self {
        Self {
            origin: Origin::Played,
            aim: Aim { value, searched, weight: 1.0 },
            moves,
            policy_weight: 1.0,
        }
    }
}

/// Which of a game's positions is offered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Played,
    /// A root move with an exact score.
    Exact,
    /// A tree position with one.
    Tree,
    /// A side line with a bound.
    Bounded,
}

impl Origin {
    fn of(label: &Label) -> Self {
        match label.bound {
            Bound::Exact if label.is_tree_position() => Self::Tree,
            Bound::Exact => Self::Exact,
            Bound::Lower | Bound::Upper => Self::Bounded,
        }
    }
}

/// Passes the positions of a game that `wanted` accepts to `visit`.
pub fn for_each(
    record: &Record,
    mut wanted: impl FnMut(Origin) -> bool,
    mut visit: impl FnMut(&Board, &Targets),
) -> Result<()> {
    let mut board = Board::new(&record.start()?);
    for ((number, turn), target) in record.turns.iter().enumerate().zip(win_chances(record)) {
        let labels = record.labels_of(number);
        // The search settles the other positions by itself.
        if wanted(Origin::Played) && outlook(&board) == Outlook::Open {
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
            let value = needs_value(&mut board, turn.score == WIN).then_some(target..=target);
            visit(&board, &Targets::new(value, Some(logit(turn.score)), moves));
        }
        let surprise = match turn.score.abs() {
            WIN => 0.0,
            _ => ((target / (1.0 - target)).ln() - logit(turn.score)).clamp(-2.0, 2.0),
        };
        for label in labels.iter().filter(|label| label.path[..] != [turn.played]) {
            if wanted(Origin::of(label)) {
                let height = board.height();
                if let Some(targets) = side_line(&mut board, label, SIDE_LINE_HINDSIGHT * surprise)
                {
                    visit(&board, &targets);
                }
                (height..board.height()).for_each(|_| board.undo());
            }
        }
        board.play(turn.played.into());
    }
    Ok(())
}

/// Plays a label's path and the forced blocks after it. `surprise` is for the root's side.
fn side_line(board: &mut Board, label: &Label, surprise: f32) -> Option<Targets> {
    let root_side = board.to_move();
    label.path.iter().for_each(|&point| board.play(point.into()));
    let (labelled_side, height) = (board.to_move(), board.height());
    loop {
        match outlook(board) {
            Outlook::Open => break,
            Outlook::Block(blocks) if blocks.iter().count() == 1 => {
                board.play(blocks.iter().next()?)
            }
            _ => return None,
        }
    }
    let sign = |side| if board.to_move() == side { 1.0 } else { -1.0 };
    let own = sign(labelled_side) * logit(label.score);
    let target = sigmoid(own + sign(root_side) * surprise);
    let value = match (label.bound, board.to_move() == labelled_side) {
        (Bound::Exact, _) => target..=target,
        (Bound::Lower, true) | (Bound::Upper, false) => target..=1.0,
        (Bound::Upper, true) | (Bound::Lower, false) => 0.0..=target,
    };
    let stands_out = board.height() == height && label.bound != Bound::Upper && label.score != -WIN;
    let moves = Vec::from_iter(label.best.filter(|_| stands_out).map(|best| (best, 1.0)));
    let (origin, value) =
        (Origin::of(label), needs_value(board, own == logit(WIN)).then_some(value));
    let weight = if origin == Origin::Tree { TREE_VALUE_WEIGHT } else { SIDE_LINE_VALUE_WEIGHT };
    let aim = Aim { value, searched: (label.bound == Bound::Exact).then_some(own), weight };
    Some(Targets { origin, aim, moves, policy_weight: SIDE_LINE_POLICY_WEIGHT })
}

/// The search finds a short win by fours without an evaluation.
pub fn needs_value(board: &mut Board, may_be_won: bool) -> bool {
    !may_be_won || vcf(board, VCF_NODES).is_none()
}

/// Each turn's chance of winning for the side to move: its score, corrected by how the move that
/// was played turned out. A slip has no score to compare that with.
fn win_chances(record: &Record) -> Vec<f32> {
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
    use shisan::{Colour, Rule, parse_points};

    use super::*;
    use crate::{
        fit::samples::{self, Sample},
        games::record::Turn,
    };

    fn record(opening: &str, turns: &str, score: i16) -> Record {
        let turn = |point| Turn { played: point, best: point, score };
        let turns = parse_points(turns).unwrap().into_iter().map(turn).collect();
        Record { turns, ..Record::new(Rule::Freestyle, 15, parse_points(opening).unwrap()) }
    }

    fn samples(record: &Record) -> Vec<Sample> {
        let mut all = Vec::new();
        samples::for_each(record, |_| true, |sample| all.push(sample)).unwrap();
        all
    }

    #[test]
    fn a_draw_pulls_the_last_scores_towards_level() {
        let unfinished = record("h8", "h9", 200);
        assert_eq!(win_chances(&unfinished), [sigmoid(1.0)]);
        let drawn = win_chances(&Record { drawn: true, ..unfinished })[0];
        assert!((drawn - (0.8 * 0.5 + 0.2 * sigmoid(1.0))).abs() < 1e-6);
    }

    #[test]
    fn a_close_second_move_shares_the_target_and_is_a_sample_too() {
        let path = parse_points("i9").unwrap().into();
        let label = Label { turn: 0, path, score: 20, bound: Bound::Exact, depth: 3, best: None };
        let samples = samples(&Record { labels: vec![label], ..record("h8", "h9", 0) });
        let shares = Vec::from_iter(samples[0].moves.iter().map(|m| m.target).filter(|&t| t > 0.0));
        assert!((shares[0] - sigmoid(1.0)).abs() < 1e-6 && shares.len() == 2, "{shares:?}");
        assert_eq!(samples[1].aim.value, Some(sigmoid(0.1)..=sigmoid(0.1)));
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
        assert_eq!(samples[1].aim.value, Some(sigmoid(2.0)..=sigmoid(2.0)));
        assert_eq!((samples[1].mover, samples[1].aim.weight), (Colour::White, TREE_VALUE_WEIGHT));
    }

    #[test]
    fn a_bound_turns_over_with_a_forced_block() {
        let path = parse_points("k8").unwrap().into();
        let label = Label { turn: 0, path, score: 200, bound: Bound::Lower, depth: 3, best: None };
        let samples = samples(&Record { labels: vec![label], ..record("h8g8i8a1j8o1", "h9", 0) });
        assert_eq!(
            (samples[1].mover, &samples[1].aim.value),
            (Colour::Black, &Some(0.0..=sigmoid(-1.0)))
        );
    }
}
