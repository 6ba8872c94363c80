//! The look-up from a window to the shapes of both colours.

use once_cell::sync::OnceCell;

use super::{Content, Shape, Window, classify::Classifier, window::Offsets};
use crate::game::{Colour, Row, Rule};

/// One rule's shapes for every window.
///
/// A window has 2²⁰ raw values, but nothing behind a wall, or behind stones of both colours,
/// matters. That leaves at most 172 kinds of half, and a table that stays in the cache.
pub struct ShapeTable {
    halves: HalfIndex,
    shapes: Box<[[u8; 256]; 256]>,
    /// For each side and kind of half: the empty cells that can see the centre.
    in_sight: [[Offsets; 256]; 2],
}

impl ShapeTable {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceCell<ShapeTable>; Rule::ALL.len()] =
            [const { OnceCell::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    fn build(rule: Rule) -> Self {
        let halves = HalfIndex::new(rule, |nearer, content| {
            let both = nearer.contains(&Content::Black) && nearer.contains(&Content::White);
            if both { Content::Wall } else { content }
        });
        let [mut black, mut white] = Colour::BOTH.map(|colour| Classifier::new(rule, colour));
        let mut shapes: Box<[_; 256]> = vec![[0; 256]; 256].try_into().expect("256 rows");
        let mut in_sight = [[Offsets::default(); 256]; 2];
        for first in 0..halves.len() {
            for second in 0..halves.len() {
                let window = halves.window([first, second]);
                shapes[first][second] =
                    black.shape(window) as u8 | (white.shape(window) as u8) << 4;
            }
            in_sight[0][first] = halves.window([first, HalfIndex::ALL_WALL]).gaps();
            in_sight[1][first] = halves.window([HalfIndex::ALL_WALL, first]).gaps();
        }
        Self { halves, shapes, in_sight }
    }

    /// What a stone of each colour would make on the window's centre.
    #[inline]
    pub fn shapes(&self, window: Window) -> [Shape; 2] {
        let both = usize::from(self.packed(window));
        [Shape::from_bits(both), Shape::from_bits(both >> 4)]
    }

    /// The same, with Black's shape in the low four bits and White's in the high ones.
    #[inline]
    pub fn packed(&self, window: Window) -> u8 {
        let [before, after] = self.halves.numbers(window);
        self.shapes[before][after]
    }

    /// The empty cells whose shapes can depend on what the window's centre holds.
    #[inline]
    pub fn in_sight(&self, window: Window) -> Offsets {
        let [before, after] = self.halves.numbers(window);
        self.in_sight[0][before].union(self.in_sight[1][after])
    }
}

/// Numbers the halves of a window, so that halves which look alike share a number.
pub struct HalfIndex {
    /// By side, then by the half's raw bits.
    numbers: [[u8; Window::HALVES]; 2],
    /// By number, then by side: the raw bits of the simplest such half.
    examples: Vec<[usize; 2]>,
}

impl HalfIndex {
    /// The first half numbered, since its raw bits are zero.
    const ALL_WALL: usize = 0;

    /// `see` gets the cells nearer to the centre and the next one, and says what that one looks
    /// like. Nothing shows behind a wall.
    pub fn new(rule: Rule, see: impl Fn(&[Content], Content) -> Content) -> Self {
        let mut index = Self { numbers: [[0; Window::HALVES]; 2], examples: Vec::new() };
        let mut number_of_example = [None; Window::HALVES];
        let mut nearer = Vec::new();
        let sight = sight(rule);
        for bits in 0..Window::HALVES {
            let mut raw = Window::from_halves([0, bits]);
            let mut simple = Window::from_halves([0, 0]);
            nearer.clear();
            for steps in 1..=Window::REACH {
                let hidden = steps > sight || nearer.contains(&Content::Wall);
                let seen = if hidden { Content::Wall } else { see(&nearer, raw.at(steps)) };
                nearer.push(seen);
                raw = raw.with(-steps, raw.at(steps));
                simple = simple.with(steps, seen).with(-steps, seen);
            }
            let number = *number_of_example[simple.halves()[1]].get_or_insert_with(|| {
                index.examples.push(simple.halves());
                u8::try_from(index.examples.len() - 1).expect("at most 172 kinds of half")
            });
            for (side, bits) in raw.halves().into_iter().enumerate() {
                index.numbers[side][bits] = number;
            }
        }
        index
    }

    pub fn len(&self) -> usize {
        self.examples.len()
    }

    #[inline]
    pub fn numbers(&self, window: Window) -> [usize; 2] {
        let [before, after] = window.halves();
        [self.numbers[0][before].into(), self.numbers[1][after].into()]
    }

    pub fn window(&self, [before, after]: [usize; 2]) -> Window {
        Window::from_halves([self.examples[before][0], self.examples[after][1]])
    }
}

/// How far from the centre a cell can matter: the cell beyond a five only where it can spoil it.
fn sight(rule: Rule) -> i32 {
    let spoilt = [Row { length: 5, boxed_in: true }, Row { length: 6, boxed_in: false }];
    let always_wins = |colour| spoilt.iter().all(|&row| rule.wins(colour, row));
    if Colour::BOTH.into_iter().all(always_wins) { Window::REACH - 1 } else { Window::REACH }
}
