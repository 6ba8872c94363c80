//! Ratings for a field of brains: the Bradley-Terry model, with intervals by resampling pairs.

use fastrand::Rng;

use super::statistics::Pentanomial;

const RESAMPLES: usize = 400;
const MAX_ITERATIONS: usize = 5000;

/// Each brain's rating between the ends of its 95% interval. The ratings average zero.
pub fn ratings(brains: usize, results: &[([usize; 2], Pentanomial)]) -> Vec<[f64; 3]> {
    let mut rng = Rng::with_seed(0);
    let refit = |_| {
        fit(
            brains,
            &Vec::from_iter(results.iter().map(|&(who, pairs)| (who, resample(pairs, &mut rng)))),
        )
    };
    let refits: Vec<_> = (0..RESAMPLES).map(refit).collect();
    let with_interval = |(brain, rating): (usize, f64)| {
        let mut spread: Vec<_> = refits.iter().map(|ratings| ratings[brain]).collect();
        spread.sort_by(f64::total_cmp);
        [
            spread[RESAMPLES / 40].min(rating),
            rating,
            spread[RESAMPLES - 1 - RESAMPLES / 40].max(rating),
        ]
    };
    fit(brains, results).into_iter().enumerate().map(with_interval).collect()
}

fn resample(pairs: Pentanomial, rng: &mut Rng) -> Pentanomial {
    let source = pairs.padded();
    let mut drawn = Pentanomial::default();
    for _ in 0..pairs.count() {
        let (mut rank, mut points) = (rng.u64(..source.count()), 0);
        while rank >= source.0[points] {
            rank -= source.0[points];
            points += 1;
        }
        drawn.0[points] += 1;
    }
    drawn
}

/// The maximum-likelihood ratings, by Zermelo's iteration. One imagined draw in each pairing keeps
/// them finite after a clean sweep.
fn fit(brains: usize, results: &[([usize; 2], Pentanomial)]) -> Vec<f64> {
    let mut strengths = vec![1.0_f64; brains];
    for _ in 0..MAX_ITERATIONS {
        let mut change = 0.0_f64;
        for brain in 0..brains {
            let (mut points, mut exposure) = (0.0, 0.0);
            for &([first, second], pairs) in results.iter().filter(|(who, _)| who.contains(&brain))
            {
                points += if brain == first { pairs } else { pairs.reversed() }.points() + 0.5;
                exposure += (2 * pairs.count() + 1) as f64 / (strengths[first] + strengths[second]);
            }
            change = change.max((points / exposure / strengths[brain] - 1.0).abs());
            strengths[brain] = points / exposure;
        }
        if change < 1e-7 {
            break;
        }
    }
    let elos: Vec<_> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let mean = elos.iter().sum::<f64>() / brains as f64;
    elos.iter().map(|elo| elo - mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_of_three_to_one_twice_over_are_two_steps_of_191() {
        let (three_to_one, nine_to_one) =
            (Pentanomial([0, 0, 500, 0, 500]), Pentanomial([0, 0, 200, 0, 800]));
        let found =
            ratings(3, &[([0, 1], three_to_one), ([1, 2], three_to_one), ([0, 2], nine_to_one)]);
        for ([low, rating, high], expected) in found.into_iter().zip([191.0, 0.0, -191.0]) {
            assert!((rating - expected).abs() < 0.6, "{rating}");
            assert!(
                (5.0..15.0).contains(&(rating - low)) && (5.0..15.0).contains(&(high - rating))
            );
        }
    }
}
