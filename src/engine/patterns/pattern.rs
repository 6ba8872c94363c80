//! A line as the evaluation tells it apart: finer than a [`Shape`], and the same from both ends.

use ahash::{AHashMap, RandomState};

use super::{Content, Shape, Window, half_index::HalfIndex};
use crate::game::{Colour, Rule};

/// Numbers the [`View`]s that one rule can give. The default is a cell between two walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern(pub(super) u16);

impl Pattern {
    /// An upper bound of [`Self::number`].
    pub const LIMIT: usize = 1 << 13;

    /// The remainder changes nothing, but lets the compiler drop bounds checks.
    #[inline]
    pub fn number(self) -> usize {
        usize::from(self.0) % Self::LIMIT
    }
}

/// A line through an empty cell, as one colour sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// The kinds of the four cells on each side, the lower first. They do not depend on the rule.
    pub halves: [u8; 2],
    /// What a stone of this colour would make, and what one of the other would.
    pub shapes: [Shape; 2],
    /// No stone is among the eight cells.
    pub bare: bool,
}

impl View {
    /// How many kinds of half there are.
    pub const HALVES: usize = 79;
}

/// Hands out the [`Pattern`]s of one rule.
pub struct Catalogue {
    /// Freestyle sees just four cells each way.
    halves: HalfIndex,
    /// By kind of half: its kind with the colours exchanged, and whether it has no stone.
    kinds: Vec<(u8, bool)>,
    numbers: AHashMap<View, Pattern>,
    /// By pattern, then by colour.
    pub views: Vec<[View; 2]>,
}

impl Catalogue {
    pub fn new() -> Self {
        let halves = HalfIndex::for_both_colours(Rule::Freestyle);
        let kind = |number| {
            let window = halves.window([number; 2]);
            let exchanged = (1..=Window::REACH).fold(window, |all, at| match window.at(at) {
                Content::Black => all.with(at, Colour::White),
                Content::White => all.with(at, Colour::Black),
                _ => all,
            });
            let other = halves.numbers(exchanged)[1];
            (other as u8, other == number)
        };
        let kinds: Vec<_> = (0..halves.len()).map(kind).collect();
        assert_eq!(kinds.len(), View::HALVES);
        let numbers = AHashMap::with_capacity_and_hasher(Pattern::LIMIT, RandomState::with_seed(0));
        Self { halves, kinds, numbers, views: Vec::new() }
    }

    pub fn pattern(&mut self, window: Window, [black, white]: [Shape; 2]) -> Pattern {
        let halves = self.halves.numbers(window);
        let bare = halves.iter().all(|&half| self.kinds[half].1);
        let view = |[a, b]: [u8; 2], shapes| View { halves: [a.min(b), a.max(b)], shapes, bare };
        let blacks = view(halves.map(|half| half as u8), [black, white]);
        *self.numbers.entry(blacks).or_insert_with(|| {
            self.views.push([blacks, view(halves.map(|half| self.kinds[half].0), [white, black])]);
            assert!(self.views.len() <= Pattern::LIMIT);
            Pattern(self.views.len() as u16 - 1)
        })
    }
}
