//! The share of a turn's tree positions that get a search. They teach most where the game is still open.

use shisan::{Assessment, toolkit::arena::DeadDraw};

use super::training_game::Turn;

/// No turn has a lower rate, since the network must still know a won or a dead position.
const MIN_RATE: f32 = 0.12;
/// From here on a game is all but drawn.
const DEAD: DeadDraw = DeadDraw { moves: 12, score: 25 };

/// Up to 1, for a turn with an estimated `score` that follows the `earlier` ones.
pub fn sample_rate(earlier: &[Turn], score: i16) -> f32 {
    let scores = earlier.iter().map(|turn| turn.score).chain([score]);
    if DEAD.holds_after(scores) {
        return MIN_RATE;
    }
    // The win rate's slope, as a share of its slope in a level position.
    let win_rate = Assessment::Estimate(score.into()).win_rate() as f32;
    (4.0 * win_rate * (1.0 - win_rate)).max(MIN_RATE)
}

#[cfg(test)]
mod tests {
    use shisan::Point;

    use super::*;

    fn turns(scores: &[i16]) -> Vec<Turn> {
        let point = Point { x: 0, y: 0 };
        scores.iter().map(|&score| Turn { played: point, best: point, score }).collect()
    }

    #[test]
    fn the_rate_falls_with_either_sides_lead() {
        assert_eq!(sample_rate(&[], 0), 1.0);
        for sign in [1, -1] {
            assert!((sample_rate(&[], sign * 200) - 0.786).abs() < 1e-3);
            assert_eq!(sample_rate(&[], sign * 900), MIN_RATE);
        }
    }

    #[test]
    fn a_dead_game_has_the_least_rate_until_it_comes_to_life() {
        let mut scores = vec![25; 10];
        assert_eq!(sample_rate(&turns(&scores), 0), 1.0);
        scores.push(-25);
        assert_eq!(sample_rate(&turns(&scores), 0), MIN_RATE);
        scores.push(26);
        assert_eq!(sample_rate(&turns(&scores), 0), 1.0);
    }
}
