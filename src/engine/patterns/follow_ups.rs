//! What a stone would make along a line, if there were one more of its colour nearby.

use super::{Content, Shape, Window, classify::Classifier, half_index::HalfIndex};
use crate::game::{Colour, Rule};

/// One colour's verdicts for every window. It sees no further than the first obstacle, so the table is
/// small.
pub struct FollowUps {
    halves: HalfIndex,
    verdicts: Box<[[u8; 8]]>,
}

impl FollowUps {
    /// The other cells of a five through the centre.
    pub const OFFSETS: [i32; 8] = [-4, -3, -2, -1, 1, 2, 3, 4];

    /// `judge` gets a window's shape without the further stone, and with it.
    pub fn new(rule: Rule, colour: Colour, judge: impl Fn(Shape, Shape) -> u8) -> Self {
        let mut classifier = Classifier::new(rule, colour);
        let halves = classifier.views().clone();
        let mut verdicts = vec![[0; 8]; halves.len().pow(2)].into_boxed_slice();
        for pair in (0..halves.len()).flat_map(|a| (0..halves.len()).map(move |b| [a, b])) {
            let window = halves.window(pair);
            let alone = classifier.shape(window);
            verdicts[halves.pair(pair)] = Self::OFFSETS.map(|offset| match window.at(offset) {
                Content::Empty => judge(alone, classifier.shape(window.with(offset, colour))),
                // What lies behind an obstacle looks like a wall, and a stone there changes nothing.
                _ => judge(alone, alone),
            });
        }
        Self { halves, verdicts }
    }

    /// For each of [`Self::OFFSETS`]. They mean nothing where the cell is not empty.
    #[inline]
    pub fn get(&self, window: Window) -> &[u8; 8] {
        &self.verdicts[self.halves.pair_of(window)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_the_shapes_with_the_stone_in_place() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (rule, colour) in Rule::ALL.into_iter().flat_map(|r| Colour::BOTH.map(|c| (r, c))) {
            let both = |alone: Shape, with: Shape| 16 * alone as u8 + with as u8;
            let table = FollowUps::new(rule, colour, both);
            let mut classifier = Classifier::new(rule, colour);
            for _ in 0..20_000 {
                // Two draws together leave most cells empty.
                let window = Window::new(rng.u64(..) | rng.u64(..));
                for (index, offset) in FollowUps::OFFSETS.into_iter().enumerate() {
                    if window.at(offset) == Content::Empty {
                        let with = classifier.shape(window.with(offset, colour));
                        let expected = both(classifier.shape(window), with);
                        assert_eq!(table.get(window)[index], expected, "{rule:?} {window:?}");
                    }
                }
            }
        }
    }
}
