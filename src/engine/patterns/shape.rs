use crate::game::Direction;

/// What a stone makes along one line, weakest first.
///
/// Each shape is defined by the shapes that one more stone reaches (see `classify`), so the names
/// mean the same under every rule. In the examples, any `X` may be the new stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Shape {
    /// No winning row fits through this point.
    Dead,
    /// For Black in Renju only: an overline, or two fours in this one line.
    Foul,
    BlockedOne,
    OpenOne,
    /// Three ways or fewer to a blocked three: `OXX...`
    BlockedTwo,
    /// More ways to a blocked three: `X...X...X`
    WideBlockedTwo,
    /// Two ways or fewer to an open three: `.X..X.`
    SplitTwo,
    /// Three ways to an open three: `..X.X..`
    OpenTwo,
    /// Four ways to an open three: `...XX...`
    WideTwo,
    /// Two ways to a four: `OXXX..`
    BlockedThree,
    /// More ways to a four: `X..XX..X`
    WideBlockedThree,
    /// One way to an open four: `.XX.X.`
    SplitThree,
    /// Several ways to an open four: `..XXX..`
    OpenThree,
    /// Threatens to win, and one stone stops it: `OXXXX.`
    Four,
    /// Threatens to win, and no one stone stops it: `.XXXX.`
    OpenFour,
    /// Wins.
    Five,
}

impl Shape {
    pub const ALL: [Self; 16] = [
        Self::Dead,
        Self::Foul,
        Self::BlockedOne,
        Self::OpenOne,
        Self::BlockedTwo,
        Self::WideBlockedTwo,
        Self::SplitTwo,
        Self::OpenTwo,
        Self::WideTwo,
        Self::BlockedThree,
        Self::WideBlockedThree,
        Self::SplitThree,
        Self::OpenThree,
        Self::Four,
        Self::OpenFour,
        Self::Five,
    ];

    /// Takes the low four bits.
    #[inline]
    pub fn from_bits(bits: usize) -> Self {
        const _: () = assert!(Shape::Five as usize == Shape::ALL.len() - 1);
        // SAFETY: the shapes are numbered from 0 without a gap. `ALL` would cost a load.
        unsafe { std::mem::transmute((bits % Self::ALL.len()) as u8) }
    }

    /// One stone from an open four.
    #[inline]
    pub fn is_three(self) -> bool {
        matches!(self, Self::SplitThree | Self::OpenThree)
    }
}

/// The shapes of one point and colour in the four directions, four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shapes(pub(super) u16);

impl Shapes {
    #[inline]
    pub fn from_fn(shape: impl Fn(Direction) -> Shape) -> Self {
        Direction::ALL.into_iter().fold(Self::default(), |all, d| all.with(d, shape(d)))
    }

    #[inline]
    pub fn along(self, direction: Direction) -> Shape {
        Shape::from_bits(usize::from(self.0) >> (4 * direction as usize))
    }

    #[inline]
    pub fn with(self, direction: Direction, shape: Shape) -> Self {
        let shift = 4 * direction as u16;
        Self(self.0 & !(15 << shift) | (shape as u16) << shift)
    }

    #[inline]
    pub fn to_array(self) -> [Shape; 4] {
        Direction::ALL.map(|direction| self.along(direction))
    }

    /// The directions whose shape passes `test`.
    #[inline]
    pub fn directions(self, test: impl Fn(Shape) -> bool) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| test(self.along(direction)))
    }

    #[inline]
    pub fn count_at_least(self, least: Shape) -> usize {
        self.directions(|shape| shape >= least).count()
    }
}
