//! Derives a window's shape from nothing but the rule's definition of a win.

use super::{Content, Shape, Window, half_index::HalfIndex};
use crate::game::{Colour, Rule};

/// The shapes below a four, strongest first. A window has the first one for which at least this
/// many of its gaps lead to one of these shapes.
const LADDER: [(Shape, u8, &[Shape]); 11] = {
    use Shape::*;
    [
        (OpenThree, 2, &[OpenFour]),
        (SplitThree, 1, &[OpenFour]),
        (WideBlockedThree, 3, &[Four]),
        (BlockedThree, 1, &[Four]),
        (WideTwo, 4, &[SplitThree, OpenThree]),
        (OpenTwo, 3, &[SplitThree, OpenThree]),
        (SplitTwo, 1, &[SplitThree, OpenThree]),
        (WideBlockedTwo, 4, &[BlockedThree, WideBlockedThree]),
        (BlockedTwo, 1, &[BlockedThree, WideBlockedThree]),
        (OpenOne, 1, &[SplitTwo, OpenTwo, WideTwo]),
        (BlockedOne, 1, &[BlockedTwo, WideBlockedTwo]),
    ]
};

/// Classifies windows for one rule and colour, remembering what it has seen.
pub struct Classifier {
    rule: Rule,
    colour: Colour,
    views: HalfIndex,
    known: Vec<Option<Shape>>,
}

impl Classifier {
    pub fn new(rule: Rule, colour: Colour) -> Self {
        let opponent = Content::from(!colour);
        // One colour sees no further than the first obstacle. Unless rows can be boxed in, it
        // does not even matter which kind that is.
        let views = HalfIndex::new(rule, |nearer, content| match content {
            _ if nearer.contains(&opponent) => Content::Wall,
            _ if content == opponent && !rule.allows_boxing_in() => Content::Wall,
            _ => content,
        });
        Self { rule, colour, known: vec![None; views.len().pow(2)], views }
    }

    /// The halves that this colour can tell apart.
    pub fn views(&self) -> &HalfIndex {
        &self.views
    }

    pub fn shape(&mut self, window: Window) -> Shape {
        let slot = self.views.pair_of(window);
        if let Some(shape) = self.known[slot] {
            return shape;
        }
        let shape = self.derive(self.views.window(self.views.numbers(window)));
        self.known[slot] = Some(shape);
        shape
    }

    fn derive(&mut self, window: Window) -> Shape {
        let row = window.row(self.colour);
        let restricted = self.rule.restricts(self.colour);
        if self.rule.wins(self.colour, row) {
            return Shape::Five;
        }
        if row.length > 5 {
            return if restricted { Shape::Foul } else { Shape::Dead };
        }

        let mut reached = [0; Shape::ALL.len()];
        for gap in window.gaps() {
            reached[self.shape(window.with(gap, self.colour)) as usize] += 1;
        }
        if reached[Shape::Five as usize] == 0 {
            let ways = |to: &[Shape]| to.iter().map(|&shape| reached[shape as usize]).sum::<u8>();
            let rung = LADDER.iter().find(|&&(_, least, to)| ways(to) >= least);
            rung.map_or(Shape::Dead, |&(shape, ..)| shape)
        } else if self.one_stone_stops(window) {
            Shape::Four
        } else if restricted && row.length != 4 {
            Shape::Foul
        } else {
            Shape::OpenFour
        }
    }

    /// Whether the opponent has a reply that leaves no way to win, by blocking or boxing in.
    fn one_stone_stops(&mut self, window: Window) -> bool {
        window.gaps().any(|reply| {
            let after = window.with(reply, !self.colour);
            after.gaps().all(|gap| self.shape(after.with(gap, self.colour)) != Shape::Five)
        })
    }
}
