//! How much a turn can still change its game's result. Labels are worth most where that is much.

use shisan::Assessment;

use super::record::Turn;

/// No turn counts for less, since the network must still know a won or a dead position.
const LEAST: f32 = 0.12;
/// A game is all but drawn after this many turns whose scores were all this close to level.
const DEAD_TURNS: usize = 12;
const DEAD_SCORE: i16 = 25;

/// Up to 1, for a turn with an estimated `score` that follows the `earlier` ones.
pub fn sample_rate(earlier: &[Turn], score: i16) -> f32 {
    let scores = earlier.iter().map(|turn| turn.score).chain([score]);
    if scores.rev().take_while(|score| score.abs() <= DEAD_SCORE).count() >= DEAD_TURNS {
        return LEAST;
    }
    // The win rate's slope, as a share of its slope in a level position.
    let win_rate = Assessment::Estimate(score.into()).win_rate() as f32;
    (4.0 * win_rate * (1.0 - win_rate)).max(LEAST)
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
    fn they_fall_with_either_sides_lead() {
        assert_eq!(sample_rate(&[], 0), 1.0);
        for sign in [1, -1] {
            assert!((sample_rate(&[], sign * 200) - 0.786).abs() < 1e-3);
            assert_eq!(sample_rate(&[], sign * 900), LEAST);
        }
    }

    #[test]
    fn a_dead_game_has_the_least_until_it_comes_to_life() {
        let mut scores = vec![DEAD_SCORE; DEAD_TURNS - 2];
        assert_eq!(sample_rate(&turns(&scores), 0), 1.0);
        scores.push(-DEAD_SCORE);
        assert_eq!(sample_rate(&turns(&scores), 0), LEAST);
        scores.push(DEAD_SCORE + 1);
        assert_eq!(sample_rate(&turns(&scores), 0), 1.0);
    }
}
