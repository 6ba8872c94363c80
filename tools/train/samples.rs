//! The losses of a game's positions, and their gradients with respect to the engine's weights.

use anyhow::Result;
use shisan::internals::{Board, Cell, Outlook, defences, features, model_index, outlook, vcf};

use crate::record::{Game, WIN};

/// Score points for each factor of e in the odds of winning.
pub const SCORE_PER_LOGIT: f32 = 200.0;
/// How much of a position's target comes from the rest of the game rather than its own search.
const HINDSIGHT: f32 = 0.8;

/// Cross-entropies, summed, and the positions that they are summed over.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub value: (f64, usize),
    pub policy: (f64, usize),
}

/// Adds the game's losses and their gradient. `weights` holds all models, in logits.
pub fn learn(
    game: &Game,
    weights: &[f32],
    gradient: &mut [f32],
    losses: &mut Losses,
) -> Result<()> {
    let mut board = Board::new(&game.start()?);
    let mut moves = Vec::new();
    let mut active = Vec::new();
    for (turn, target) in game.turns.iter().zip(targets(game)) {
        let first = model_index(game.rule, board.to_move()) * features::COUNT;
        let (weights, gradient) = (&weights[first..], &mut gradient[first..]);
        // The search settles the other positions by itself.
        if outlook(&board) == Outlook::Open {
            if turn.score != WIN || vcf(&mut board, 24).is_none() {
                active.clear();
                active.extend(features::of_position(&board));
                losses.value.0 += learn_value(&active, target, weights, gradient);
                losses.value.1 += 1;
            }
            // In a lost position, no move is worth imitating.
            if turn.score != -WIN
                && let Some(best) = list_moves(&board, turn.best.into(), &mut moves)
            {
                losses.policy.0 += learn_policy(&moves, best, weights, gradient);
                losses.policy.1 += 1;
            }
        }
        board.play(turn.played.into());
    }
    Ok(())
}

/// Each turn's chance of winning for the side to move: its score, blended with the later ones up
/// to the next slip.
fn targets(game: &Game) -> Vec<f32> {
    let mut targets = vec![0.0; game.turns.len()];
    let mut next: Option<f32> = None;
    for (turn, target) in game.turns.iter().zip(&mut targets).rev() {
        let own = sigmoid(f32::from(turn.score) / SCORE_PER_LOGIT);
        let later = next.filter(|_| turn.played == turn.best && turn.score.abs() != WIN);
        *target = later.map_or(own, |later| own + HINDSIGHT * (1.0 - later - own));
        next = Some(*target);
    }
    targets
}

fn learn_value(active: &[usize], target: f32, weights: &[f32], gradient: &mut [f32]) -> f64 {
    let logit: f32 = active.iter().map(|&feature| weights[feature]).sum();
    let error = sigmoid(logit) - target;
    active.iter().for_each(|&feature| gradient[feature] += error);
    f64::from(logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p())
}

/// Lists the features of the moves that the search would rank, and finds `best` among them.
fn list_moves(board: &Board, best: Cell, moves: &mut Vec<[usize; 4]>) -> Option<usize> {
    let defences = defences(board);
    let features = features::of_moves(board, defences.is_some());
    let cells = defences.map_or_else(|| board.near_cells(), |defences| defences.cells);
    let legal = || cells.iter().filter(|&cell| !board.is_forbidden(cell));
    moves.clear();
    moves.extend(legal().map(features));
    legal().position(|cell| cell == best)
}

fn learn_policy(moves: &[[usize; 4]], best: usize, weights: &[f32], gradient: &mut [f32]) -> f64 {
    let logit =
        |features: &[usize; 4]| features.iter().map(|&feature| weights[feature]).sum::<f32>();
    let odds: Vec<f32> =
        moves.iter().map(|features| (logit(features) - logit(&moves[best])).exp()).collect();
    let total: f32 = odds.iter().sum();
    for (index, (features, odds)) in moves.iter().zip(odds).enumerate() {
        let error = odds / total - f32::from(index == best);
        features.iter().for_each(|&feature| gradient[feature] += error);
    }
    f64::from(total.ln())
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

#[cfg(test)]
mod tests {
    use shisan::internals::MODEL_COUNT;

    use super::*;
    use crate::{
        game::{League, Player},
        selfplay,
    };

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut rng = fastrand::Rng::with_seed(3);
        let game =
            selfplay::play(&Player::new(None, 500).unwrap(), League::Renju15, &mut rng).unwrap();
        let mut weights: Vec<f32> =
            (0..MODEL_COUNT * features::COUNT).map(|_| 0.02 * (rng.f32() - 0.5)).collect();
        let measure = |weights: &[f32]| {
            let (mut gradient, mut losses) = (vec![0.0; weights.len()], Losses::default());
            learn(&game, weights, &mut gradient, &mut losses).unwrap();
            (losses.value.0 + losses.policy.0, gradient)
        };
        let gradient = measure(&weights).1;
        let touched: Vec<_> = (0..weights.len()).filter(|&at| gradient[at].abs() > 0.2).collect();
        assert!(touched.len() > 50);
        for &at in touched.iter().step_by(touched.len() / 50) {
            weights[at] += 1e-3;
            let above = measure(&weights).0;
            weights[at] -= 2e-3;
            let slope = ((above - measure(&weights).0) / 2e-3) as f32;
            weights[at] += 1e-3;
            assert!((slope - gradient[at]).abs() < 0.02 + 0.03 * slope.abs(), "{slope} at {at}");
        }
    }
}
