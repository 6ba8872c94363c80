//! What the network expects a search of a position to find.

/// An uncertainty is held in steps of this many score points.
const STEP: i32 = 4;

/// For the side to move, in score points. It is packed so that many fit a cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Evaluation {
    value: i16,
    uncertainties: [u8; 2],
}

impl Evaluation {
    #[inline]
    pub(super) fn new(value: i32, [downside, upside]: [i32; 2]) -> Self {
        let steps = |uncertainty: i32| (uncertainty / STEP).clamp(0, u8::MAX.into()) as u8;
        let value = value.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        Self { value, uncertainties: [steps(downside), steps(upside)] }
    }

    #[inline]
    pub fn to_bits(self) -> u32 {
        let ([low, high], [downside, upside]) = (self.value.to_le_bytes(), self.uncertainties);
        u32::from_le_bytes([low, high, downside, upside])
    }

    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        let [low, high, uncertainties @ ..] = bits.to_le_bytes();
        Self { value: i16::from_le_bytes([low, high]), uncertainties }
    }

    #[inline]
    pub fn value(self) -> i32 {
        self.value.into()
    }

    /// One short search in ten scores more than this below the value.
    #[inline]
    pub fn downside(self) -> i32 {
        STEP * i32::from(self.uncertainties[0])
    }

    /// And one in ten more than this above it.
    #[inline]
    pub fn upside(self) -> i32 {
        STEP * i32::from(self.uncertainties[1])
    }
}
