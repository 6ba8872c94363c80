//! Elo, its interval and the sequential test, all over colour-swapped pairs.
//!
//! The two games of a pair share an opening, so they are not independent. Pentanomial are.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

/// The normal quantile for a 95% interval.
const Z: f64 = 1.96;
/// The sequential test's chance of each kind of error.
const ERROR_RATE: f64 = 0.05;

/// How many pairs gave a brain 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs, seen by the opponent.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    pub fn merged(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }

    pub fn points(self) -> f64 {
        (0..).zip(self.0).map(|(halves, count)| halves * count).sum::<u64>() as f64 / 2.0
    }

    /// The share of the points.
    fn score(self) -> f64 {
        self.points() / (2 * self.count()) as f64
    }

    /// The Elo difference between the ends of its 95% interval, once there is a pair. A clean
    /// sweep counts as if a quarter of a point had gone the other way, which keeps it finite.
    pub fn elo(self) -> Option<[f64; 3]> {
        let (count, mean, variance) = self.padded().moments();
        let margin = Z * (variance / count).sqrt();
        let least = 0.125 / self.count() as f64;
        let scores =
            [(mean - margin).min(self.score()), self.score(), (mean + margin).max(self.score())];
        (self.count() > 0).then(|| scores.map(|score| elo(score.clamp(least, 1.0 - least))))
    }

    /// With one imagined pair lost and one won. Without them a few like results would pass for
    /// certainty.
    pub fn padded(self) -> Self {
        self.merged(Self([1, 0, 0, 0, 1]))
    }

    /// The count, and the mean and variance of a pair's share of the points.
    fn moments(self) -> (f64, f64, f64) {
        let (count, mean) = (self.count() as f64, self.score());
        let square = |(halves, pairs)| pairs as f64 * (f64::from(halves) / 4.0 - mean).powi(2);
        (count, mean, (0..5).zip(self.0).map(square).sum::<f64>() / count)
    }
}

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// A sequential test of whether the first brain leads by `elo0` or by `elo1`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    /// The test ends when the log-likelihood ratio is this far from zero.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio, taking the mean score to be normally distributed.
    pub fn ratio(self, pairs: Pentanomial) -> f64 {
        let (count, mean, variance) = pairs.padded().moments();
        let [low, high] = [self.elo0, self.elo1].map(expected_score);
        count * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    pub fn verdict(self, pairs: Pentanomial) -> Option<Hypothesis> {
        let ratio = self.ratio(pairs);
        (ratio.abs() >= Self::bound()).then_some(if ratio > 0.0 {
            Hypothesis::H1
        } else {
            Hypothesis::H0
        })
    }
}

impl FromStr for Sprt {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (elo0, elo1) = text.split_once(',').context("expected ELO0,ELO1, such as 0,10")?;
        let (elo0, elo1): (f64, f64) = (elo0.trim().parse()?, elo1.trim().parse()?);
        ensure!(elo0 < elo1, "ELO0 must be less than ELO1");
        ensure!(elo0 >= -1000.0 && elo1 <= 1000.0, "the bounds must be within 1000 Elo of zero");
        Ok(Self { elo0, elo1 })
    }
}

/// Simulations. `cargo test --lib statistics -- --nocapture` prints their rates.
#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    const TRIALS: usize = 4000;
    /// The share of openings that one colour wins whoever plays it, and the share of other games
    /// that are drawn.
    const LEAGUES: [(f64, f64); 3] = [(0.0, 0.0), (0.6, 0.05), (0.2, 0.4)];

    fn add_pair(pairs: &mut Pentanomial, elo: f64, (lopsided, drawn): (f64, f64), rng: &mut Rng) {
        let wins = 0.5 + (expected_score(elo) - 0.5) / (1.0 - lopsided) - drawn / 2.0;
        assert!(wins >= 0.0 && wins + drawn <= 1.0);
        let games = [(); 2]
            .map(|()| rng.f64())
            .map(|luck| usize::from(luck < wins) + usize::from(luck < wins + drawn));
        pairs.0[if rng.f64() < lopsided { 2 } else { games[0] + games[1] }] += 1;
    }

    #[test]
    fn three_quarters_of_the_points_are_191_elo_and_a_sweep_is_finite() {
        assert_eq!(
            Pentanomial([0, 0, 50, 0, 50]).elo().unwrap().map(f64::round),
            [143.0, 191.0, 236.0]
        );
        assert!(Pentanomial([0, 0, 0, 0, 3]).elo().unwrap().iter().all(|elo| elo.is_finite()));
        assert_eq!(Pentanomial::default().elo(), None);
    }

    #[test]
    fn the_interval_covers_the_truth_19_times_in_20() {
        let mut rng = Rng::with_seed(1);
        for (count, most) in [(10, 1.0), (100, 0.975), (1000, 0.965)] {
            for (league, elo) in
                LEAGUES.into_iter().flat_map(|league| [(league, 0.0), (league, 100.0)])
            {
                let covered = (0..TRIALS).filter(|_| {
                    let mut pairs = Pentanomial::default();
                    (0..count).for_each(|_| add_pair(&mut pairs, elo, league, &mut rng));
                    let [low, _, high] = pairs.elo().unwrap();
                    (low..=high).contains(&elo)
                });
                let rate = covered.count() as f64 / TRIALS as f64;
                println!("{count} pairs, {elo} Elo, {league:?}: coverage {rate:.3}");
                assert!((0.935..=most).contains(&rate));
            }
        }
    }

    #[test]
    fn the_sequential_test_errs_at_most_once_in_20() {
        let mut rng = Rng::with_seed(2);
        for sprt in [Sprt { elo0: 0.0, elo1: 20.0 }, Sprt { elo0: -30.0, elo1: 70.0 }] {
            for league in LEAGUES {
                for (elo, wrong) in [(sprt.elo0, Hypothesis::H1), (sprt.elo1, Hypothesis::H0)] {
                    let errors = (0..TRIALS).filter(|_| {
                        let mut pairs = Pentanomial::default();
                        while sprt.verdict(pairs).is_none() {
                            add_pair(&mut pairs, elo, league, &mut rng);
                        }
                        sprt.verdict(pairs) == Some(wrong)
                    });
                    let rate = errors.count() as f64 / TRIALS as f64;
                    println!("{sprt:?} at {elo} Elo, {league:?}: error rate {rate:.3}");
                    assert!((0.005..=0.06).contains(&rate));
                }
            }
        }
    }
}
