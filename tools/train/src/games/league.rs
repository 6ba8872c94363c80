//! The rules and board sizes that are played.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use fastrand::Rng;
use shisan::Rule;

/// From 13 up a board plays much like size 15, and below 7 every game is drawn.
const SMALL_SIZES: RangeInclusive<u8> = 7..=12;

#[derive(Clone, Copy, ValueEnum)]
pub enum League {
    Freestyle15,
    Freestyle20,
    Standard15,
    Renju15,
    Caro15,
    Standard20,
    Renju20,
    Caro20,
    /// Caro in which six win too
    LongCaro15,
    /// Sizes 7 to 12
    FreestyleSmall,
    StandardSmall,
    RenjuSmall,
    CaroSmall,
}

impl League {
    /// Gomocup's leagues.
    pub const FOR_TESTS: [Self; 5] =
        [Self::Freestyle15, Self::Freestyle20, Self::Standard15, Self::Renju15, Self::Caro15];

    /// Renju has two models to train. Small boards get few games, since theirs are long.
    pub fn for_data() -> Vec<Self> {
        use League::*;
        let large = [&Self::FOR_TESTS[..], &[Renju15]].concat();
        let rare = [FreestyleSmall, StandardSmall, RenjuSmall, RenjuSmall, CaroSmall, LongCaro15];
        [&large.repeat(12), &rare[..]].concat()
    }

    pub fn rule_and_size(self, rng: &mut Rng) -> (Rule, u8) {
        match self {
            Self::Freestyle15 => (Rule::Freestyle, 15),
            Self::Freestyle20 => (Rule::Freestyle, 20),
            Self::Standard15 => (Rule::ExactFive, 15),
            Self::Renju15 => (Rule::Renju, 15),
            Self::Caro15 => (Rule::CaroExact, 15),
            Self::Standard20 => (Rule::ExactFive, 20),
            Self::Renju20 => (Rule::Renju, 20),
            Self::Caro20 => (Rule::CaroExact, 20),
            Self::LongCaro15 => (Rule::Caro, 15),
            Self::FreestyleSmall => (Rule::Freestyle, rng.u8(SMALL_SIZES)),
            Self::StandardSmall => (Rule::ExactFive, rng.u8(SMALL_SIZES)),
            Self::RenjuSmall => (Rule::Renju, rng.u8(SMALL_SIZES)),
            Self::CaroSmall => (Rule::CaroExact, rng.u8(SMALL_SIZES)),
        }
    }
}
