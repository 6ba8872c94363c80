//! How much it matters to a search that the policy knows a position's best move.
//!
//! In a calm position many moves will do. A search goes wrong where one move does much better than the
//! value expects, and the policy has it pruned. Such positions are few, so they are made to count for more.

use super::{sample::Sample, targets::sigmoid};

/// The terms of the importance, whose mean over the tree positions is about 1.
const LEAST: f32 = 0.25;
const PER_SURPRISE: f32 = 6.0;
const PER_SHARPNESS: f32 = 0.8;
const MAX_SURPRISE: f32 = 0.35;

/// For a position that the network gives the value `logit` and these uncertainties.
#[inline(always)]
pub fn of_policy(sample: &Sample, logit: f32, [downside, upside]: [f32; 2]) -> f32 {
    // Both are differences of win rates. Only a win by fours has no target.
    let searched = sample.value.map_or(1.0, |target| sigmoid(target.searched));
    let surprise = (searched - sigmoid(logit)).clamp(0.0, MAX_SURPRISE);
    let sharpness = sigmoid(logit + upside.max(0.0)) - sigmoid(logit - downside.max(0.0));
    LEAST + PER_SURPRISE * surprise + PER_SHARPNESS * sharpness
}

#[cfg(test)]
mod tests {
    use shisan::{Position, Rule, internals::Board};

    use super::*;
    use crate::fit::sample::ValueTarget;

    fn importance(logit: f32, searched: f32, uncertainty: f32) -> f32 {
        let mut board = Board::new(&Position::new(Rule::Freestyle, 15).unwrap());
        let value = ValueTarget { win_rate: 0.5, searched };
        of_policy(&Sample::new(&mut board, false, value, &[]), logit, [uncertainty; 2])
    }

    #[test]
    fn a_move_counts_for_more_if_it_beats_the_value_or_the_position_is_sharp() {
        let calm = importance(0.0, 0.0, 0.0);
        assert!(importance(0.0, 0.5, 0.0) > 3.0 * calm);
        assert!(importance(0.0, 0.0, 1.0) > 2.0 * calm);
        assert_eq!(importance(0.0, -5.0, 0.0), calm);
    }

    #[test]
    fn a_win_counts_up_to_a_limit_and_hardly_if_it_was_expected() {
        assert_eq!(importance(0.0, 150.0, 0.0), importance(0.0, 2.0, 0.0));
        assert!(importance(6.0, 150.0, 1.0) < 1.2 * importance(0.0, 0.0, 0.0));
    }
}
