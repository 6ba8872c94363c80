//! What the four shapes of a point add up to.

use once_cell::sync::Lazy;

use super::{Shape, Shapes};
use crate::game::{Colour, Rule};

/// The most forcing thing that a stone makes, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    Three,
    DoubleThree,
    Four,
    FourThree,
    /// An open four or two fours: the opponent cannot stop a five.
    OpenFour,
    Five,
}

/// The threat that a point's four shapes make.
///
/// Where Renju may forbid the point it is *suspect*, and its threat is understated: `None` for a
/// certain foul, and at most `Three` or `Four` for what looks like a double three. So a threat
/// that wins by itself is always a legal move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Combination(u8);

impl Combination {
    /// No threat, and not suspect.
    pub const PLAIN: Self = Self(0);
    pub const RANKS: usize = 8;
    const THREAT: u8 = 0b0111;
    const SUSPECT: u8 = 0b1000;

    pub fn new(shapes: Shapes, restricted: bool) -> Self {
        let mut sorted = shapes.to_array();
        sorted.sort_unstable();
        let fours = shapes.count_at_least(Shape::Four);
        let threes = shapes.directions(Shape::is_three).count();
        let (threat, suspect) = match (sorted[3], fours, threes) {
            (Shape::Five, ..) => (Threat::Five, false),
            _ if restricted && (fours > 1 || sorted.contains(&Shape::Foul)) => (Threat::None, true),
            (_, 0, 2..) if restricted => (Threat::Three, true),
            (_, _, 2..) if restricted => (Threat::Four, true),
            (Shape::OpenFour, ..) | (_, 2.., _) => (Threat::OpenFour, false),
            (_, 1, 1..) => (Threat::FourThree, false),
            (_, 1, 0) => (Threat::Four, false),
            (_, 0, 2..) => (Threat::DoubleThree, false),
            (_, 0, 1) => (Threat::Three, false),
            (_, 0, 0) => (Threat::None, false),
        };
        Self(if suspect { Self::SUSPECT } else { 0 } | threat as u8)
    }

    #[inline]
    pub fn threat(self) -> Threat {
        match self.0 & Self::THREAT {
            1 => Threat::Three,
            2 => Threat::DoubleThree,
            3 => Threat::Four,
            4 => Threat::FourThree,
            5 => Threat::OpenFour,
            6 => Threat::Five,
            _ => Threat::None,
        }
    }

    /// The threat as a number below [`Self::RANKS`], which takes no branch.
    #[inline]
    pub fn rank(self) -> usize {
        usize::from(self.0 & Self::THREAT)
    }

    /// A number below 16: the rank, plus 8 if it is suspect.
    #[inline]
    pub fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub fn is_suspect(self) -> bool {
        self.0 & Self::SUSPECT != 0
    }
}

/// [`Combination::new`] for every value of [`Shapes`].
pub struct CombinationTable([Combination; 1 << 16]);

impl CombinationTable {
    pub fn of(rule: Rule, colour: Colour) -> &'static Self {
        static FREE: Lazy<Box<CombinationTable>> = Lazy::new(|| CombinationTable::build(false));
        static RESTRICTED: Lazy<Box<CombinationTable>> =
            Lazy::new(|| CombinationTable::build(true));
        if rule.restricts(colour) { &RESTRICTED } else { &FREE }
    }

    /// This runs on the clock of the first move, so only sorted shapes are worked out. Swapping an
    /// unsorted pair gives a smaller index, whose entry is already there.
    fn build(restricted: bool) -> Box<Self> {
        let mut table: Vec<Combination> = Vec::with_capacity(1 << 16);
        for bits in 0..=u16::MAX {
            let nibble = |shift: u16| bits >> shift & 15;
            let entry = match [8, 4, 0].into_iter().find(|&at| nibble(at) < nibble(at + 4)) {
                Some(at) => table[usize::from(bits ^ ((nibble(at) ^ nibble(at + 4)) * 0x11) << at)],
                None => Combination::new(Shapes(bits), restricted),
            };
            table.push(entry);
        }
        Box::new(Self(table.try_into().expect("one entry for each 16-bit value")))
    }

    #[inline]
    pub fn get(&self, shapes: Shapes) -> Combination {
        self.0[usize::from(shapes.0)]
    }
}
