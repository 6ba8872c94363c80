//! Playing below full strength.

use std::ops::RangeInclusive;

use crate::{engine::search::Handicap, game::Error};

/// A strength from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    pub const RANGE: RangeInclusive<u8> = 1..=10;
    pub const FULL: Self = Self(*Self::RANGE.end());

    pub fn new(level: u8) -> Result<Self, Error> {
        if Self::RANGE.contains(&level) {
            Ok(Self(level))
        } else {
            Err(Error::UnsupportedLevel(level))
        }
    }

    /// The most nodes for a move, and the handicap. Each level is set to score about 70% or more
    /// against the one below.
    pub fn terms(self, seed: u64) -> (u64, Handicap) {
        let policy_only = |noise, sees_forks| (0, Handicap::PolicyOnly { noise, sees_forks, seed });
        let search = |nodes, noise| (nodes, Handicap::EvalNoise { noise, seed });
        match self.0 {
            1 => policy_only(2000, false),
            2 => policy_only(260, false),
            3 => policy_only(60, true),
            4 => search(300, 360),
            5 => search(600, 230),
            6 => search(1300, 130),
            7 => search(4000, 65),
            8 => search(12_000, 30),
            9 => search(45_000, 15),
            _ => (u64::MAX, Handicap::None),
        }
    }
}
