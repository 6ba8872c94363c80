//! Ending a game early, where both brains agree on its result.

use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ReportedScore;

/// Both sides have called the game level for this long.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DeadDraw {
    /// Of both sides together.
    pub moves: u16,
    /// The widest score that counts as level.
    pub score: u16,
}

impl DeadDraw {
    const USUAL_SCORE: u16 = 10;

    /// `evaluations` has one for each stone.
    pub fn holds(self, evaluations: &[Option<ReportedScore>]) -> bool {
        self.holds_after(
            evaluations.iter().map(|it| it.map_or(f64::INFINITY, ReportedScore::score)),
        )
    }

    /// The same for the plain scores of the moves so far.
    pub fn holds_after(self, scores: impl DoubleEndedIterator<Item: Into<f64>>) -> bool {
        let latest_first = scores.rev().map(Into::<f64>::into);
        latest_first.take_while(|score| score.abs() <= self.score.into()).count()
            >= self.moves.into()
    }
}

impl FromStr for DeadDraw {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (moves, score) = match text.split_once(',') {
            Some((moves, score)) => (moves, score.trim().parse()?),
            None => (text, Self::USUAL_SCORE),
        };
        let moves = moves.trim().parse()?;
        ensure!(moves >= 2, "it takes at least 2 moves for both brains to agree");
        Ok(Self { moves, score })
    }
}

/// The index of the stone with which a brain announced a win, if that is one of the last two and the
/// other admits the loss. The five must come by stone `draw_after`, which a brain may not know of.
pub fn agreed_win(evaluations: &[Option<ReportedScore>], draw_after: usize) -> Option<usize> {
    let &[Some(ReportedScore::Mate(earlier)), Some(ReportedScore::Mate(last))] =
        evaluations.last_chunk()?
    else {
        return None;
    };
    let at = evaluations.len() - if last > 0 { 1 } else { 2 };
    let comes_in_time = at + earlier.max(last).unsigned_abs() as usize <= draw_after;
    ((earlier > 0) != (last > 0) && comes_in_time).then_some(at)
}

#[cfg(test)]
mod tests {
    use super::{
        ReportedScore::{Mate, Score, WinRate},
        *,
    };

    #[test]
    fn a_win_needs_both_brains_and_room_before_the_draw() {
        let after =
            |two: [ReportedScore; 2], limit| agreed_win(&[None, Some(two[0]), Some(two[1])], limit);
        assert_eq!(after([Mate(5), Mate(-4)], 6), Some(1));
        assert_eq!(after([Mate(5), Mate(-4)], 5), None);
        assert_eq!(after([Mate(-6), Mate(5)], 7), Some(2));
        for two in [[Mate(5), Mate(3)], [Mate(-4), Mate(-4)], [Mate(5), Score(-9000)]] {
            assert_eq!(after(two, 200), None);
        }
    }

    #[test]
    fn a_draw_needs_an_unbroken_run_of_level_scores() {
        let draw: DeadDraw = "3".parse().unwrap();
        let level = [Some(Score(-10)), Some(WinRate(0.51)), Some(Score(0))];
        assert!(draw.holds(&level) && !draw.holds(&level[1..]));
        for other in [None, Some(Score(11)), Some(WinRate(0.48)), Some(Mate(1))] {
            assert!(!draw.holds(&[level[0], level[0], other, level[1], level[2]]));
        }
    }
}
