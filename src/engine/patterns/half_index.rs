use super::{Content, Window};
use crate::game::{Colour, Row, Rule};

/// Numbers the halves of a window, so that halves which look alike share a number.
#[derive(Clone)]
pub struct HalfIndex {
    /// By side, then by the half's raw bits.
    numbers: [[u8; Window::HALVES]; 2],
    /// By the raw bits of the first half: where its pairs start.
    first_pairs: [u16; Window::HALVES],
    /// By number, then by side: the raw bits of the simplest such half.
    examples: Vec<[usize; 2]>,
}

impl HalfIndex {
    /// The first half numbered, since its raw bits are zero.
    pub const ALL_WALL: usize = 0;

    /// Nothing behind stones of both colours matters to either.
    pub fn for_both_colours(rule: Rule) -> Self {
        Self::new(rule, |nearer, content| {
            let both = nearer.contains(&Content::Black) && nearer.contains(&Content::White);
            if both { Content::Wall } else { content }
        })
    }

    /// `see` gets the cells nearer to the centre and the next one, and says what that one looks
    /// like. Nothing shows behind a wall.
    pub fn new(rule: Rule, see: impl Fn(&[Content], Content) -> Content) -> Self {
        let mut index = Self { numbers: [[0; _]; 2], first_pairs: [0; _], examples: Vec::new() };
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
        index.first_pairs = index.numbers[0].map(|before| index.pair([before.into(), 0]) as u16);
        index
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.examples.len()
    }

    #[inline]
    pub fn numbers(&self, window: Window) -> [usize; 2] {
        let [before, after] = window.halves();
        [self.numbers[0][before].into(), self.numbers[1][after].into()]
    }

    /// Numbers the pairs of halves, and with them the windows that look alike.
    #[inline]
    pub fn pair(&self, [before, after]: [usize; 2]) -> usize {
        before * self.len() + after
    }

    #[inline]
    pub fn pair_of(&self, window: Window) -> usize {
        let [before, after] = window.halves();
        usize::from(self.first_pairs[before]) + usize::from(self.numbers[1][after])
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
