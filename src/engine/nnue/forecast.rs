//! What the network expects a search of a position to find.

/// A swing is held in steps of this many score points.
const SWING_STEP: i32 = 4;

/// For the side to move, in score points. It is packed so that many fit a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Forecast {
    value: i16,
    swings: [u8; 2],
}

impl Forecast {
    #[inline]
    pub(super) fn new(value: i32, [fall, rise]: [i32; 2]) -> Self {
        let steps = |swing: i32| (swing / SWING_STEP).clamp(0, u8::MAX.into()) as u8;
        let value = value.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        Self { value, swings: [steps(fall), steps(rise)] }
    }

    #[inline]
    pub fn value(self) -> i32 {
        self.value.into()
    }

    /// One short search in ten scores more than this below the value.
    #[inline]
    pub fn fall(self) -> i32 {
        SWING_STEP * i32::from(self.swings[0])
    }

    /// And one in ten more than this above it.
    #[inline]
    pub fn rise(self) -> i32 {
        SWING_STEP * i32::from(self.swings[1])
    }
}
