//! What a game teaches: which of its positions are samples, and their targets.

use anyhow::Result;
use shisan::internals::{Board, Bound, StaticTactics, features::SCORE_PER_LOGIT, static_tactics};

use super::sample::{Sample, ValueTarget};
use crate::games::training_game::{SideLine, TrainingGame, WIN};

/// TD(λ): how much of a position's target comes from the rest of the game, not its own search.
const LAMBDA: f32 = 0.8;
/// The share of what the rest of the game showed about a position that holds for its side lines.
const SIDE_LINE_CORRECTION: f32 = 0.5;
/// A root move that scores this much less than the best is e times less of a target.
const POLICY_TEMPERATURE: f32 = 20.0;
/// What a root move's value counts for, beside a position that was played. Its score has no game after
/// it to correct it, so it mostly repeats what the network already knows.
const ROOT_MOVE_VALUE_WEIGHT: f32 = 0.25;
/// A tree position has no such game either, but there the network is far off.
const TREE_VALUE_WEIGHT: f32 = 0.8;
/// What the best move of any side line counts for.
const SIDE_LINE_POLICY_WEIGHT: f32 = 0.5;

/// The kinds of position that a game holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SampleKind {
    Played,
    RootMove,
    Tree,
}

impl SampleKind {
    fn of(line: &SideLine) -> Self {
        if line.is_tree_position() { Self::Tree } else { Self::RootMove }
    }
}

/// Passes the samples of a game that `wanted` accepts to `visit`.
pub fn for_each(
    game: &TrainingGame,
    mut wanted: impl FnMut(SampleKind) -> bool,
    mut visit: impl FnMut(Sample),
) -> Result<()> {
    let mut board = Board::new(&game.start()?);
    for ((number, turn), target) in game.turns.iter().enumerate().zip(value_targets(game)) {
        let side_lines = game.side_lines_of(number);
        // The search settles the other positions by itself.
        if wanted(SampleKind::Played) && static_tactics(&board) == StaticTactics::Open {
            let mut moves = Vec::from_iter((turn.score != -WIN).then_some((turn.best, 1.0)));
            let rated = side_lines.iter().filter_map(SideLine::rated_move);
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
        let correction = match turn.score.abs() {
            WIN => 0.0,
            _ => ((target / (1.0 - target)).ln() - logit(turn.score)).clamp(-2.0, 2.0),
        };
        for line in side_lines.iter().filter(|line| line.path[..] != [turn.played]) {
            if line.bound == Bound::Exact && wanted(SampleKind::of(line)) {
                let height = board.height();
                side_sample(&mut board, line, SIDE_LINE_CORRECTION * correction).map(&mut visit);
                (height..board.height()).for_each(|_| board.undo());
            }
        }
        board.play(turn.played.into());
    }
    Ok(())
}

/// Plays a side line and the forced blocks after it. `correction` is in logits, for the root's side.
fn side_sample(board: &mut Board, line: &SideLine, correction: f32) -> Option<Sample> {
    let root_side = board.to_move();
    line.path.iter().for_each(|&point| board.play(point.into()));
    let (scored_side, height) = (board.to_move(), board.height());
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
    let own = sign(scored_side) * logit(line.score);
    let value =
        ValueTarget { win_rate: sigmoid(own + sign(root_side) * correction), searched: own };
    let has_best_move = board.height() == height && line.score != -WIN;
    let moves = Vec::from_iter(line.best.filter(|_| has_best_move).map(|best| (best, 1.0)));
    let sample = Sample::new(board, own == logit(WIN), value, &moves);
    Some(Sample {
        value_weight: match SampleKind::of(line) {
            SampleKind::Tree => TREE_VALUE_WEIGHT,
            _ => ROOT_MOVE_VALUE_WEIGHT,
        },
        policy_weight: SIDE_LINE_POLICY_WEIGHT,
        ..sample
    })
}

/// Each turn's chance of winning for the side to move: its score, corrected by how the move that
/// was played turned out. A blunder has no score to compare that with.
fn value_targets(game: &TrainingGame) -> Vec<f32> {
    let mut targets = vec![0.0; game.turns.len()];
    let mut next = game.drawn.then_some(0.5);
    for (number, turn) in game.turns.iter().enumerate().rev() {
        let rated = game.side_lines_of(number).iter().filter_map(SideLine::rated_move);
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
    use crate::games::training_game::Turn;

    fn game_of(opening: &str, turns: &str, score: i16) -> TrainingGame {
        let turn = |point| Turn { played: point, best: point, score };
        let turns = parse_points(turns).unwrap().into_iter().map(turn).collect();
        TrainingGame {
            turns,
            ..TrainingGame::new(Rule::Freestyle, 15, parse_points(opening).unwrap())
        }
    }

    fn samples(game: &TrainingGame) -> Vec<Sample> {
        let mut all = Vec::new();
        for_each(game, |_| true, |sample| all.push(sample)).unwrap();
        all
    }

    #[test]
    fn a_draw_pulls_the_last_scores_towards_level() {
        let unfinished = game_of("h8", "h9", 200);
        assert_eq!(value_targets(&unfinished), [sigmoid(1.0)]);
        let drawn = value_targets(&TrainingGame { drawn: true, ..unfinished })[0];
        assert!((drawn - (0.8 * 0.5 + 0.2 * sigmoid(1.0))).abs() < 1e-6);
    }

    #[test]
    fn a_close_second_move_shares_the_target_and_is_a_sample_too() {
        let path = parse_points("i9").unwrap().into();
        let line = SideLine { turn: 0, path, score: 20, bound: Bound::Exact, depth: 3, best: None };
        let samples = samples(&TrainingGame { side_lines: vec![line], ..game_of("h8", "h9", 0) });
        let shares = Vec::from_iter(samples[0].moves.iter().map(|m| m.target).filter(|&t| t > 0.0));
        assert!((shares[0] - sigmoid(1.0)).abs() < 1e-6 && shares.len() == 2, "{shares:?}");
        assert_eq!(samples[1].value.unwrap().win_rate, sigmoid(0.1));
        assert!(samples[1].moves.is_empty());
    }

    #[test]
    fn a_tree_position_teaches_its_own_value_and_move_and_leaves_the_turn_alone() {
        let [path, best] = ["i9j10", "g7"].map(|points| parse_points(points).unwrap());
        let (path, best) = (path.into(), Some(best[0]));
        let line = SideLine { turn: 0, path, score: 400, bound: Bound::Exact, depth: 3, best };
        let samples = samples(&TrainingGame { side_lines: vec![line], ..game_of("h8", "h9", 0) });
        let targets = |sample: &Sample| sample.moves.iter().filter(|m| m.target > 0.0).count();
        assert_eq!((targets(&samples[0]), targets(&samples[1])), (1, 1));
        assert_eq!(samples[1].value.unwrap().win_rate, sigmoid(2.0));
        assert_eq!((samples[1].mover, samples[1].value_weight), (Colour::White, TREE_VALUE_WEIGHT));
    }

    #[test]
    fn a_score_turns_over_with_a_forced_block_and_a_bound_teaches_nothing() {
        let samples = |bound| {
            let path = parse_points("k8").unwrap().into();
            let line = SideLine { turn: 0, path, score: 200, bound, depth: 3, best: None };
            samples(&TrainingGame { side_lines: vec![line], ..game_of("h8g8i8a1j8o1", "h9", 0) })
        };
        let blocked = &samples(Bound::Exact)[1];
        assert_eq!(
            (blocked.mover, blocked.value.unwrap().win_rate),
            (Colour::Black, sigmoid(-1.0))
        );
        assert_eq!(samples(Bound::Lower).len(), 1);
    }
}
