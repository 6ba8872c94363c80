//! The look-up from a window to the shapes of both colours, and to its pattern.

use once_cell::sync::OnceCell;

use super::{
    Pattern, Shape, View, Window, classify::Classifier, half_index::HalfIndex, pattern::Catalogue,
};
use crate::game::{Colour, Rule};

/// What is known of one window, in one word: its pattern, then both shapes, then both again with
/// all that cannot be part of a threat or a foul made the same.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ShapeEntry(u32);

impl ShapeEntry {
    fn new(pattern: Pattern, shapes: [Shape; 2]) -> Self {
        let threatening = shapes.map(|shape| match shape {
            Shape::SplitThree => Shape::OpenThree,
            Shape::Foul | Shape::OpenThree | Shape::Four | Shape::OpenFour | Shape::Five => shape,
            _ => Shape::Dead,
        });
        let byte = |[black, white]: [Shape; 2]| black as u32 | (white as u32) << 4;
        Self(pattern.number() as u32 | byte(shapes) << 16 | byte(threatening) << 24)
    }

    #[inline]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub fn pattern(self) -> Pattern {
        Pattern(self.0 as u16)
    }

    /// Black's shape in the low four bits, and White's in the high ones.
    #[inline]
    pub fn shapes(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline]
    pub fn threatening_shapes(self) -> u8 {
        (self.0 >> 24) as u8
    }

    /// Whether a cell's combinations can depend on which of the two it has.
    #[inline]
    pub fn threatens_otherwise(self, other: Self) -> bool {
        self.threatening_shapes() != other.threatening_shapes()
    }
}

/// One rule's entries for every window.
///
/// A window has 2²⁰ raw values, but nothing behind a wall, or behind stones of both colours,
/// matters. That leaves at most 172 kinds of half, and a table that stays in the cache.
pub struct ShapeTable {
    halves: HalfIndex,
    /// By [`HalfIndex::pair`].
    entries: Box<[ShapeEntry]>,
    /// For each side and kind of half: the empty cells that can see the centre.
    in_sight: [[u16; 256]; 2],
    views: Vec<[View; 2]>,
}

/// What each of a rule's patterns stands for: by its number, then by the colour that looks.
pub fn views(rule: Rule) -> &'static [[View; 2]] {
    &ShapeTable::of(rule).views
}

impl ShapeTable {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceCell<ShapeTable>; Rule::ALL.len()] =
            [const { OnceCell::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    fn build(rule: Rule) -> Self {
        let halves = HalfIndex::for_both_colours(rule);
        let [mut black, mut white] = Colour::BOTH.map(|colour| Classifier::new(rule, colour));
        let mut catalogue = Catalogue::new();
        let mut entries = vec![ShapeEntry::default(); halves.len().pow(2)].into_boxed_slice();
        let mut in_sight = [[0; 256]; 2];
        // A line is the same from both ends.
        let pairs =
            (0..halves.len()).flat_map(|first| (0..=first).map(move |second| (first, second)));
        for (first, second) in pairs {
            let window = halves.window([first, second]);
            let shapes = [black.shape(window), white.shape(window)];
            let pattern = catalogue.pattern(window, shapes);
            let entry = ShapeEntry::new(pattern, shapes);
            entries[halves.pair([first, second])] = entry;
            entries[halves.pair([second, first])] = entry;
        }
        let [before, after] = &mut in_sight;
        let gaps = |pair| halves.window(pair).gaps().map(|gap| 1 << (gap + Window::REACH)).sum();
        for half in 0..halves.len() {
            before[half] = gaps([half, HalfIndex::ALL_WALL]);
            after[half] = gaps([HalfIndex::ALL_WALL, half]);
        }
        Self { halves, entries, in_sight, views: catalogue.views }
    }

    /// What a stone of each colour would make on the window's centre.
    #[inline]
    pub fn shapes(&self, window: Window) -> [Shape; 2] {
        let both = usize::from(self.entry(window).shapes());
        [Shape::from_bits(both), Shape::from_bits(both >> 4)]
    }

    #[inline]
    pub fn entry(&self, window: Window) -> ShapeEntry {
        self.entries[self.halves.pair_of(window)]
    }

    /// The empty cells whose shapes can depend on what the window's centre holds: a bit for each
    /// cell of the window.
    #[inline]
    pub fn in_sight(&self, window: Window) -> u16 {
        let [before, after] = self.halves.numbers(window);
        self.in_sight[0][before] | self.in_sight[1][after]
    }
}
