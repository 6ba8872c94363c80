//! Ways to play worse that still look like play: no random points, and no four left unblocked.

use crate::engine::patterns::scramble;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handicap {
    None,
    /// Every position's value is off by up to `noise`.
    EvalNoise {
        noise: u32,
        seed: u64,
    },
    /// No search: the best-looking move, with each score off by up to `noise`. Unless it
    /// `sees_forks`, it knows threes and fours but not the double threats that make them.
    PolicyOnly {
        noise: u32,
        sees_forks: bool,
        seed: u64,
    },
}

impl Handicap {
    /// How far this position is misjudged. It is the same on every path to the position.
    #[inline]
    pub(super) fn error(self, key: u64) -> i32 {
        match self {
            Self::None => 0,
            Self::EvalNoise { noise, seed } | Self::PolicyOnly { noise, seed, .. } => {
                (scramble(key ^ seed) % (2 * u64::from(noise) + 1)) as i32 - noise as i32
            }
        }
    }
}
